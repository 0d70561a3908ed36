// How the picker gets its list of emoji.

/** A digest of the list, which the build fills in. */
declare const DATA_VERSION: string;

/** With the version, no cache can pair this script with another release's list. */
export const dataAddress = new URL(`like-emoji.json?v=${DATA_VERSION}`, import.meta.url).href;

/**
 * The build gives the library this in place of the browser's fetch. The library asks by HEAD for an ETag, to learn whether its
 * database is up to date. A stack answers no HEAD and sends no ETag, and this script knows the answer anyway.
 */
export async function fetch(address: string, init?: RequestInit): Promise<Response> {
  const { body, status } = init?.method === "HEAD" ? new Response() : await globalThis.fetch(address);
  return new Response(body, { status, headers: { etag: DATA_VERSION } });
}
