// The one Page of a real browser, and the events that it follows.
import { attempt } from "./attempt.js";
import type { Environment } from "./environment.js";
import { Page } from "./page.js";
import type { Settings } from "./settings.js";

/** A page that Firefox has put in its back/forward cache may hold the lock for good. */
const LOCK_WAIT_MS = 2000;

// A server that renders a page imports this too.
export const inBrowser = typeof customElements !== "undefined";

const otherTabs = inBrowser ? attempt(() => new BroadcastChannel("like-clicks")) : undefined;

const environment: Environment = {
  localStorage: () => localStorage,
  sessionStorage: () => sessionStorage,
  now: () => Date.now(),
  after(ms, run) {
    const timer = setTimeout(run, ms);
    return () => clearTimeout(timer);
  },
  random: Math.random,
  fetch: (address, init, timeoutMs) => fetch(address, { ...init, signal: AbortSignal.timeout(timeoutMs) }),
  meta: (name) => document.querySelector<HTMLMetaElement>(`meta[name=likes-${name}]`)?.content,
  isHidden: () => document.hidden,
  hasFocus: () => document.hasFocus(),
  isOnline: () => navigator.onLine,
  tellOtherTabs: (message) => otherTabs?.postMessage(message),
  async inTurn(work) {
    let turn: Promise<void> | undefined;
    const takeTurn = (): Promise<void> => (turn ??= work());
    // Only a secure page with storage has locks. Without them two tabs may both send a click, which changes nothing.
    await navigator.locks?.request("like-button", { signal: AbortSignal.timeout(LOCK_WAIT_MS) }, takeTurn).catch(() => {});
    await takeTurn();
  },
  document: () => document,
};

export const page = new Page(environment);

/** Changes settings, asks anew who is signed in, and reads all counts again. */
export function configure(options: Partial<Settings>): void {
  if (inBrowser) page.configure(options);
}

export function watchPage(): void {
  otherTabs?.addEventListener("message", ({ data }) => page.outcomes.hear(data));
  addEventListener("online", () => page.resume());
  addEventListener("focus", () => page.comeBack());
  addEventListener("pageshow", ({ persisted }) => persisted && page.configure({}));
  addEventListener("pagehide", () => page.outbox.flush());
  addEventListener("storage", ({ key, newValue }) => page.followStorage(key, newValue));
  document.addEventListener("visibilitychange", () => (document.hidden ? page.outbox.flush() : page.comeBack()));
  page.start();
}
