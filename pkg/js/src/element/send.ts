// One try at handing a click to the service.
import type { Click } from "./clicks.js";
import { readCounts } from "./counts.js";
import { sleep } from "./environment.js";
import type { Answer } from "./outcomes.js";
import type { Page } from "./page.js";
import { type Failure, failure } from "./service.js";
import type { Caller } from "./sign-in.js";

/** A limit that lasts longer is a refusal. */
export const MAX_WAIT_MS = 120_000;
/** A click whose date was out by more is sent again. */
const CLOCK_TOLERANCE_MS = 1000;
/** Word from another tab comes sooner than this. */
const NEWS_MS = 100;
/** A token that is refused later than this may just have expired while the click waited. */
const FRESH_MS = 15_000;

export class Sender {
  readonly #inFlight = new Set<string>();

  constructor(private readonly page: Page) {}

  /** A click goes out as whoever made it, or not at all. */
  of(click: Click): Caller | undefined {
    const { clicks, signIn } = this.page;
    if (click.who === "") return { who: "" };
    return click.who === signIn.caller?.who ? signIn.caller : clicks.originOf(click)?.by;
  }

  /** Throws the Failure if the click is to be sent again soon. */
  async send(click: Click): Promise<void> {
    const { clicks, outcomes } = this.page;
    const id = JSON.stringify(click);
    const sender = this.of(click);
    if (!sender || !clicks.confirmed.has(click) || this.#inFlight.has(id)) return;
    this.#inFlight.add(id);
    outcomes.countTry(click);
    try {
      outcomes.end({ click, answer: await this.#deliver(click, sender) });
    } catch (error) {
      await this.#fail(click, error as Failure);
    } finally {
      this.#inFlight.delete(id);
    }
  }

  async #fail(click: Click, error: Failure): Promise<void> {
    const { clicks, environment, outbox, outcomes, signIn } = this.page;
    const { status, message, code, retryAfterMs = 0 } = error;
    if (status === 401 && click.who) {
      // That is about this tab's token. Only the click's own tab may give up, and only if no other try can have stored it.
      const origin = clicks.originOf(click);
      if (origin) {
        origin.by = undefined;
        // Another tab may be starting a try in this instant. The pause holds back any later one while word of that comes.
        outbox.pause(2 * NEWS_MS);
        await sleep(environment, NEWS_MS);
      }
      // The click of a user who has gone waits for their return.
      if (click.who !== signIn.caller?.who) return;
      if (origin?.tries !== 1 || environment.now() - click.time > FRESH_MS) throw error;
    }
    if (!status || status >= 500 || (status === 429 && retryAfterMs <= MAX_WAIT_MS)) throw error;
    outcomes.end({ click, status, message, code });
  }

  async #deliver(click: Click, sender: Caller): Promise<Answer> {
    const { service, types, visitor } = this.page;
    if (!sender.who) {
      await types.load();
      if (!types.rulesOf(click.type).visitors) throw failure("no token", 401);
      visitor.ensureSecret();
    }
    const authorization = visitor.authorizationOf(sender);
    if (click.on && !click.reaction) {
      const [now] = await readCounts(service, [click], authorization);
      if (now.liked) return { ...now, changed: false };
    }
    service.clockOffsetMs ||= click.offset;
    const usedOffsetMs = service.clockOffsetMs;
    const answer = this.#write(click, authorization);
    await answer.catch(() => {});
    return Math.abs(service.clockOffsetMs - usedOffsetMs) > CLOCK_TOLERANCE_MS ? this.#write(click, authorization) : answer;
  }

  #write({ type, item, on, reaction, time }: Click, authorization?: string): Promise<Answer> {
    const { environment, service } = this.page;
    const at = new Date(Math.min(time, environment.now()) + service.clockOffsetMs).toISOString();
    const query = new URLSearchParams({ item, at, ...(reaction && { reaction }) });
    return service.call(`likes/${encodeURIComponent(type)}?${query}`, authorization, {
      method: on ? "PUT" : "DELETE",
      keepalive: true,
    });
  }
}
