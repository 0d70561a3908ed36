// A pick is some of an item's likes, which can then be removed, or whose accounts can be blocked.
import type { Criteria, Group, InvestigatedLike, Investigation } from "../../../src/client/index.js";
import type { Period } from "../../routes.js";
import { counted, networkName } from "../../words.js";
import { type Span, spanWords, timesOf } from "./timeline.js";

export interface Picked {
  /** Tells picks apart. */
  key: string;
  /** Follows "the likes". */
  whose: string;
  criteria: Criteria;
  includes(like: InvestigatedLike): boolean;
  /** As they were when it was picked, so they can still be blocked once their likes have been removed. */
  accounts: string[];
  /** Older likes match too, whose accounts are not known. */
  mayLackAccounts?: boolean;
  /** Of a group: all that it liked together. */
  items?: string[];
  /** Of a stretch of the chart, in milliseconds. */
  times?: [since: number, until: number];
}

function pickOf(found: Investigation, whose: string, criteria: Criteria, includes: Picked["includes"]): Picked {
  const accounts = found.likes.filter(includes).flatMap(({ user }) => user ?? []);
  return { key: JSON.stringify(criteria), whose, criteria, includes, accounts, mayLackAccounts: found.more };
}

/** As pickOf, but kept to the period that was investigated. */
function pickWithin(found: Investigation, whose: string, criteria: Criteria, includes: Picked["includes"]): Picked {
  const { since, until } = found;
  return pickOf(found, since || until ? `${whose} in this stretch` : whose, { ...criteria, since, until }, includes);
}

export function pickAccount(found: Investigation, user: string): Picked {
  const pick = pickOf(found, "from one account", { users: [user] }, (like) => like.user === user);
  return { ...pick, accounts: [user], mayLackAccounts: false };
}

export const pickReaction = (found: Investigation, reaction: string): Picked =>
  pickWithin(found, `with the reaction “${reaction}”`, { reaction }, (like) => like.held.includes(reaction));

export function pickGroup(found: Investigation, { users, items }: Group): Picked {
  const members = new Set<string | undefined>(users);
  const pick = pickOf(found, `from a group of ${counted(users.length, "account")}`, { users }, ({ user }) => members.has(user));
  return { ...pick, accounts: users, items, mayLackAccounts: false };
}

export const pickNetwork = (found: Investigation, network: string): Picked =>
  pickWithin(found, `from network ${networkName(network)}`, { network }, (like) => like.network === network);

export const pickVisitors = (found: Investigation): Picked =>
  pickWithin(found, "from visitors", { visitors: true }, ({ user }) => user === undefined);

export function pickSpan(found: Investigation, span: Span): Picked {
  const [first, last] = timesOf(found, span);
  // The bars at the ends can reach past the period that was investigated.
  const since = Math.max(first, found.since ? Date.parse(found.since) : first);
  const until = Math.min(last, found.until ? Date.parse(found.until) : last);
  // The last bar may not have ended, and likes that came after the chart was drawn are not what the moderator picked.
  const afterNewest = Math.max(...found.likes.map(({ at }) => (at ? Date.parse(at) : 0))) + 1;
  const criteria = { since: new Date(since), until: new Date(afterNewest > since ? Math.min(until, afterNewest) : until) };
  const includes = ({ at = "" }: InvestigatedLike): boolean => Date.parse(at) >= since && Date.parse(at) < until;
  const pick = pickOf(found, `from ${spanWords(found, span)}`, criteria, includes);
  return { ...pick, times: [since, until], mayLackAccounts: found.more && since <= Date.parse(found.likes.at(-1)?.at ?? "") };
}

/** The period to investigate for a stretch. One that begins a chart which is cut stays open, to reach what was not read. */
export function periodOf([since, until]: [number, number], { timeline, timeline_cut, since: before }: Investigation): Period {
  const reachesBack = timeline_cut && since <= Date.parse(timeline[0].from);
  return { since: reachesBack ? before : new Date(since).toISOString(), until: new Date(until).toISOString() };
}
