// What the button does as the page, its user and its settings change.
import { items, renderAll } from "./items.js";
import { poll } from "./live.js";
import { drain, flush } from "./outbox.js";
import { hearOtherTabs } from "./outcomes.js";
import { assignClicks, reconsider, unowned } from "./owners.js";
import { refresh } from "./reads.js";
import { type Settings, settings } from "./settings.js";
import { doubtCaller, forgetCaller, identify, shownWho, watchCaller } from "./sign-in.js";
import { SECRET } from "./visitor.js";

export const inBrowser = typeof customElements !== "undefined";

/** No user has been named yet, and the page has not yet called configure only to tell of one. */
let startingUp = true;

/** Changes settings, asks anew who is signed in, and reads all counts again. */
export function configure(options: Partial<Settings>): void {
  const { icons, images, text, ...changes } = options;
  Object.assign(settings, changes);
  Object.assign(settings.icons, icons);
  Object.assign(settings.images, images);
  Object.assign(settings.text, text);
  if (!inBrowser) return;
  assignClicks();
  forgetCaller();
  startingUp &&= !shownWho;
  for (const origin of unowned()) reconsider(origin, startingUp).then(drain);
  startingUp &&= !!Object.keys(options).length;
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
    // What was said of a click that had no owner is for whoever is at the screen.
    if (item.notice?.who !== undefined) item.notice = undefined;
    item.queued = undefined;
    item.savedClickTime = 0;
  }
}

function followCaller(shownBefore: string | undefined, isNew: boolean): void {
  if (shownBefore !== undefined && shownBefore !== shownWho) forgetHeld(!shownBefore);
  assignClicks();
  if (isNew) resume();
}

/** A slow token may not come before the page has gone, so the last answer decides whose the clicks are, unless it is in doubt. */
function leave(): void {
  assignClicks();
  flush();
}

function comeBack(): void {
  doubtCaller();
  identify();
  refresh([]);
  poll();
  drain();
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
  addEventListener("pagehide", leave);
  addEventListener("storage", followStorage);
  document.addEventListener("visibilitychange", () => (document.hidden ? leave() : comeBack()));
  // The page's own script may be about to configure.
  setTimeout(drain);
}
