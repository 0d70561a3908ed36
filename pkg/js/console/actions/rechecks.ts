// What keeps an action from doing more than the moderator saw.
import type { Admin, Criteria, Matched, Ref } from "../../src/client/index.js";
import { counted, figure } from "../words.js";
import type { Action, Answers, Change } from "./action.js";

export const REQUESTS_AT_ONCE = 5;
const MOST_NAMES = 5;

export async function filterUsers(users: string[], passes: (user: string) => Promise<boolean>): Promise<string[]> {
  const passed: string[] = [];
  for (let i = 0; i < users.length; i += REQUESTS_AT_ONCE) {
    const batch = users.slice(i, i + REQUESTS_AT_ONCE);
    const results = await Promise.all(batch.map(passes));
    passed.push(...batch.filter((_, n) => results[n]));
  }
  return passed;
}

/** Narrows an action on users to those who are kept. why follows "1 account" or "2 accounts". */
export function keepOnly(kept: string[], users: string[], why: string, act: (users: string[]) => Action): Change | undefined {
  const others = users.filter((user) => !kept.includes(user));
  if (others.length === 0) return undefined;
  const rest = others.length > MOST_NAMES ? ` and ${figure(others.length - MOST_NAMES)} more` : "";
  const note = `Left alone ${counted(others.length, "account")} ${why}: ${others.slice(0, MOST_NAMES).join(", ")}${rest}.`;
  return { note, instead: kept.length > 0 ? act(kept) : undefined };
}

/** A block replaces the one before it, so it must not be sent where it would add no time. */
export async function wouldLengthen(admin: Admin, user: string, { until }: Answers): Promise<boolean> {
  const [block] = (await admin.blocks({ of: user })).users;
  return !block || (!!block.until && (!until || Date.parse(block.until) < until.getTime()));
}

/** Where only the newest likes were counted, the moderator agreed to at least so many. */
export const isAsAgreed = (agreed: Matched, now: Matched): boolean =>
  agreed.more ? now.matched >= agreed.matched : !now.more && now.matched === agreed.matched;

/** Ends a pick at the item's newest like, or a flood would change its number at every asking. */
export async function holdStill(admin: Admin, target: Ref, criteria: Criteria, count: Matched): Promise<[Criteria, Matched]> {
  if (criteria.users || criteria.until || count.more) return [criteria, count];
  const { likes } = await admin.investigate(target);
  const newest = Math.max(0, ...likes.map(({ at }) => (at ? Date.parse(at) : 0)));
  const ended = { ...criteria, until: new Date(newest + 1) };
  const endedCount = await admin.match(target, ended);
  // An end would leave out likes that were imported without a time.
  return endedCount.matched < count.matched ? [criteria, count] : [ended, endedCount];
}
