import type { ComponentChildren } from "preact";
import type { Admin, Job, Recount } from "../../src/client/index.js";
import type { AuditView } from "../routes.js";

/** Begins the id of an act that is about one thing, so that a screen need not ask for the rest of it. */
export const ABOUT_ONE = "one-";

/** What the moderator filled in. */
export interface Answers {
  reason: string;
  until?: Date;
  /** The same for every try, so that a request whose answer was lost can be sent again. */
  id: string;
}

/** Something that a moderator is asked to confirm, and that is then followed to its end. */
export interface Action {
  question: string;
  consequences: ComponentChildren;
  /** Why the moderator may be about to make a mistake. */
  warning?: string;
  /** The label of the button that does it. */
  confirm: string;
  /** An undoing needs no reason, and the irreversible needs a tick as well. */
  gravity: "undoing" | "reversible" | "irreversible";
  asksForEnd?: boolean;
  /** Each starts a job, and returns its id. Together they are one act. */
  steps: ((admin: Admin, answers: Answers) => Promise<string>)[];
  /** Says what is left to do, when the service refuses the action because things have changed since the screen was drawn. */
  whenChanged?(now: Recount): Change;
  doing: string;
  /** Says what the finished jobs did. */
  done(jobs: Job[]): string;
  /** Where the audit trail has it. */
  record: AuditView;
}

/** How far the sending of an action's steps got. */
export interface Sent {
  jobs: string[];
  /** How many steps an admin's decision has overruled. */
  overruled: number;
  /** A try had no answer, so its job, which is not among these, may have done the work. */
  lostAnswer: boolean;
}

/** Why an action cannot go ahead as it was asked. */
export interface Change {
  note: string;
  /** What is left to do, if anything is. The moderator is asked again. */
  instead?: Action;
}
