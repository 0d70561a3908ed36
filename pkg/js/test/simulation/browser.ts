// Tabs that share a session, storage and a faulty network. Each runs a Page of the button's.
import type { Environment } from "../../src/element/environment.js";
import type { News } from "../../src/element/outcomes.js";
import { Page } from "../../src/element/page.js";
import type { Service } from "./service.js";
import type { Timer, World } from "./world.js";

type Entries = Map<string, string>;

export class Browser {
  readonly storage: Entries = new Map();
  readonly views = new Set<View>();
  /** Whom the site's cookie names. "" is nobody. */
  user = "";
  focused?: View;

  constructor(
    readonly world: World,
    readonly service: Service,
  ) {}
}

function asStorage(entries: Entries, onChange?: (key: string, newValue: string | null) => void): Storage {
  const write = (key: string, newValue?: string): void => {
    if (entries.get(key) === newValue) return;
    if (newValue) entries.set(key, newValue);
    else entries.delete(key);
    onChange?.(key, newValue ?? null);
  };
  const methods = { getItem: (key: string) => entries.get(key), setItem: write, removeItem: write };
  return new Proxy(methods as unknown as Storage, {
    ownKeys: () => [...entries.keys()],
    getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
  });
}

/** One load of a page in a tab. */
export class View {
  readonly page: Page;
  readonly document = new EventTarget();
  #isHidden = false;

  constructor(
    private readonly browser: Browser,
    readonly name: string,
    tabStorage: Entries,
  ) {
    browser.views.add(this);
    this.page = new Page(this.#environment(tabStorage));
    this.page.start();
  }

  /** Nothing runs in a page that has been closed. */
  after(ms: number, run: () => void): Timer {
    return this.browser.world.after(ms, () => this.browser.views.has(this) && run());
  }

  hide(): void {
    this.#isHidden = true;
    this.page.outbox.flush();
  }

  focus(): void {
    this.#isHidden = false;
    this.browser.focused = this;
    this.page.comeBack();
  }

  close(): void {
    this.page.outbox.flush();
    this.browser.views.delete(this);
  }

  #environment(tabStorage: Entries): Environment {
    const { browser } = this;
    const shared = asStorage(browser.storage, (key, value) => this.#tellOthers((page) => page.followStorage(key, value)));
    const own = asStorage(tabStorage);
    return {
      localStorage: () => shared,
      sessionStorage: () => own,
      now: () => browser.world.now,
      after: (ms, run) => {
        const timer = this.after(ms, run);
        return () => delete timer.run;
      },
      random: browser.world.random,
      fetch: (address, init, timeoutMs) => this.#fetch(address, init, timeoutMs),
      meta: () => undefined,
      isHidden: () => this.#isHidden,
      hasFocus: () => browser.focused === this,
      isOnline: () => true,
      tellOtherTabs: (message) => {
        const copy = structuredClone(message) as News;
        this.#tellOthers((page) => page.outcomes.hear(copy));
      },
      inTurn: (work) => work(),
      document: () => this.document,
    };
  }

  #tellOthers(tell: (page: Page) => void): void {
    for (const view of this.browser.views) if (view !== this) view.after(1, () => tell(view.page));
  }

  /** A request goes on after its page has closed, as one with keepalive does. */
  #fetch(address: string, init: RequestInit, timeoutMs: number): Promise<Response> {
    const { world, service } = this.browser;
    const delayMs = (): number => (world.fails(0.08) ? world.pick([1500, 6000, 20_000]) : world.pick([10, 40, 200]));
    return new Promise((resolve, reject) => {
      const cut = (): void => reject(TypeError("no answer"));
      const timeout = this.after(timeoutMs, cut);
      world.after(delayMs(), () => {
        const [status, body] = world.fails(0.1) ? [world.pick([0, 429, 503])] : service.answer(address, init);
        const lost = !status || world.fails(0.15);
        world.note(`  ${this.name}: ${init.method ?? "GET"} ${decodeURIComponent(address)} ${status}${lost ? ", lost" : ""}`);
        this.after(delayMs(), () => {
          timeout.run = undefined;
          const headers = new Map(Object.entries({ "x-likes-time": world.now, "retry-after": status === 429 ? 2 : 0 }));
          if (lost) cut();
          else resolve({ ok: status === 200, status, headers, json: async () => body } as unknown as Response);
        });
      });
    });
  }
}
