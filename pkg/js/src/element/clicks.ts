// A click is a dated fact, kept in the browser until the service has answered it.
import type { Ref } from "../schema.js";
import { parse } from "./attempt.js";
import { load, namesFrom, remove, save } from "./storage.js";

/** The service takes no older one. */
const MAX_AGE_MS = 7 * 24 * 3600_000;
const PREFIX = "click ";

export interface Click extends Ref {
  /** The Caller's. Absent while it is not known who is signed in. */
  who?: string;
  /** By the browser's clock. */
  time: number;
  /** How many ms the service's clock was known to be ahead, for a later page that has had no answer yet. */
  offset: number;
  on: boolean;
  /** "" on a like that was made before the item was read: it must not replace what the user holds. */
  reaction: string;
  /** It leaves the user's other reactions as they are. */
  several?: boolean;
}

/** A click replaces an earlier one in the same slot. */
export const slotOf = ({ who, type, item, several, reaction }: Click): string =>
  PREFIX + JSON.stringify([who, type, item, several ? reaction : ""]);

export const isKept = (click: Click): boolean => load(slotOf(click)) === JSON.stringify(click);

export const keptIn = (slot: string): Click | undefined => parse(load(slot));

export const keep = (click: Click, lasting: boolean): void => save(slotOf(click), JSON.stringify(click), lasting);

export function forget(click: Click): void {
  if (isKept(click)) remove(slotOf(click));
}

/** Everyone's, oldest first. What is too old, or is no click, is dropped. */
export function keptClicks(): Click[] {
  const clicks: Click[] = [];
  for (const slot of namesFrom(PREFIX)) {
    const click = keptIn(slot);
    if (click && Date.now() - click.time < MAX_AGE_MS && slotOf(click) === slot) clicks.push(click);
    else remove(slot);
  }
  return clicks.sort((a, b) => a.time - b.time);
}
