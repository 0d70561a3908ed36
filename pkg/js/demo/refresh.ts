// Brings the whole page up to date. It assumes nothing of the last time, so it also recovers from a restart.

import { rankAnswers } from "./answers.js";
import { cards, introduce, showCards, updateCard } from "./cards.js";
import { type Types, typesOf } from "./content.js";
import { byId, fill } from "./dom.js";
import { showInbox } from "./inbox.js";
import { showLists } from "./lists.js";
import { user } from "./memory.js";
import { causeOf, configureButtons, connect, renewTokens } from "./stack.js";
import { showStores } from "./stores.js";

const PAUSE_MS = 1000;
const SLOW_MS = 3000;

export let types: Types | undefined;

let shownConfig = "";
let shownCounts = "";
let endPause = (): void => {};

async function refresh(): Promise<void> {
  const [backend] = await Promise.all([connect(), renewTokens()]);
  const config = await backend.config();
  // The button reads the types once.
  if (types && JSON.stringify(config) !== shownConfig) return location.reload();
  if (!types) {
    shownConfig = JSON.stringify(config);
    types = typesOf(config);
    showCards(types);
  }

  const shown = [...cards];
  const counts = await backend.counts(shown, { likers: 2 });
  const inspections = await Promise.all(shown.map((card) => backend.admin.inspect(card)));
  for (const [i, card] of shown.entries()) updateCard(card, counts[i], inspections[i]);
  // Live buttons slow down on a quiet page, and this one knows sooner.
  if (JSON.stringify(counts) !== shownCounts) configureButtons(user);
  shownCounts = JSON.stringify(counts);

  const posts = inspections.filter((_, i) => shown[i].section === "posts");
  const unknown = shown.filter((_, i) => !inspections[i].author);
  await Promise.all([
    introduce(backend, config, unknown),
    showStores(backend, posts),
    showLists(backend, types),
    showInbox(backend),
    types.answers && rankAnswers(backend, types.answers),
  ]);
}

export const refreshSoon = (): void => endPause();

export async function keepRefreshing(): Promise<never> {
  const trouble = byId("trouble");
  for (;;) {
    // A request may take long to fail, and the reader should not have to wait for that.
    const slow = setTimeout(() => trouble.textContent || fill(trouble, "likes dev is slow to answer. Waiting…"), SLOW_MS);
    try {
      if (!document.hidden) await refresh();
      fill(trouble);
    } catch (error) {
      fill(trouble, `${causeOf(error)}. Trying again…`);
    }
    clearTimeout(slow);
    await new Promise<void>((wake) => {
      endPause = wake;
      setTimeout(wake, PAUSE_MS);
    });
  }
}
