// Gathers the trail's entries into the acts that the service says they belong to.
import type { Admin, AuditEntry } from "../../../src/client/index.js";
import { ABOUT_ONE } from "../../actions/action.js";

/** The entries of one act that did the same thing, newest first. */
export type Act = [AuditEntry, ...AuditEntry[]];

/** An act that was not given an id has that of its one job. */
const isShared = ({ act, job }: AuditEntry): boolean => !!act && act !== job && !act.startsWith(ABOUT_ONE);

/** Adds what a filter or the end of a page has left out of the entries' acts, since an act is undone whole. */
export async function withWholeActs(admin: Admin, entries: AuditEntry[]): Promise<AuditEntry[]> {
  const all = [...entries];
  for (const act of new Set(entries.filter(isShared).map((entry) => entry.act))) {
    for await (const entry of admin.allAudit({ act })) all.push(entry);
  }
  return all;
}

/** What an entry is about. A request that was sent twice has left two entries about one thing. */
function subjectOf({ type, item, user, author, job, action }: AuditEntry): string {
  // An item can have several removals, and an erased user has no id.
  const isKnownByJob = action === "remove" || !(user ?? item);
  return JSON.stringify([type, item, user, author, isKnownByJob && job]);
}

/** Keeps the newest entry about each thing. */
export function actsOf(entries: AuditEntry[]): Act[] {
  const acts = new Map<string, Map<string, AuditEntry>>();
  for (const entry of entries) {
    const key = JSON.stringify([entry.act ?? [entry.at, entry.job, entry.by], entry.action, entry.outcome === "unchanged"]);
    const act = acts.get(key) ?? new Map<string, AuditEntry>();
    acts.set(key, act);
    if (!act.has(subjectOf(entry))) act.set(subjectOf(entry), entry);
  }
  return [...acts.values()].map((act) => [...act.values()] as Act);
}

export const usersOf = (act: AuditEntry[]): string[] => act.flatMap(({ user }) => user ?? []);
