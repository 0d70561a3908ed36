// Turns the trail's entries into what a moderator thinks of as one deed, and works out which can still be undone.
import type { AuditEntry } from "../../../src/client/index.js";

/** Blocks of several accounts are sent one by one, with no more than this between them. */
const SAME_DEED_MS = 60_000;

export interface Deed extends AuditEntry {
  /** Those whom it was done to, unless they have been erased. */
  users: string[];
  jobs: string[];
  entries: AuditEntry[];
  /** How many entries it stands for. */
  size: number;
  /** Whether nothing later has replaced it, for at least one of its users. */
  stands: boolean;
  standingUsers: string[];
}

/** Names the state that an entry sets, so that only the newest entry for each stands. */
function stateSetBy({ action, type, item, user, author, job }: AuditEntry): string {
  if (action === "remove" || action === "restore") return JSON.stringify(["removal", job]);
  if (action === "lock" || action === "unlock") return JSON.stringify(["lock", type, item]);
  if (action === "block" || action === "unblock") return JSON.stringify(["block", user]);
  return JSON.stringify([action.replace("unblock", "block"), type, item, author, user]);
}

const continues = (newer: AuditEntry, entry: AuditEntry): boolean =>
  (entry.action === "block" || entry.action === "unblock") &&
  (["action", "by", "reason", "until", "outcome"] as const).every((field) => newer[field] === entry[field]) &&
  Date.parse(newer.at) - Date.parse(entry.at) <= SAME_DEED_MS;

/** entries has the newest first. */
export function deedsOf(entries: AuditEntry[]): Deed[] {
  const deeds: Deed[] = [];
  const statesSet = new Set<string>();
  for (const [i, entry] of entries.entries()) {
    const { user, job, outcome } = entry;
    if (i === 0 || !continues(entries[i - 1], entry)) {
      deeds.push({ ...entry, users: [], jobs: [], entries: [], size: 0, stands: false, standingUsers: [] });
    }
    const deed = deeds[deeds.length - 1];
    const state = stateSetBy(entry);
    const stands = !statesSet.has(state);
    if (outcome !== "failed") statesSet.add(state);
    deed.stands ||= stands;
    deed.entries.push(entry);
    if (job) deed.jobs.push(job);
    if (user && deed.users.includes(user)) continue;
    deed.size++;
    if (user) deed.users.push(user);
    if (user && stands) deed.standingUsers.push(user);
  }
  return deeds;
}

const isPartOf = (deed: Deed, entry: AuditEntry): boolean =>
  deed.entries.some((own) => (["at", "action", "by", "user"] as const).every((field) => own[field] === entry[field]));

/** The deed's own entries, and the others that did set the same state. Like the trail, it has the newest first. */
async function* turnsIn(trail: AsyncIterable<AuditEntry>, deed: Deed, user?: string): AsyncIterable<AuditEntry> {
  const state = stateSetBy({ ...deed, user });
  for await (const entry of trail) {
    if (stateSetBy(entry) === state && (isPartOf(deed, entry) || entry.outcome !== "failed")) yield entry;
  }
}

/** Whether nothing in the trail has replaced a deed, or its part for one user. */
export async function standsIn(trail: AsyncIterable<AuditEntry>, deed: Deed, user = deed.user): Promise<boolean> {
  for await (const entry of turnsIn(trail, deed, user)) return isPartOf(deed, entry);
  return false;
}

/** The entry that a deed replaced for one user. */
export async function entryBefore(trail: AsyncIterable<AuditEntry>, deed: Deed, user: string): Promise<AuditEntry | undefined> {
  let isPast = false;
  for await (const entry of turnsIn(trail, deed, user)) {
    if (isPartOf(deed, entry)) isPast = true;
    else if (isPast) return entry;
  }
  return undefined;
}
