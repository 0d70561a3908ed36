/** @jsxImportSource preact */
import type { TargetedSubmitEvent, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { LikesError, newVisitorSecret } from "../../src/client/index.js";
import { Warning } from "../parts/card.js";
import { useSession } from "../session.js";
import { explain, isRefusal } from "../trouble.js";
import { figure } from "../words.js";
import { ABOUT_ONE, type Action, type Answers, type Sent } from "./action.js";
import { EndField, endIn } from "./end-field.js";

const REQUESTS_AT_ONCE = 5;

type Step = Action["steps"][number];

interface ActionDialogProps {
  action: Action;
  /** Gets the action as it was sent and what became of its steps, of which none were sent if the answer was no. */
  onClose(action: Action, sent: Sent): void;
}

/** Asks, and starts the action's jobs. */
export function ActionDialog({ action: first, onClose }: ActionDialogProps): VNode {
  const [action, setAction] = useState(first);
  const { question, consequences, confirm, gravity, steps } = action;
  const { client, refresh } = useSession();
  const dialog = useRef<HTMLDialogElement>(null);
  const [id] = useState(newVisitorSecret);
  // Once part of it has gone, the rest goes with the same answers.
  const answers = useRef<Answers | undefined>(undefined);
  // A step that an admin's decision has overruled has no job.
  const [jobs] = useState(() => new Map<Step, string | undefined>());
  const [{ sending, error, note }, setState] = useState<{ sending?: boolean; error?: unknown; note?: string }>({});
  // State changes only at the next render, which a double click might not wait for.
  const isSubmitting = useRef(false);
  const lostAnswer = useRef(false);
  const patience = useRef(new AbortController());

  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[name=reason]")?.focus();
    const close = (): void => dialog.current?.close();
    addEventListener("hashchange", close);
    return () => removeEventListener("hashchange", close);
  }, []);

  async function start(step: Step, answers: Answers): Promise<void> {
    const isOneOfMany = steps.length > 1;
    // A step that is sent again must be in the act of its first try, or an undo would leave that one standing.
    const act = isOneOfMany ? id : ABOUT_ONE + id;
    try {
      jobs.set(step, await step(client.with({ act, signal: patience.current.signal }).admin, answers));
    } catch (error) {
      if (!isOneOfMany || !(error instanceof LikesError) || error.code !== "admins_decision") throw error;
      jobs.set(step, undefined);
    }
  }

  /** Leaves out the steps that an earlier try has started. */
  async function startJobs(answers: Answers): Promise<void> {
    const left = steps.filter((step) => !jobs.has(step));
    while (left.length > 0) {
      setState({ sending: true });
      const batch = left.splice(0, REQUESTS_AT_ONCE).map((step) => start(step, answers));
      // Each must end before the first failure is shown, or the next try would send it again.
      await Promise.allSettled(batch);
      await Promise.all(batch);
    }
  }

  function finish(): void {
    const started = [...jobs.values()].filter((job) => job !== undefined);
    onClose(action, { jobs: started, overruled: jobs.size - started.length, lostAnswer: lostAnswer.current });
  }

  function showFailure(error: unknown): void {
    const change = error instanceof LikesError && error.now ? action.whenChanged?.(error.now) : undefined;
    if (change?.instead) setAction(change.instead);
    const doubt = lostAnswer.current ? " The change may be that of your earlier try, which had no answer." : "";
    setState(change ? { note: change.note + doubt } : { error });
    lostAnswer.current ||= !isRefusal(error);
    if (change || !isRefusal(error)) refresh();
  }

  async function submit(event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    if (isSubmitting.current) return;
    isSubmitting.current = true;
    patience.current = new AbortController();
    const form = new FormData(event.currentTarget);
    if (jobs.size === 0 || !answers.current) answers.current = { reason: `${form.get("reason")}`.trim(), until: endIn(form), id };
    try {
      await startJobs(answers.current);
      dialog.current?.close();
      finish();
    } catch (error) {
      showFailure(error);
      isSubmitting.current = false;
    }
  }

  function closed(): void {
    if (jobs.size === steps.length) return;
    patience.current.abort();
    // Requests were on their way, and what became of them needs a place to be shown.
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
        <Warning>{action.warning}</Warning>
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
              {jobs.size === 0 && !isRefusal(error) && `It may have gone through, and “${confirm}” is safe to press again.`}
            </p>
          </div>
        )}
        <div class="buttons">
          <button type="button" onClick={() => dialog.current?.close()}>
            {sending ? "Stop waiting" : "Cancel"}
          </button>
          <button
            type="submit"
            class={gravity === "undoing" ? "primary" : "danger"}
            aria-disabled={sending}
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
