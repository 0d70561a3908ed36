// Every screen's address is in the fragment, which no server sees. Ids are any text, so they go in its query.
import type { AuditFilter, Ref } from "../src/client/index.js";

export interface Route {
  screen: string;
  fields: Record<string, string | undefined>;
}

/** A view of the audit trail, in which the entries of one job are marked. */
export type AuditView = AuditFilter & { job?: string };

/** Which type the overview is of, which of its rankings, and how many days of its history. */
export type OverviewView = { type?: string; window?: string; days?: string };

/** When the likes that an item's screen is about arrived. */
export type Period = { since?: string; until?: string };

export function routeOf(fragment: string): Route {
  const [, screen = "", query] = /^#\/?([^?]*)\??(.*)$/s.exec(fragment) ?? [];
  return { screen, fields: Object.fromEntries([...new URLSearchParams(query)].filter(([, value]) => value)) };
}

function addressOf(screen: string, fields: Route["fields"] = {}): string {
  const query = `${new URLSearchParams(Object.entries(fields).filter((field): field is [string, string] => !!field[1]))}`;
  return `#/${screen}${query && `?${query}`}`;
}

export const addresses = {
  overview: (view?: OverviewView): string => addressOf("", view),
  item: ({ type, item }: Ref, period?: Period): string => addressOf("item", { type, item, ...period }),
  user: (user: string, type?: string): string => addressOf("user", { user, type }),
  blocks: (): string => addressOf("blocks"),
  audit: (view?: AuditView): string => addressOf("audit", view),
};
