// A pause in sending, which binds other tabs and the next page too.
import { load, remove, save } from "./storage.js";

const NOT_BEFORE = "not-before";
/** A limit that lasts longer is a refusal. */
export const MAX_WAIT_MS = 120_000;

/** What is left of the pause. */
export function waitMs(): number {
  const left = Number(load(NOT_BEFORE)) - Date.now();
  if (left > 0 && left <= MAX_WAIT_MS) return left;
  remove(NOT_BEFORE);
  return 0;
}

export const pauseSending = (ms: number): void => save(NOT_BEFORE, `${Date.now() + Math.max(ms, waitMs())}`);
