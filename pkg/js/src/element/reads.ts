// Items that need a read share one, and it is repeated until it has told all.
import type { Count } from "../schema.js";
import { readCacheable, readCounts, takeBatch } from "./counts.js";
import { backoffMs, type Cancel, sleep } from "./environment.js";
import type { Item } from "./items.js";
import type { Page } from "./page.js";
import type { Failure } from "./service.js";
import type { Caller } from "./sign-in.js";
import { holding } from "./state.js";

/** Counts wait no longer for a token. */
const TOKEN_WAIT_MS = 2000;
/** How long a click may be missing from a cached answer, or from any if it was only queued. */
const LAG_MS = 30_000;

export class Reads {
  /** An item needs only what the user holds if its last read lacked their token, or a claim's outcome. */
  readonly #needs = new WeakMap<Item, "all" | "held">();
  #cancel?: Cancel;
  #retries = 0;
  #notBefore = 0;

  constructor(private readonly page: Page) {}

  /** Reads these items, and any that an earlier read has left unfinished. */
  refresh(wanted: Item[] = this.page.items.all()): void {
    for (const item of wanted) this.#needs.set(item, "all");
    this.#readIn(0);
  }

  #readIn(ms: number): void {
    const { environment } = this.page;
    this.#cancel?.();
    this.#cancel = environment.after(Math.max(ms, this.#notBefore - environment.now()), () => {
      // A hidden tab tries again once it is shown.
      if (!ms || !environment.isHidden()) this.#readAll();
    });
  }

  #retry(error?: Failure): void {
    const { environment } = this.page;
    if (error?.retryAfterMs) this.#notBefore = environment.now() + error.retryAfterMs;
    this.#readIn(backoffMs(environment, this.#retries++));
  }

  #readAll(): void {
    const items = this.page.items.all();
    const retry = (error: Failure): void => this.#retry(error);
    if (items.length) this.page.types.load().catch(retry);
    if (items.some((item) => this.#needs.has(item))) this.#readUnfinished().catch(retry);
  }

  async #readUnfinished(): Promise<void> {
    const { environment, items, signIn } = this.page;
    await Promise.race([signIn.ask(), sleep(environment, TOKEN_WAIT_MS)]);
    const reader = signIn.caller?.refused ? undefined : signIn.caller;
    const all = items.all();
    const wanted = all.filter((item) => (reader ? this.#needs.has(item) : this.#needs.get(item) === "all"));
    for (const item of wanted) this.#needs.delete(item);
    try {
      await this.#read(wanted, reader).catch((error: Failure) => {
        if (error.status !== 401 || !reader) throw error;
        reader.refused = true;
        return this.#read(wanted);
      });
    } catch (error) {
      for (const item of wanted) this.#needs.set(item, "all");
      throw error;
    }
    if (all.some((item) => this.#needs.get(item) === "held")) this.#retry();
    else this.#retries = 0;
  }

  async #read(wanted: Item[], reader?: Caller): Promise<void> {
    const left = wanted.filter((item) => this.page.types.isValid(item));
    while (left.length) await this.#readBatch(left, reader);
  }

  /** Without a reader there are counts, but what the user holds stays unknown. */
  async #readBatch(left: Item[], reader?: Caller): Promise<void> {
    const { service, signIn, visitor } = this.page;
    const authorization = reader && visitor.authorizationOf(reader);
    const cacheable = !authorization && !left.some((item) => this.#wasJustSaved(item));
    const batch = takeBatch(left, cacheable);
    const states = batch.map((item) => item.state);
    // The visitor's go first, so that a like which moves meanwhile is in one of the answers.
    const former = reader?.who && visitor.formerOf(reader);
    const unclaimed = former ? await readCounts(service, batch, former) : [];
    const counts = await (cacheable ? readCacheable(service, batch) : readCounts(service, batch, authorization));
    for (const [i, item] of batch.entries()) {
      // A click was answered meanwhile, or the user changed.
      if (item.state !== states[i] || (reader && reader.who !== signIn.shown)) this.refresh([item]);
      else this.#take(item, counts[i], reader, unclaimed[i]?.held);
    }
  }

  #take(item: Item, count: Count, reader?: Caller, unclaimed?: string[]): void {
    const { environment, items, types } = this.page;
    const rules = types.rulesOf(item.type);
    const before = item.state.held;
    let { state, notice } = item;
    let { held = [] } = count;
    if (unclaimed && !item.savedClickTime) held = [...new Set([...(rules.several ? held : []), ...unclaimed])];
    // Totals alone do not tell whether a waiting click is in them.
    if (reader || !before || !items.waitingClicks(item).length) state = { ...count, held: reader ? held : before };
    if (before && item.queued && this.#wasJustSaved(item)) state = holding(state, before, rules);
    if ((!reader || unclaimed) && !this.#needs.has(item)) this.#needs.set(item, "held");
    if (notice?.word === "locked" && !count.locked) notice = undefined;
    // They have signed in, but a click that was undone has still not been saved.
    if (notice?.word === "signIn" && reader?.who) notice = notice.isForAnyone ? { ...notice, word: "failed" } : undefined;
    items.update(item, { state, notice, locked: count.locked, readAt: environment.now() });
  }

  #wasJustSaved({ savedAt = 0 }: Item): boolean {
    return this.page.environment.now() - savedAt < LAG_MS;
  }
}
