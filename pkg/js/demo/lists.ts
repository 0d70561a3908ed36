// The ranking, and the signed-in user's lists.
import type { Client } from "../src/client/index.js";
import type { Types } from "./content.js";
import { byId, element, fill } from "./dom.js";
import { user } from "./memory.js";

const STEP = 5;
const OWN_LISTS = ["liked", "saved", "received"];

export const LISTS = ["top", ...OWN_LISTS];

const lengths = new Map<string, number>();

export function lengthen(id: string): void {
  lengths.set(id, (lengths.get(id) ?? STEP) + 2 * STEP);
}

export function clearOwnLists(): void {
  for (const id of OWN_LISTS) {
    fill(byId(id));
    byId(id).ariaBusy = user ? "true" : null;
    byId(`more-${id}`).hidden = true;
  }
}

async function showList<Entry extends { item: string }>(
  id: string,
  entries: AsyncIterable<Entry> | Entry[],
  noteOf: (entry: Entry) => string,
): Promise<void> {
  const length = lengths.get(id) ?? STEP;
  const readFor = user;
  const rows: HTMLElement[] = [];
  for await (const entry of entries) {
    rows.push(element("li", {}, element("span", {}, entry.item), element("span", {}, noteOf(entry))));
    if (rows.length > length) break;
  }
  if (user !== readFor) return;
  byId(id).ariaBusy = null;
  fill(byId(id), ...rows.slice(0, length));
  byId(`more-${id}`).hidden = rows.length <= length;
}

/** The one article goes first, so that a like which has just been claimed is in view. */
async function* likesOf(me: Client, posts: string, articles?: string): AsyncGenerator<{ item: string; reaction: string }> {
  if (articles && articles !== posts) yield* me.allLikes(articles);
  yield* me.allLikes(posts);
}

export async function showLists(backend: Client, { posts, articles, bookmarks }: Types): Promise<void> {
  const me = user ? backend.as(user) : undefined;
  await Promise.all([
    showList("top", backend.allTop(posts, { window: "all" }), ({ score }) => `${score}`),
    showList("liked", me ? likesOf(me, posts, articles) : [], ({ reaction }) => (reaction === "like" ? "" : reaction)),
    showList("saved", me && bookmarks ? me.allLikes(bookmarks) : [], () => ""),
    showList("received", me?.allReceived(posts) ?? [], ({ count, unlikes }) =>
      unlikes ? `${count}, and ${unlikes} withdrawn` : `${count}`,
    ),
  ]);
}
