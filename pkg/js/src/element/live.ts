// Refreshes the live buttons that are on screen, less often the longer nothing changes.
import type { Cancel } from "./environment.js";
import type { Page } from "./page.js";

const TICK_MS = 3000;
const LONGEST_PAUSE_TICKS = 20;

export class Live {
  readonly #onScreen = new Set<EventTarget>();
  #cancel?: Cancel;
  #quietTicks = 0;
  #nextReadTick = 0;
  #lastSeen = "";

  constructor(private readonly page: Page) {}

  setOnScreen(button: EventTarget, isOnScreen: boolean): void {
    if (!isOnScreen) return void this.#onScreen.delete(button);
    this.#onScreen.add(button);
    this.#cancel ??= this.#nextTick();
  }

  /** Looks for a change at each tick, so that the read which finds one is soon followed by the next. */
  poll(): void {
    const { environment, items, reads } = this.page;
    const visible = environment.isHidden() ? [] : items.all();
    const watched = visible.filter(({ buttons }) => [...buttons].some((button) => this.#onScreen.has(button)));
    const seen = JSON.stringify(watched.map((item) => item.state));
    if (seen !== this.#lastSeen) {
      this.#quietTicks = 0;
      this.#nextReadTick = 0;
    }
    this.#lastSeen = seen;
    this.#cancel?.();
    // With nothing to see it stops, until the tab is shown or a live button scrolls in.
    this.#cancel = watched.length ? this.#nextTick() : undefined;
    if (!watched.length || this.#quietTicks++ < this.#nextReadTick) return;
    this.#nextReadTick += Math.min(this.#quietTicks, LONGEST_PAUSE_TICKS);
    reads.refresh(watched);
  }

  #nextTick(): Cancel {
    return this.page.environment.after(TICK_MS, () => this.poll());
  }
}
