// What becomes of a click, told to its buttons, to the site and to the other tabs.
import type { Ref, Result } from "../schema.js";
import type { Click, Origin } from "./clicks.js";
import { buttonFor, type Item } from "./items.js";
import type { Page } from "./page.js";
import { type Failure, failure } from "./service.js";
import type { Word } from "./settings.js";
import { afterClick } from "./state.js";

/** The service gives a code with each 403 of its own, so one without is a CDN's. */
const WORDS_BY_STATUS: Record<number, Word> = { 400: "invalid", 401: "signIn", 404: "invalid", 429: "capped" };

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

export type Answer = Partial<Result>;

type Refusal = Pick<Failure, "status" | "message" | "code">;

type Outcome = { click: Click } & ({ answer: Answer } | Refusal);

/** Tabs of the last release send and read these too. */
export type News = [stack: string, { tried: Click } | Outcome];

export class Outcomes {
  constructor(private readonly page: Page) {}

  hear([stack, news]: News): void {
    if (stack !== this.page.base) return;
    if ("tried" in news) this.#noteTry(news.tried);
    else this.#apply(news, !!this.page.clicks.originOf(news.click));
  }

  countTry(click: Click): void {
    this.#tell({ tried: click });
    this.#noteTry(click);
  }

  /** Ends a confirmed click. */
  end(outcome: Outcome): void {
    this.#tell(outcome);
    this.#apply(outcome, true);
  }

  /** Ends a click that was never confirmed. Whoever is at the screen is told, as they may have made it. */
  undo(click: Click, refusal: Refusal): void {
    const { clicks, items } = this.page;
    const button = clicks.originOf(click)?.button;
    clicks.setOrigin(click, undefined);
    clicks.unconfirmed.delete(click);
    items.update(items.find(click), { notice: { word: this.#wordFor(refusal), button, isForAnyone: true } });
    this.#emitRefusal(click, refusal, button);
  }

  /** Says that a click is not saved yet, but only to the user who made it. */
  postpone(click: Click, error: Failure): void {
    const { clicks, environment, items } = this.page;
    const { status = 0 } = error;
    const origin = clicks.originOf(click);
    const isWaiting = clicks.confirmed.has(click) || clicks.unconfirmed.inPlaceOf(click);
    if (!isWaiting || !items.isShown(click)) return;
    // A 429 with no wait is the gateway's, as on a day that the budget has closed. The user was not too fast.
    const tooFast = status === 429 && !!error.retryAfterMs;
    const otherwise = environment.isOnline() ? "waiting" : "offline";
    const word = tooFast ? "limited" : status === 401 ? "signIn" : otherwise;
    items.update(items.find(click), { notice: { word, button: origin?.button } });
    if (!origin || origin.phase === "delayed" || tooFast) return;
    origin.phase = "delayed";
    this.#emit("like-error", click, origin.button, { status, error, waiting: true });
  }

  /** A request that hangs has not failed yet, and the user should not have to wait for that. */
  tellOfDelay(item: Item, origin: Origin): void {
    const { clicks, items } = this.page;
    const isWaiting = items.waitingClicks(item).some((click) => clicks.originOf(click) === origin);
    if (isWaiting && !item.notice) items.update(item, { notice: { word: "waiting", button: origin.button } });
  }

  #tell(news: News[1]): void {
    this.page.environment.tellOtherTabs([this.page.base, news]);
  }

  #noteTry(click: Click): void {
    const origin = this.page.clicks.originOf(click);
    if (origin) origin.tries++;
  }

  /** The site is told of an outcome if this page made the click or sent it. */
  #apply(outcome: Outcome, tellsSite: boolean): void {
    const { clicks, items, reads } = this.page;
    const { click } = outcome;
    const item = items.find(click);
    const button = clicks.originOf(click)?.button;
    clicks.setOrigin(click, undefined);
    if ("answer" in outcome) {
      const { reaction = null, held = [] } = outcome.answer;
      // The answer goes first, or the button would for a moment show neither.
      if (item) this.#show(item, click, outcome.answer);
      clicks.confirmed.delete(click);
      if (tellsSite) this.#emit("like-change", click, button, { reaction, held });
      return;
    }
    clicks.confirmed.delete(click);
    // A later click in the slot has the last word.
    if (clicks.confirmed.inPlaceOf(click)) return;
    const notice = tellsSite && items.isShown(click) ? { word: this.#wordFor(outcome), button } : undefined;
    items.update(item, { notice, locked: item?.locked || outcome.code === "locked" });
    if (item) reads.refresh([item]);
    if (tellsSite) this.#emitRefusal(click, outcome, button);
  }

  #show(item: Item, click: Click, answer: Answer): void {
    const { environment, items, reads, signIn, types } = this.page;
    const isOwn = click.who === signIn.shown;
    const inOrder = isOwn && click.time >= item.savedClickTime;
    // A read since the click may have been newer than this answer.
    if (!inOrder || !item.state.held || item.readAt > click.time) reads.refresh([item]);
    // A 202 tells only what was asked for, and any answer leaves out what is empty.
    const queued = answer.changed === undefined;
    const state = queued ? afterClick(item.state, click, types.rulesOf(item.type)) : { held: [], reactions: {}, ...answer };
    const saved = inOrder && { state, queued, savedClickTime: click.time };
    items.update(item, { ...saved, savedAt: environment.now(), notice: isOwn ? undefined : item.notice });
  }

  /** A later release of the service may have codes that have no words here. */
  #wordFor({ code, status = 0 }: Refusal): Word {
    return code && code in this.page.settings.text ? (code as Word) : (WORDS_BY_STATUS[status] ?? "failed");
  }

  #emitRefusal(click: Click, { status = 0, message, code }: Refusal, button?: EventTarget): void {
    this.#emit("like-error", click, button, { status, code, error: failure(message), waiting: false });
  }

  #emit(name: string, click: Click, button: EventTarget | undefined, detail: object): void {
    const { type, item } = click;
    const stillThere = (button as Node | undefined)?.isConnected ? button : undefined;
    const target = buttonFor(this.page.items.find(click), button) ?? stillThere ?? this.page.environment.document();
    target.dispatchEvent(new CustomEvent(name, { detail: { type, item, ...detail }, bubbles: true, composed: true }));
  }
}
