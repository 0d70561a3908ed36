// The items on the page, each with its buttons.
import type { Client, Config, Count, Inspection, Ref, Row } from "../src/client/index.js";
import { CONTENT, CUSTOM_EMOJI, type Entry, QUESTION, READERS, type Section, type Types } from "./content.js";
import { byId, element, fill } from "./dom.js";
import { type AddedPost, addedPosts, forgetPost } from "./memory.js";

const NAMED_LIKERS = 2;

export interface Card extends Entry, Ref {
  section: Section;
  node: HTMLElement;
  byline: HTMLElement;
  likers: HTMLElement;
}

export const cards: Card[] = [];

function addCard(section: Section, entry: Entry, types: Types): Card {
  const type = types[section] ?? "";
  const byline = element("p", { class: "byline" }, entry.author);
  const likers = element("p", { class: "likers" });
  const footer = element("footer", {}, element("like-button", { type, item: entry.item, live: "" }));
  if (section === "posts") footer.append(likers);
  if (section === "posts" && types.bookmarks) footer.append(element("like-button", { type: types.bookmarks, item: entry.item }));
  const node = element("article", {}, element("h3", {}, entry.text), byline, footer);
  const card = { ...entry, type, section, node, byline, likers };
  cards.push(card);
  byId(section).append(node);
  return card;
}

/** Removing it takes it out of the feed, and leaves its likes. */
export function addOwnPost(post: AddedPost, types: Types): void {
  const card = addCard("posts", { ...post, text: post.item }, types);
  const remove = element("button", { class: "remove", "aria-label": `Remove ${post.item}` }, "Remove");
  remove.onclick = () => {
    forgetPost(post.item);
    cards.splice(cards.indexOf(card), 1);
    card.node.remove();
    byId("id").focus();
  };
  card.likers.after(remove);
}

export function showCards(types: Types): void {
  cards.length = 0;
  for (const section of Object.keys(CONTENT) as Section[]) {
    byId(section).replaceChildren();
    if (!types[section])
      byId(section).append(element("p", { class: "hint" }, "Your likes.yaml has no such type. likes dev --demo adds one."));
    for (const entry of types[section] ? CONTENT[section] : []) addCard(section, entry, types);
  }
  for (const post of addedPosts()) addOwnPost(post, types);
}

function firstLikesOf({ type, item, readers = [], emoji = [] }: Card, config: Config): Row[] {
  const { reactions, several, any, custom } = config.by_type[type];
  const offered = any ? emoji.filter((name) => custom || !(name in CUSTOM_EMOJI)) : reactions;
  return offered.flatMap((reaction, i) => {
    const taken = several ? 0 : readers.slice(0, i).reduce((sum, n) => sum + n, 0);
    return READERS.slice(taken, taken + (readers[i] ?? 0)).map((user) => ({ type, item, user, reaction }));
  });
}

/** Gives items their authors and their first likes, at the first visit and after the stack has been emptied. */
export async function introduce(backend: Client, config: Config, unknown: Card[]): Promise<void> {
  const rows = unknown.flatMap((card) => firstLikesOf(card, config));
  if (rows.length) await backend.admin.import(rows);
  for (const card of unknown) {
    await backend.describe(card, { author: card.author, parent: card.section === "answers" ? QUESTION : undefined });
  }
}

export function updateCard(card: Card, { count = 0, likers = [] }: Count, { author }: Inspection): void {
  const named = likers.slice(0, NAMED_LIKERS);
  const names = count > named.length ? [...named, `${count - named.length} more`] : named;
  fill(card.byline, author ?? card.author);
  fill(card.likers, named.length ? `Liked by ${new Intl.ListFormat("en-GB").format(names)}` : "");
}
