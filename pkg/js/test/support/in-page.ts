// Runs in a test's page before the button does.
import { type Clock, install } from "@sinonjs/fake-timers";
import type { LikeButton, LikeChange, LikeError, Settings } from "../../src/element/index.js";

export interface PageOptions {
  /** Timers fire only when the test moves them. */
  frozen?: boolean;
  clockErrorMs?: number;
}

export type Heard = { name: string } & Partial<LikeChange & LikeError>;

declare global {
  const pageOptions: PageOptions;
  var timers: Clock | undefined;
  var heard: Heard[];
  /** The body of each read, or its address if it has none, as soon as the page asks for it. */
  var reads: string[];
  /** Resolves once the latest request has its whole answer. */
  var answered: Promise<unknown>;
  var button: (n?: number) => LikeButton;
  var part: (name: string, n?: number) => HTMLElement;
  var configure: (changes: Partial<Settings>) => void;
}

globalThis.timers = pageOptions.frozen ? install({ toFake: ["setTimeout", "clearTimeout"] }) : undefined;

if (pageOptions.frozen)
  AbortSignal.timeout = (ms) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(new DOMException("too slow", "TimeoutError")), ms);
    return controller.signal;
  };

const realNow = Date.now;
Date.now = () => realNow() + (pageOptions.clockErrorMs ?? 0);

const realFetch = fetch;
globalThis.reads = [];
globalThis.answered = Promise.resolve();
globalThis.fetch = (url, init) => {
  if (`${url}`.includes("/v1/counts")) reads.push(`${init?.body ?? url}`);
  const response = realFetch(url, init);
  globalThis.answered = response.then((answer) => answer.clone().text()).catch(() => {});
  return response;
};

globalThis.heard = [];
for (const name of ["like-change", "like-error"] as const) {
  addEventListener(name, ({ detail }) => heard.push({ name, ...detail }));
}

globalThis.button = (n = 0) => document.querySelectorAll("like-button")[n];
globalThis.part = (name, n) => button(n).shadowRoot?.querySelector(`[part~="${name}"], [aria-label^="${name}"]`) as HTMLElement;
globalThis.configure = (changes) => (customElements.get("like-button") as typeof LikeButton).configure(changes);
