/** @jsxImportSource preact */
import type { TargetedSubmitEvent, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { addresses } from "../routes.js";
import { useSession } from "../session.js";
import { explain, isRefusal } from "../trouble.js";
import { figure } from "../words.js";
import type { Action, Answers } from "./action.js";
import { EndField, endIn } from "./end-field.js";
import { REQUESTS_AT_ONCE } from "./rechecks.js";

/** What is being sent. Once part of it has gone, the rest goes with the same answers, so that all make one record. */
interface Plan {
  action: Action;
  answers: Answers;
  /** What the recheck left out. */
  note?: string;
}

interface ActionDialogProps {
  action: Action;
  /** Gets the action as it was sent and the jobs that were started, which are none if the answer was no. */
  onClose(sent: Action, jobs: string[], note?: string): void;
}

/** Asks, and starts the action's jobs. */
export function ActionDialog({ action: first, onClose }: ActionDialogProps): VNode {
  const [action, setAction] = useState(first);
  const { question, consequences, confirm, gravity } = action;
  const { client, refresh } = useSession();
  const dialog = useRef<HTMLDialogElement>(null);
  const plan = useRef<Plan | undefined>(undefined);
  const [jobs] = useState(() => new Map<Action["steps"][number], string>());
  const [{ sending, error, note }, setState] = useState<{ sending?: boolean; error?: unknown; note?: string }>({});
  // State changes only at the next render, which a double click might not wait for.
  const isSubmitting = useRef(false);
  const isInDoubt = action.unrepeatable && !!plan.current && error !== undefined && !isRefusal(error);
  const { steps } = plan.current?.action ?? action;

  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[name=reason]")?.focus();
    const close = (): void => dialog.current?.close();
    addEventListener("hashchange", close);
    return () => removeEventListener("hashchange", close);
  }, []);

  /** Gives no plan if nothing is left to do, or if the moderator has to be asked again. */
  async function planFor(form: FormData): Promise<Plan | undefined> {
    const answers = { reason: `${form.get("reason")}`.trim(), until: endIn(form) };
    const change = await action.recheck?.(client.admin, answers);
    if (!change) return { action, answers };
    const { note, instead, asksAgain } = change;
    if (instead && !asksAgain) return { action: instead, answers, note };
    if (instead) setAction(instead);
    setState({ note });
    refresh();
    return undefined;
  }

  /** Leaves out the steps that an earlier try has started. */
  async function startJobs({ action, answers }: Plan): Promise<void> {
    const left = action.steps.filter((step) => !jobs.has(step));
    while (left.length > 0) {
      setState({ sending: true });
      const batch = left.splice(0, REQUESTS_AT_ONCE).map(async (step) => jobs.set(step, await step(client.admin, answers)));
      // Each must end before the first failure is shown, or the next try would send it again.
      await Promise.allSettled(batch);
      await Promise.all(batch);
    }
  }

  const finish = (): void => onClose(plan.current?.action ?? action, [...jobs.values()], plan.current?.note);

  async function submit(event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    if (isSubmitting.current || isInDoubt) return;
    isSubmitting.current = true;
    if (jobs.size === 0) plan.current = undefined;
    setState({ sending: true });
    try {
      plan.current ??= await planFor(new FormData(event.currentTarget));
      if (plan.current) {
        await startJobs(plan.current);
        dialog.current?.close();
        return finish();
      }
    } catch (error) {
      setState({ error });
      if (!isRefusal(error)) refresh();
    }
    isSubmitting.current = false;
  }

  function closed(): void {
    if (jobs.size === plan.current?.action.steps.length) return;
    // Requests are on their way, and a failure would have nowhere to be shown.
    if (sending) dialog.current?.showModal();
    else finish();
  }

  return (
    <dialog ref={dialog} aria-labelledby="question" aria-describedby="consequences" onClose={closed}>
      <form onSubmit={submit}>
        <h2 id="question">{question}</h2>
        <div id="consequences" class="consequences">
          {consequences}
        </div>
        <label class="field">
          {gravity === "undoing" ? "Reason (optional)" : "Reason"}
          <input
            name="reason"
            dir="auto"
            autocomplete="off"
            required={gravity !== "undoing"}
            readOnly={jobs.size > 0}
            pattern=".*\S.*"
            aria-describedby="reason-hint"
          />
        </label>
        <p id="reason-hint" class="hint">
          The audit trail keeps it for 400 days, so leave people’s names out.
        </p>
        {action.asksForEnd && <EndField disabled={jobs.size > 0} />}
        {gravity === "irreversible" && (
          <label class="tick">
            <input type="checkbox" required /> I understand that this cannot be undone
          </label>
        )}
        {note && (
          <div class="note warning" role="alert">
            <p>{note}</p>
          </div>
        )}
        {error !== undefined && (
          <div class="note warning" role="alert">
            <p>
              {explain(error)}{" "}
              {jobs.size > 0 && `${figure(jobs.size)} of ${figure(steps.length)} were sent. “${confirm}” sends the rest.`}
              {isInDoubt && (
                <>
                  It may have gone through all the same. <a href={addresses.audit(action.record)}>Look in the audit trail</a>{" "}
                  before you try again.
                </>
              )}
            </p>
          </div>
        )}
        <div class="buttons">
          <button type="button" disabled={sending} onClick={() => dialog.current?.close()}>
            {isInDoubt ? "Close" : "Cancel"}
          </button>
          <button
            type="submit"
            class={gravity === "undoing" ? "primary" : "danger"}
            aria-disabled={sending || isInDoubt}
            // The second half of a double click must not answer a question that the first has changed.
            onClick={(event) => event.detail > 1 && event.preventDefault()}
          >
            {sending ? `Sending${steps.length > 1 ? ` ${figure(jobs.size)} of ${figure(steps.length)}` : ""}…` : confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}
