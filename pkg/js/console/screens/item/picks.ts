// A pick is some of an item's likes, which can then be removed, or whose accounts can be blocked.
import type { Criteria, Group, InvestigatedLike, Investigation } from "../../../src/client/index.js";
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

export function pickGroup(found: Investigation, { users, items }: Group): Picked {
  const members = new Set<string | undefined>(users);
  const pick = pickOf(found, `from a group of ${counted(users.length, "account")}`, { users }, ({ user }) => members.has(user));
  return { ...pick, accounts: users, items, mayLackAccounts: false };
}

export const pickNetwork = (found: Investigation, network: string): Picked =>
  pickOf(found, `from network ${networkName(network)}`, { network }, (like) => like.network === network);

export const pickVisitors = (found: Investigation): Picked =>
  pickOf(found, "from visitors", { visitors: true }, ({ user }) => user === undefined);

export function pickSpan(found: Investigation, span: Span): Picked {
  const [since, until] = timesOf(found, span);
  // The last bar may not have ended, and likes that came after the chart was drawn are not what the moderator picked.
  const afterNewest = Math.max(...found.likes.map(({ at }) => (at ? Date.parse(at) : 0))) + 1;
  const criteria = { since: new Date(since), until: new Date(afterNewest > since ? Math.min(until, afterNewest) : until) };
  const includes = ({ at = "" }: InvestigatedLike): boolean => Date.parse(at) >= since && Date.parse(at) < until;
  const pick = pickOf(found, `from ${spanWords(found, span)}`, criteria, includes);
  return { ...pick, times: [since, until], mayLackAccounts: found.more && span.first === 0 };
}
