// Tabs that share storage and a faulty network, each running its own copy of the button's logic.
import { bundle } from "../../scripts/bundler.js";
import type * as logic from "./logic.js";
import type { Service } from "./service.js";
import type { Timer, World } from "./world.js";

export type Logic = typeof logic;

const script = await bundle("test/simulation/logic.ts", { format: "iife", globalName: "logic" });

const runScript = (globals: object): Logic =>
  new Function(...Object.keys(globals), `${script}; return logic`)(...Object.values(globals));

export class Browser {
  readonly storage = new Map<string, string>();
  readonly pages = new Set<Page>();

  constructor(
    readonly world: World,
    readonly service: Service,
  ) {}
}

export class Page {
  readonly logic: Logic;
  readonly #listeners = new Map<string, (event: object) => void>();
  readonly #document = { hidden: false, querySelector: () => null, dispatchEvent: () => {} };
  readonly #channel = {
    onmessage: (_: object): void => {},
    postMessage: (data: object): void => {
      const copy = structuredClone(data);
      this.#tellOthers((page) => page.#channel.onmessage({ data: copy }));
    },
  };

  constructor(
    private readonly browser: Browser,
    readonly name: string,
  ) {
    const { world } = browser;
    const addEventListener = (name: string, listener: (event: object) => void): unknown => this.#listeners.set(name, listener);
    browser.pages.add(this);
    this.logic = runScript({
      addEventListener,
      AbortSignal: { timeout: (ms: number) => ms },
      BroadcastChannel: new Proxy(Object, { construct: () => this.#channel }),
      clearTimeout: (timer?: Timer) => delete timer?.run,
      customElements: {},
      Date: class extends Date {
        static now = (): number => world.now;
      },
      document: Object.assign(this.#document, { addEventListener }),
      fetch: (address: string, init: RequestInit) => this.#fetch(address, init),
      localStorage: this.#localStorage(),
      Math: Object.create(Math, { random: { value: world.random } }),
      navigator: { onLine: true },
      setTimeout: (run: () => void, ms = 0) => this.after(ms, run),
    });
  }

  /** Nothing runs in a page that has been closed. */
  after(ms: number, run: () => void): Timer {
    return this.browser.world.after(ms, () => this.browser.pages.has(this) && run());
  }

  get hidden(): boolean {
    return this.#document.hidden;
  }

  setHidden(hidden: boolean): void {
    if (hidden === this.#document.hidden) return;
    this.#document.hidden = hidden;
    this.#listeners.get("visibilitychange")?.({});
  }

  close(): void {
    this.#listeners.get("pagehide")?.({});
    this.browser.pages.delete(this);
  }

  #tellOthers(tell: (page: Page) => void): void {
    for (const page of this.browser.pages) if (page !== this) page.after(1, () => tell(page));
  }

  #localStorage(): object {
    const { storage } = this.browser;
    const write = (key: string, newValue?: string): void => {
      if (storage.get(key) === newValue) return;
      if (newValue) storage.set(key, newValue);
      else storage.delete(key);
      this.#tellOthers((page) => page.#listeners.get("storage")?.({ key, newValue }));
    };
    return new Proxy(
      { getItem: (key: string) => storage.get(key), setItem: write, removeItem: write },
      { ownKeys: () => [...storage.keys()], getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }) },
    );
  }

  /** A request goes on after its page has closed, as one with keepalive does. */
  #fetch(address: string, init: RequestInit): Promise<object> {
    const { world, service } = this.browser;
    const delayMs = (): number => (world.fails(0.08) ? world.pick([1500, 6000, 20_000]) : world.pick([10, 40, 200]));
    return new Promise((resolve, reject) => {
      const cut = (): void => reject(TypeError("no answer"));
      const timeout = this.after(init.signal as unknown as number, cut);
      world.after(delayMs(), () => {
        const [status, body] = world.fails(0.1) ? [world.pick([0, 429, 503])] : service.answer(address, init);
        const lost = !status || world.fails(0.15);
        world.note(`  ${this.name}: ${init.method ?? "GET"} ${decodeURIComponent(address)} ${status}${lost ? ", lost" : ""}`);
        this.after(delayMs(), () => {
          timeout.run = undefined;
          const headers = new Map(Object.entries({ "x-likes-time": world.now, "retry-after": status === 429 ? 2 : 0 }));
          if (lost) cut();
          else resolve({ ok: status === 200, status, headers, json: async () => body });
        });
      });
    });
  }
}
