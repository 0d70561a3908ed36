/** @jsxImportSource preact */
import type { TargetedSubmitEvent, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { addresses } from "../routes.js";
import { useSession } from "../session.js";
import { explain, isRefusal } from "../trouble.js";
import { figure } from "../words.js";
import type { Action, Answers } from "./action.js";
import { EndField, endIn } from "./end-field.js";

const REQUESTS_AT_ONCE = 5;

/** Asks, and starts the action's jobs. onClose gets those that were started, which are none if the answer was no. */
export function ActionDialog({ action, onClose }: { action: Action; onClose(jobs: string[]): void }): VNode {
  const { question, consequences, confirm, gravity, steps } = action;
  const { client, refresh } = useSession();
  const dialog = useRef<HTMLDialogElement>(null);
  const [jobs] = useState(() => new Map<Action["steps"][number], string>());
  const [{ sending, error }, setState] = useState<{ sending?: boolean; error?: unknown }>({});
  // State changes only at the next render, which a double click might not wait for.
  const isSubmitting = useRef(false);
  const isInDoubt = action.unrepeatable && error !== undefined && !isRefusal(error);

  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[name=reason]")?.focus();
    const close = (): void => dialog.current?.close();
    addEventListener("hashchange", close);
    return () => removeEventListener("hashchange", close);
  }, []);

  /** Leaves out the steps that an earlier try has started. */
  async function startJobs(answers: Answers): Promise<void> {
    const left = steps.filter((step) => !jobs.has(step));
    while (left.length > 0) {
      setState({ sending: true });
      const batch = left.splice(0, REQUESTS_AT_ONCE).map(async (step) => jobs.set(step, await step(client.admin, answers)));
      // Each must end before the first failure is shown, or the next try would send it again.
      await Promise.allSettled(batch);
      await Promise.all(batch);
    }
  }

  async function submit(event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    if (isSubmitting.current || isInDoubt) return;
    isSubmitting.current = true;
    const form = new FormData(event.currentTarget);
    try {
      await startJobs({ reason: `${form.get("reason")}`.trim(), until: endIn(form) });
      dialog.current?.close();
      onClose([...jobs.values()]);
    } catch (error) {
      isSubmitting.current = false;
      setState({ error });
      if (!isRefusal(error)) refresh();
    }
  }

  function closed(): void {
    if (jobs.size === steps.length) return;
    // Requests are on their way, and a failure would have nowhere to be shown.
    if (sending) dialog.current?.showModal();
    else onClose([...jobs.values()]);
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
            pattern=".*\S.*"
            aria-describedby="reason-hint"
          />
        </label>
        <p id="reason-hint" class="hint">
          The audit trail keeps it for 400 days, so leave people’s names out.
        </p>
        {action.asksForEnd && <EndField />}
        {gravity === "irreversible" && (
          <label class="tick">
            <input type="checkbox" required /> I understand that this cannot be undone
          </label>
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
          <button type="submit" class={gravity === "undoing" ? "primary" : "danger"} aria-disabled={sending || isInDoubt}>
            {sending ? `Sending${steps.length > 1 ? ` ${figure(jobs.size)} of ${figure(steps.length)}` : ""}…` : confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}
