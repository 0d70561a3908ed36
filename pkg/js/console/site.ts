/** An id names a page if it is a path, or an address on one of the site's origins. Anyone can make up an id, so nothing else is a link. */
export function pageOf(item: string, origins: string[]): string | undefined {
  const base = item.startsWith("/") ? origins[0] : undefined;
  if (!URL.canParse(item, base)) return undefined;
  const { origin, href, username, password, protocol } = new URL(item, base);
  const isPlain = /^https?:$/.test(protocol) && !username && !password;
  return isPlain && origins.includes(origin) ? href : undefined;
}
