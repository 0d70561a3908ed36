// How each type of the stack is liked.
import type { Config, Ref, TypeConfig } from "../schema.js";
import { parse } from "./attempt.js";
import type { Page } from "./page.js";

/** A page waits no longer for the types before it shows plain hearts. */
const PATIENCE_MS = 2000;

export type Rules = Pick<TypeConfig, "reactions" | "weights"> & Partial<TypeConfig>;

const PLAIN_HEART: Rules = { reactions: ["like"], weights: { like: 1 } };

export class Types {
  #config?: Config;
  #loading?: Promise<void>;
  #isOverdue = false;

  constructor(private readonly page: Page) {}

  /** The page's copy serves until the stack has answered. */
  get #known(): Config | undefined {
    this.#config ??= parse(this.page.environment.meta("config"));
    return this.#config;
  }

  get isKnown(): boolean {
    return !!this.#known;
  }

  /** Whether buttons are to have controls: the types are known, or are not worth waiting for. */
  get isSettled(): boolean {
    return this.isKnown || this.#isOverdue;
  }

  load(): Promise<void> {
    this.#loading ??= this.#fetch();
    return this.#loading;
  }

  async #fetch(): Promise<void> {
    const settle = (): void => {
      this.#isOverdue = true;
      this.page.items.renderAll();
    };
    const cancel = this.page.environment.after(PATIENCE_MS, settle);
    try {
      this.#config = await this.page.service.call<Config>("config");
    } catch (error) {
      this.#loading = undefined;
      throw error;
    } finally {
      cancel();
      settle();
    }
  }

  /** A type that is not known is a plain heart. If the stack does not have it, a press says so. */
  rulesOf(type: string): Rules {
    return this.#known?.types.includes(type) ? this.#known.by_type[type] : PLAIN_HEART;
  }

  /** One item that the service would refuse must not spoil the read that it shares. */
  isValid({ type, item }: Ref): boolean {
    return /^[^\p{Cc}\p{Cs}]+$/u.test(item) && new Blob([item]).size <= 256 && (this.#known?.types.includes(type) ?? true);
  }
}
