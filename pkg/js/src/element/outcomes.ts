// What becomes of a click, told to its buttons, to the page and to the other tabs.
import type { Ref, Result } from "../schema.js";
import { attempt } from "./attempt.js";
import { type Click, forget, isKept, isReplaced, slotOf } from "./clicks.js";
import { find, render } from "./items.js";
import { refresh } from "./reads.js";
import { type Failure, failure } from "./service.js";
import { base, settings, type Word } from "./settings.js";
import { type Caller, shownWho } from "./sign-in.js";
import { afterClick, holding } from "./state.js";
import { rulesOf } from "./types.js";

/** How long the service may take to store what it has queued. */
const QUEUED_MS = 30_000;

export interface LikeChange extends Ref {
  /** Null if the user holds none. */
  reaction: string | null;
  held: string[];
}

export interface LikeError extends Ref {
  /** 0 is no answer. */
  status: number;
  /** The rule that refused the click, if one did. */
  code?: Failure["code"];
  error: unknown;
  /** The click is kept, and will be sent again. */
  waiting: boolean;
}

/** What only the page of a click knows of it. */
export interface Origin {
  button: Node;
  /** Whoever clicked, as far as is known. */
  by?: Caller;
  /** Its token, or a further click, may still come. */
  debouncing: boolean;
  /** The page has heard that it waits. */
  reported?: boolean;
}

/** By slot. */
export const origins = new Map<string, Origin>();

export type Answer = Partial<Result>;

type Outcome = { click: Click } & ({ answer: Answer } | { status: number; message: string; code?: Failure["code"] });

let otherTabs: BroadcastChannel | undefined;

export function hearOtherTabs(): void {
  otherTabs = attempt(() => new BroadcastChannel("like-button"));
  if (!otherTabs) return;
  otherTabs.onmessage = ({ data: [stack, outcome] }: MessageEvent<[string, Outcome]>) => {
    if (stack === base()) apply(outcome, origins.get(slotOf(outcome.click))?.button);
  };
}

/** The one that was clicked, unless the page has replaced it. */
const buttonOf = (click: Click): Node =>
  [origins.get(slotOf(click))?.button, ...(find(click)?.buttons ?? [])].find((button) => button?.isConnected) ?? document;

function emit(target: EventTarget | undefined, name: string, { type, item }: Click, detail: object): void {
  target?.dispatchEvent(new CustomEvent(name, { detail: { type, item, ...detail }, bubbles: true, composed: true }));
}

function notify(click: Click, word: Word, button?: EventTarget): void {
  const item = find(click);
  if (item && click.who === shownWho) item.notice = { word, button };
  render(item);
}

/** Ends a click. */
export function settle(outcome: Outcome): void {
  otherTabs?.postMessage([base(), outcome]);
  apply(outcome, buttonOf(outcome.click));
}

export const refuse = (click: Click, { status = 0, message, code }: Failure): void => settle({ click, status, message, code });

/** Says that a click is not saved yet. */
export function postpone(click: Click, error: Failure): void {
  const { status = 0 } = error;
  const origin = origins.get(slotOf(click));
  if (!isKept(click)) return;
  const words: Record<number, Word> = { 401: "signIn", 429: "limited" };
  notify(click, words[status] ?? (navigator.onLine ? "waiting" : "offline"), buttonOf(click));
  if (!origin || origin.reported || status === 429) return;
  origin.reported = true;
  emit(buttonOf(click), "like-error", click, { status, error, waiting: true });
}

function apply(outcome: Outcome, button?: EventTarget): void {
  const { click } = outcome;
  forget(click);
  // A later click in the slot has the last word.
  const replaced = isReplaced(click);
  if (!replaced) origins.delete(slotOf(click));
  if ("answer" in outcome) {
    const { reaction = null, held = [] } = outcome.answer;
    show(click, outcome.answer);
    emit(button, "like-change", click, { reaction, held });
  } else if (!replaced) {
    const { status, message, code } = outcome;
    const words: Record<number, Word> = { 400: "invalid", 401: "signIn", 403: "blocked", 404: "invalid", 429: "capped" };
    const item = find(click);
    if (item && code === "locked") item.locked = true;
    // A later release of the service may have codes that have no words here.
    notify(click, code && code in settings.text ? code : (words[status] ?? "failed"), button);
    emit(button, "like-error", click, { status, code, error: failure(message), waiting: false });
  }
}

function show(click: Click, { held = [], count, score, changed }: Answer): void {
  const item = find(click);
  if (!item) return;
  const { state } = item;
  const inOrder = click.who === shownWho && click.time >= item.savedClickTime;
  if (inOrder) {
    // A 202 tells only what was asked for.
    const queued = changed === undefined;
    item.state = queued ? afterClick(state, click) : { ...holding(state, held, rulesOf(click.type)), count, score };
    item.queuedUntil = queued ? Date.now() + QUEUED_MS : 0;
    item.savedClickTime = click.time;
  }
  item.notice = undefined;
  if (!inOrder || !state.held) refresh([item]);
  render(item);
}
