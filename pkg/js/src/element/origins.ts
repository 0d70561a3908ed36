// What only the page of a click knows of it.
import { type Click, isKept, keep, slotOf } from "./clicks.js";
import type { Caller } from "./sign-in.js";
import { load } from "./storage.js";

export interface Origin {
  click: Click;
  button: Node;
  /** Whoever clicked, with their token, which can send the click after they have gone. */
  by?: Caller;
  /** Whose likes were on show at the click, if it was known who that is. */
  takenFor?: string;
  /** The answer to the question that was asked at the click. */
  asked: Promise<Caller | undefined>;
  /** The user may have changed before it had an owner, so a later answer alone cannot give it one. */
  doubted?: boolean;
  /** Its token, or a further click, may still come. */
  debouncing?: boolean;
  /** How often any tab has sent it. A click that it replaced counts as once. */
  tries: number;
  /** The page has heard that it waits. */
  reported?: boolean;
}

/** By slot. */
export const origins = new Map<string, Origin>();

/** Absent for a click from another tab or an earlier page. */
export function originOf(click: Click): Origin | undefined {
  const origin = origins.get(slotOf(click));
  return origin?.click.time === click.time ? origin : undefined;
}

/** Those whose clicks still wait. */
export const waitingOrigins = (): Origin[] => [...origins.values()].filter(({ click }) => isKept(click));

/** Keeps a click of this page's. */
export function file(origin: Origin, lasting: boolean): void {
  const slot = slotOf(origin.click);
  if (load(slot)) origin.tries++;
  keep(origin.click, lasting);
  origins.set(slot, origin);
}
