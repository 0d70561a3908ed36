// When confirmed clicks are sent: one at a time, by one tab, and never before the service allows.
import { backoffMs, type Cancel, sleep } from "./environment.js";
import type { Page } from "./page.js";
import { MAX_WAIT_MS, Sender } from "./send.js";
import { type Failure, failure } from "./service.js";
import type { Caller } from "./sign-in.js";

/** The default limit takes this many at once. */
const BURST = 10;
const SENDS_PER_PAUSE = 5;
const LONGEST_PAUSE_MS = 3000;
const NOT_BEFORE = "not-before";

export class Outbox {
  readonly #sender: Sender;
  #phase: "idle" | "draining" | "draining, and wanted again" = "idle";
  #cancel?: Cancel;
  #failures = 0;
  #sends = 0;

  constructor(private readonly page: Page) {
    this.#sender = new Sender(page);
  }

  async drain(): Promise<void> {
    const { browserStore, clicks } = this.page;
    const isIdle = this.#phase === "idle";
    this.#phase = "draining, and wanted again";
    if (!isIdle) return;
    while (this.#phase !== "draining") {
      this.#phase = "draining";
      // Whatever is stored may need sending: a click, or a visitor's secret.
      const hasWork = browserStore.namesFrom("").length || clicks.unconfirmed.all().length;
      if (hasWork) await this.#sendAll().catch((error) => this.#retryAfter(error));
    }
    this.#phase = "idle";
  }

  drainIn(ms: number): void {
    this.#cancel?.();
    this.#cancel = this.page.environment.after(ms, () => this.drain());
  }

  /** The page may be about to end, so its own clicks go out now. Their dates keep them in order. */
  flush(): void {
    const { clicks } = this.page;
    const own = this.#waitMs() ? [] : clicks.confirmed.all().filter((click) => clicks.originOf(click));
    for (const click of own.slice(0, BURST)) {
      this.#sender.send(click).then(
        () => this.drain(),
        (error) => this.#retryAfter(error),
      );
    }
  }

  /** A pause binds other tabs and the next page too. */
  pause(ms: number): void {
    this.page.browserStore.save(NOT_BEFORE, `${this.page.environment.now() + Math.max(ms, this.#waitMs())}`);
  }

  #waitMs(): number {
    const { browserStore, environment } = this.page;
    const left = Number(browserStore.load(NOT_BEFORE)) - environment.now();
    if (left > 0 && left <= MAX_WAIT_MS) return left;
    browserStore.remove(NOT_BEFORE);
    return 0;
  }

  #retryAfter(error: Failure): void {
    const { clicks, environment, outcomes } = this.page;
    for (const click of clicks.all()) if (clicks.originOf(click)?.phase !== "new") outcomes.postpone(click, error);
    if (error.retryAfterMs) this.pause(error.retryAfterMs);
    this.drainIn(error.retryAfterMs || backoffMs(environment, this.#failures++));
  }

  async #sendAll(): Promise<void> {
    const caller = await this.page.signIn.ask();
    if (!caller) throw failure("no token");
    await this.page.environment.inTurn(() => this.#sendInTurn(caller));
  }

  async #sendInTurn(caller: Caller): Promise<void> {
    const { clicks, environment } = this.page;
    const due = clicks.confirmed.all().filter((click) => this.#sender.of(click) && clicks.originOf(click)?.phase !== "new");
    // Each failure lets another click go first, so that none can hold up the rest.
    due.push(...due.splice(0, this.#failures % due.length));
    for (const click of due) {
      if (this.#waitMs()) return this.drainIn(this.#waitMs());
      const began = environment.now();
      await this.#sender.send(click);
      this.#failures = 0;
      // A backlog sent at an even pace would look like a bot's.
      if (++this.#sends % SENDS_PER_PAUSE === 0) await sleep(environment, Math.min(environment.now() - began, LONGEST_PAUSE_MS));
    }
    if (this.#mayClaim(caller)) await this.page.visitor.claim(caller);
  }

  /** A window that is not in use may be that of a user who has signed out since, and someone else may be the visitor. */
  #mayClaim({ who }: Caller): boolean {
    const { clicks, environment, signIn } = this.page;
    const isHere = !!who && who === signIn.caller?.who && !environment.isHidden() && environment.hasFocus();
    return isHere && !clicks.confirmed.all().some((click) => click.who === "");
  }
}
