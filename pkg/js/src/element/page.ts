// What the button does as the page, its user and its settings change.
import { items, renderAll } from "./items.js";
import { poll } from "./live.js";
import { drain, flush } from "./outbox.js";
import { hearOtherTabs } from "./outcomes.js";
import { assignClicks } from "./owners.js";
import { refresh } from "./reads.js";
import { type Settings, settings } from "./settings.js";
import { forgetCaller, identify, shownWho, watchCaller } from "./sign-in.js";
import { SECRET } from "./visitor.js";

export const inBrowser = typeof customElements !== "undefined";

/** Changes settings, asks anew who is signed in, and reads all counts again. */
export function configure({ icons, images, text, ...changes }: Partial<Settings>): void {
  Object.assign(settings, changes);
  Object.assign(settings.icons, icons);
  Object.assign(settings.images, images);
  Object.assign(settings.text, text);
  if (!inBrowser) return;
  assignClicks(true);
  forgetCaller();
  resume();
}

function resume(): void {
  refresh();
  drain();
  renderAll();
}

/** What a visitor holds is about to be the user's, and can stay on show. */
function forgetHeld(keepLikes: boolean): void {
  for (const item of items.values()) {
    const { held } = item.state;
    item.state = { ...item.state, held: keepLikes && held?.length ? held : undefined };
    item.notice = item.queued = undefined;
    item.savedClickTime = 0;
  }
}

function followCaller(shownBefore: string | undefined): void {
  if (shownBefore !== undefined && shownBefore !== shownWho) forgetHeld(!shownBefore);
  assignClicks();
  resume();
}

function followStorage({ key, newValue }: StorageEvent): void {
  if (!key?.startsWith("likes ")) return;
  // Another tab has signed in, and claims what this one shows as the visitor's.
  if (key.endsWith(SECRET) && !newValue && !shownWho) {
    forgetHeld(false);
    refresh();
  }
  renderAll();
  // The tab that clicked may close before it has sent.
  setTimeout(drain, 2000);
}

export function watchPage(): void {
  watchCaller(followCaller);
  hearOtherTabs();
  addEventListener("online", resume);
  addEventListener("pageshow", (event) => event.persisted && configure({}));
  addEventListener("pagehide", flush);
  addEventListener("storage", followStorage);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return flush();
    // Someone else may have signed in, in another tab.
    identify();
    refresh([]);
    poll();
    drain();
  });
  // The page's own script may be about to configure.
  setTimeout(drain);
}
