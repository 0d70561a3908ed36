import type { ComponentChildren } from "preact";
import type { Admin } from "../../src/client/index.js";
import type { AuditView } from "../routes.js";

/** What the moderator filled in. */
export interface Answers {
  reason: string;
  until?: Date;
}

/** Something that a moderator is asked to confirm, and that is then followed to its end. */
export interface Action {
  question: string;
  consequences: ComponentChildren;
  /** The label of the button that does it. */
  confirm: string;
  /** An undoing needs no reason, and the irreversible needs a tick as well. */
  gravity: "undoing" | "reversible" | "irreversible";
  asksForEnd?: boolean;
  /** Sending it twice would do it twice. */
  unrepeatable?: boolean;
  /** Each starts a job, and returns its id. */
  steps: ((admin: Admin, answers: Answers) => Promise<string>)[];
  /** Reads, once it is confirmed, what may have changed since the screen was drawn. With no result it goes ahead as it is. */
  recheck?(admin: Admin, answers: Answers): Promise<Change | undefined>;
  doing: string;
  done: string;
  /** Where the audit trail has it. */
  record: AuditView;
}

/** Why an action cannot go ahead as it was asked. */
export interface Change {
  note: string;
  /** What is left to do, if anything is. */
  instead?: Action;
  /** The moderator has not yet agreed to what is left. */
  asksAgain?: boolean;
}
