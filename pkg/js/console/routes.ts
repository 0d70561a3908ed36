// Every screen's address is in the fragment, which no server sees. Ids are any text, so they go in its query.
import type { AuditFilter, Ref } from "../src/client/index.js";

export interface Route {
  screen: string;
  fields: Record<string, string | undefined>;
}

/** A view of the audit trail, in which the entries of one job are marked. */
export type AuditView = AuditFilter & { job?: string };

export function routeOf(fragment: string): Route {
  const [, screen = "", query] = /^#\/?([^?]*)\??(.*)$/s.exec(fragment) ?? [];
  return { screen, fields: Object.fromEntries([...new URLSearchParams(query)].filter(([, value]) => value)) };
}

function addressOf(screen: string, fields: Route["fields"] = {}): string {
  const query = `${new URLSearchParams(Object.entries(fields).filter((field): field is [string, string] => !!field[1]))}`;
  return `#/${screen}${query && `?${query}`}`;
}

export const addresses = {
  overview: (window?: string): string => addressOf("", { window }),
  item: ({ type, item }: Ref): string => addressOf("item", { type, item }),
  user: (user: string, type?: string): string => addressOf("user", { user, type }),
  blocks: (): string => addressOf("blocks"),
  audit: (view?: AuditView): string => addressOf("audit", view),
};
