// Time and chance. All that happens in a run follows from its seed.
import { setImmediate } from "node:timers/promises";

export interface Timer {
  at: number;
  run?: () => void;
}

export class World {
  now = Date.UTC(2030, 0);
  /** While true, requests and token functions fail now and then. */
  faulty = true;
  readonly story: string[] = [];
  readonly #timers: Timer[] = [];
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  /** Mulberry32. */
  random = (): number => {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };

  pick<T>(choices: readonly T[]): T {
    return choices[Math.floor(this.random() * choices.length)];
  }

  fails(chance: number): boolean {
    return this.faulty && this.random() < chance;
  }

  note(line: string): void {
    this.story.push(`${new Date(this.now).toISOString().slice(14, 23)} ${line}`);
  }

  after(ms: number, run: () => void): Timer {
    const timer = { at: this.now + ms, run };
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
    return timer;
  }

  async pass(ms: number): Promise<void> {
    const end = this.now + ms;
    await setImmediate();
    while (this.#timers[0]?.at <= end) {
      const { at, run } = this.#timers.shift() as Timer;
      if (!run) continue;
      this.now = at;
      run();
      await setImmediate();
    }
    this.now = end;
  }
}
