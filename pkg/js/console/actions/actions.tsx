/** @jsxImportSource preact */
import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { Job } from "../../src/client/index.js";
import { addresses } from "../routes.js";
import { useSession } from "../session.js";
import { explain } from "../trouble.js";
import { figure } from "../words.js";
import type { Action, Sent } from "./action.js";
import { ActionDialog } from "./dialog.js";
import { type Notice, Notices } from "./notices.js";

/** Asking after a job changes nothing, so it may outlast a short outage. */
const FOLLOW_ATTEMPTS = 6;

interface Acting {
  ask(action: Action): void;
  /** Shows a notice, and returns the function that replaces it. */
  announce(notice: Notice): (next: Notice) => void;
}

const ActingContext = createContext(undefined as unknown as Acting);

export const useActing = (): Acting => useContext(ActingContext);

function noteOn({ overruled, lostAnswer }: Sent): string {
  const notes = [];
  if (overruled > 0) notes.push(`Left alone ${figure(overruled)} on which an admin has decided otherwise.`);
  if (lostAnswer) notes.push("An earlier try had no answer, so these figures leave out whatever it did.");
  return notes.join(" ");
}

/** Asks about the actions of the screens inside it, and follows their jobs from one screen to the next. */
export function Actions({ children }: { children: ComponentChildren }): VNode {
  const { client, refresh } = useSession();
  const [asked, setAsked] = useState<Action>();
  const [notices, setNotices] = useState<(Notice & { id: number })[]>([]);
  const lastId = useRef(0);

  useEffect(() => {
    const dropFinished = (): void => setNotices((all) => all.filter(({ state }) => state !== "done"));
    addEventListener("hashchange", dropFinished);
    return () => removeEventListener("hashchange", dropFinished);
  }, []);

  function announce(notice: Notice): (next: Notice) => void {
    const id = ++lastId.current;
    setNotices((all) => [...all.filter(({ state }) => state !== "done"), { ...notice, id }]);
    return (next) => setNotices((all) => all.map((shown) => (shown.id === id ? { ...next, id } : shown)));
  }

  async function follow({ doing, done, record, steps }: Action, sent: Sent): Promise<void> {
    const { jobs, overruled } = sent;
    const { admin } = client.with({ attempts: FOLLOW_ATTEMPTS });
    let address = addresses.audit({ job: jobs[0], ...record });
    const update = announce({ state: "working", text: `${doing}…` });
    const note = noteOn(sent);
    try {
      const finished: Job[] = [];
      for (const job of jobs) {
        if (finished.length > 0) update({ state: "working", text: `${doing}…`, progress: finished.length / jobs.length });
        finished.push(await admin.wait(job));
      }
      // The first job may have changed nothing.
      address = addresses.audit({ job: (finished.find((job) => !job.unchanged) ?? finished[0])?.id, ...record });
      const partly = `${doing}: ${figure(jobs.length)} were done, and the rest were not confirmed.`;
      const isWhole = jobs.length + overruled === steps.length;
      update({ state: isWhole ? "done" : "failed", text: `${isWhole ? done(finished) : partly} ${note}`.trim(), address });
    } catch (error) {
      update({
        state: "failed",
        text: `${doing} has begun, but its end could not be seen. ${explain(error)} ${note}`.trim(),
        address,
      });
    }
    refresh();
  }

  function close(action: Action, sent: Sent): void {
    setAsked(undefined);
    if (sent.jobs.length + sent.overruled > 0) follow(action, sent);
  }

  return (
    <ActingContext.Provider value={{ ask: setAsked, announce }}>
      <Notices notices={notices} onDismiss={(gone) => setNotices((all) => all.filter(({ id }) => id !== gone))} />
      {children}
      {asked && <ActionDialog action={asked} onClose={close} />}
    </ActingContext.Provider>
  );
}

interface ActionButtonProps {
  action: Action;
  tone?: "danger";
  children: ComponentChildren;
}

export function ActionButton({ action, tone, children }: ActionButtonProps): VNode {
  const { ask } = useActing();
  return (
    <button type="button" class={tone} aria-haspopup="dialog" onClick={() => ask(action)}>
      {children}
    </button>
  );
}
