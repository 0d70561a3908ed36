// Sentences are English. Numbers and dates follow the browser's language and time zone.
import type { Matched } from "../src/client/index.js";

const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const RELATIVE = new Intl.RelativeTimeFormat("en");
const MINUTE_MS = 60_000;
const UNITS_MS = [
  ["day", 24 * 60 * MINUTE_MS],
  ["hour", 60 * MINUTE_MS],
  ["minute", MINUTE_MS],
] as const;
const LONGEST_RELATIVE_MS = 7 * 24 * 60 * MINUTE_MS;

export const figure = (n: number): string => n.toLocaleString();

export const counted = (n: number, noun: string): string => `${figure(n)} ${noun}${n === 1 ? "" : "s"}`;

export const likesOf = ({ matched, more }: Matched): string => `${more ? "at least " : ""}${counted(matched, "like")}`;

/** Half of the digest is enough to tell an item's networks apart. */
export const networkName = (network: string): string => network.slice(0, 8);

export const dateAndTime = (at: Date | string): string => DATE_AND_TIME.format(new Date(at));

export function ago(at: Date | string): string {
  const pastMs = Date.now() - new Date(at).getTime();
  if (pastMs > LONGEST_RELATIVE_MS) return dateAndTime(at);
  const unit = UNITS_MS.find(([, ms]) => pastMs >= ms);
  return unit ? RELATIVE.format(-Math.floor(pastMs / unit[1]), unit[0]) : "just now";
}

export function duration(seconds: number): string {
  const [unit, ms] = UNITS_MS.find(([, ms]) => (seconds * 1000) % ms === 0) ?? ["second", 1000];
  return counted((seconds * 1000) / ms, unit);
}

/** Warns of an id of which the service knows nothing. */
export function unknownId(kind: "user" | "item", id: string): string {
  const cause = id === id.trim() ? "Check its spelling." : "It begins or ends with a space.";
  return `No ${kind} with this id has any likes that you can see. ${cause}`;
}
