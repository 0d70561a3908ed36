import { attempt } from "./attempt.js";
import type { Page } from "./page.js";

/** What outlives the page, by stack. Where the browser refuses storage, it lasts as long as the page. */
export class Store {
  readonly #inMemory = new Map<string, string>();

  constructor(
    private readonly page: Page,
    private readonly storage: () => Storage,
  ) {}

  load(name: string): string | null | undefined {
    const key = this.#keyOf(name);
    return this.#inMemory.get(key) ?? attempt(() => this.storage().getItem(key));
  }

  /** Each value has a name of its own, so that two tabs never overwrite each other's. */
  save(name: string, value: string): void {
    const key = this.#keyOf(name);
    try {
      this.storage().setItem(key, value);
      this.#inMemory.delete(key);
    } catch {
      this.remove(name);
      this.#inMemory.set(key, value);
    }
  }

  remove(name: string): void {
    const key = this.#keyOf(name);
    this.#inMemory.delete(key);
    attempt(() => this.storage().removeItem(key));
  }

  namesFrom(prefix: string): string[] {
    const keys = new Set([...this.#inMemory.keys(), ...(attempt(() => Object.keys(this.storage())) ?? [])]);
    return [...keys].filter((key) => key.startsWith(this.#keyOf(prefix))).map((key) => key.slice(this.#keyOf("").length));
  }

  #keyOf(name: string): string {
    return `likes ${this.page.base} ${name}`;
  }
}
