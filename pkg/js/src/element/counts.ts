// The two ways to ask the service for counts.
import type { Count, Counts, Ref } from "../schema.js";
import type { Service } from "./service.js";

const MAX_ITEMS = 100;
/** The gateway takes 10 KB of request line and headers, and a CDN may take 8. Cookies need room too. */
const MAX_QUERY_BYTES = 4000;

export async function readCounts(service: Service, refs: Ref[], authorization?: string): Promise<Count[]> {
  const body = JSON.stringify({ items: refs.map(({ type, item }) => ({ type, item })) });
  return (await service.call<Counts>("counts", authorization, { method: "POST", body })).items;
}

const queryOf = (refs: Ref[]): string => `${new URLSearchParams(refs.map(({ item }) => ["item", item]))}`;

/** Reads items of one type as nobody, at an address that a CDN can keep. */
export const readCacheable = async (service: Service, refs: Ref[]): Promise<Count[]> =>
  (await service.call<Counts>(`counts/${encodeURIComponent(refs[0].type)}?${queryOf(refs)}`)).items;

/** Takes from the front as many as one read can hold. */
export function takeBatch<R extends Ref>(refs: R[], cacheable: boolean): R[] {
  let bytes = 0;
  const overflow = refs.slice(0, MAX_ITEMS).findIndex((ref) => {
    bytes += queryOf([ref]).length + 1;
    return cacheable && (ref.type !== refs[0].type || bytes > MAX_QUERY_BYTES);
  });
  return refs.splice(0, overflow < 0 ? MAX_ITEMS : overflow);
}
