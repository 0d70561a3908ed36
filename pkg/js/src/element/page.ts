// What the button does as the page, its user and its settings change.

import { items, renderAll } from "./items.js";
import { poll } from "./live.js";
import { drain, flush } from "./outbox.js";
import { hearOtherTabs } from "./outcomes.js";
import { refresh } from "./reads.js";
import { type Settings, settings } from "./settings.js";
import { forgetCaller, watchCaller } from "./sign-in.js";

export const inBrowser = typeof customElements !== "undefined";

/** Changes settings, and reads all counts again. */
export function configure({ icons, text, ...changes }: Partial<Settings>): void {
  Object.assign(settings, changes);
  Object.assign(settings.icons, icons);
  Object.assign(settings.text, text);
  if (!inBrowser) return;
  if ("token" in changes) forgetCaller();
  resume();
}

function resume(): void {
  refresh();
  drain();
  renderAll();
}

function followCaller(replaced: boolean): void {
  if (replaced) {
    for (const item of items.values()) {
      item.state = { ...item.state, held: undefined };
      item.notice = undefined;
    }
    resume();
  }
  renderAll();
}

export function watchPage(): void {
  watchCaller(followCaller);
  hearOtherTabs();
  addEventListener("online", resume);
  addEventListener("pageshow", (event) => event.persisted && resume());
  addEventListener("pagehide", flush);
  addEventListener("storage", (event) => {
    if (!event.key?.startsWith("likes ")) return;
    renderAll();
    // The tab that clicked may close before it has sent.
    setTimeout(drain, 2000);
  });
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return flush();
    refresh([]);
    poll();
    drain();
  });
  // The page's own script may be about to configure.
  setTimeout(drain);
}
