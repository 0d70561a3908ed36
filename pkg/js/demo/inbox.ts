// The signed-in author's inbox.
import type { Client, InboxEntry } from "../src/client/index.js";
import { cards } from "./cards.js";
import { byId, element, fill } from "./dom.js";
import { user } from "./memory.js";

const SHOWN = 4;
const NAMED = 2;

const markButton = byId<HTMLButtonElement>("mark-seen");

export function clearInbox(): void {
  fill(byId("inbox"));
  fill(byId("unseen"));
  markButton.hidden = true;
}

function sentenceOf({ type, item, count, users }: InboxEntry): string {
  const named = users.slice(0, NAMED);
  const others = count - named.length;
  const rest = named.length > 0 ? `${others} more` : `${others} ${others === 1 ? "person" : "people"}`;
  const who = new Intl.ListFormat("en-GB").format(others > 0 ? [...named, rest] : named);
  return `${who} liked “${cards.find((card) => card.type === type && card.item === item)?.text ?? item}”`;
}

export async function showInbox(backend: Client): Promise<void> {
  const readFor = user;
  if (!readFor) return;
  const author = backend.as(readFor);
  const { unseen, entries } = await author.inbox({ limit: SHOWN });
  if (user !== readFor) return;
  fill(byId("inbox"), ...entries.map((entry) => element("li", { class: entry.seen ? "seen" : "unseen" }, sentenceOf(entry))));
  fill(byId("unseen"), unseen > 0 ? `${unseen} new` : "Like someone’s post, then be them");
  markButton.hidden = unseen === 0 || entries.length === 0;
  // If it fails, the entries stay new, and the page's next refresh tells of the trouble.
  markButton.onclick = () => author.markSeen(entries[0].at).catch(() => {});
}
