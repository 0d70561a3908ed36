// Puppeteer cannot drive WebKit. This gives WebKitWebDriver as much of its interface as the button's main tests use.
import { spawn } from "node:child_process";
import type { Browser } from "puppeteer-core";
import { listen } from "./listen.js";
import { eventually } from "./tab.js";

const KEYS: Record<string, string> = {
  Tab: "\ue004",
  Enter: "\ue007",
  Escape: "\ue00c",
  ArrowLeft: "\ue012",
  ArrowUp: "\ue013",
  ArrowRight: "\ue014",
  ArrowDown: "\ue015",
};

type InPage = (...args: never[]) => unknown;

class Session {
  #current = "";
  #last: Promise<unknown> = Promise.resolve();

  constructor(public url: string) {}

  async call<Value>(method: string, path: string, body?: object): Promise<Value> {
    const response = await fetch(this.url + path, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw Error(`${method} ${path}: ${value.error} ${value.message}`);
    return value;
  }

  /** The driver works in one window at a time. */
  callIn<Value>(handle: string, method: string, path: string, body?: object): Promise<Value> {
    const result = this.#last.then(async () => {
      if (this.#current !== handle) await this.call("POST", "/window", { handle });
      this.#current = handle;
      return this.call<Value>(method, path, body);
    });
    this.#last = result.catch(() => {});
    return result;
  }
}

class Window {
  readonly mouse = {
    click: (x: number, y: number, { count = 1 } = {}): Promise<void> => {
      const press = [
        { type: "pointerDown", button: 0 },
        { type: "pointerUp", button: 0 },
      ];
      const move = { type: "pointerMove", x: Math.round(x), y: Math.round(y), duration: 0 };
      return this.#act("pointer", [move, ...Array(count).fill(press).flat()]);
    },
  };

  readonly keyboard = {
    press: (key: string): Promise<void> => this.keyboard.type(KEYS[key] ?? key),
    type: (text: string): Promise<void> =>
      this.#act(
        "key",
        [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value }))),
      ),
  };

  constructor(
    private readonly session: Session,
    readonly handle: string,
  ) {}

  /** The driver reports no uncaught errors. */
  on(): void {}

  goto = (url: string): Promise<void> => this.#call("POST", "/url", { url });
  reload = (): Promise<void> => this.#call("POST", "/refresh", {});
  close = (): Promise<void> => this.#call("DELETE", "/window");
  bringToFront = (): Promise<void> => this.#call("POST", "/window", { handle: this.handle });

  /** The window is sized so that what is inside its frame has this size. */
  async setViewport({ width, height }: { width: number; height: number }): Promise<void> {
    const [moreWidth, moreHeight] = (await this.evaluate(() => [outerWidth - innerWidth, outerHeight - innerHeight])) as number[];
    await this.#call("POST", "/window/rect", { width: width + moreWidth, height: height + moreHeight });
  }

  async evaluate(run: InPage | string, ...args: unknown[]): Promise<unknown> {
    return typeof run === "string" ? this.#run("(code) => (0, eval)(code)", [run]) : this.#run(`${run}`, args);
  }

  async #run(run: string, args: unknown[]): Promise<unknown> {
    const script = `return Promise.resolve((${run})(...arguments)).then((value) => JSON.stringify({ value }))`;
    return JSON.parse(await this.#call("POST", "/execute/sync", { script, args })).value;
  }

  $eval(selector: string, run: InPage, ...args: unknown[]): Promise<unknown> {
    return this.#run(`(selector, ...args) => (${run})(document.querySelector(selector), ...args)`, [selector, ...args]);
  }

  async evaluateHandle(find: InPage, ...args: unknown[]): Promise<{ click(): Promise<void> }> {
    const box = await this.#run(`(...args) => (${find})(...args).getBoundingClientRect()`, args);
    const { x, y, width, height } = box as DOMRect;
    return { click: () => this.mouse.click(x + width / 2, y + height / 2) };
  }

  #act(type: string, actions: object[]): Promise<void> {
    return this.#call("POST", "/actions", { actions: [{ type, id: type, actions }] });
  }

  #call<Value>(method: string, path: string, body?: object): Promise<Value> {
    return this.session.callIn(this.handle, method, path, body);
  }
}

/** Each context is a browser of its own. It needs a display. */
async function newContext(driver: string): Promise<object> {
  const session = new Session(`${driver}/session`);
  const { sessionId } = await eventually(() => session.call<{ sessionId: string }>("POST", "", { capabilities: {} }));
  session.url += `/${sessionId}`;
  const first = await session.call<string>("GET", "/window");
  return {
    // A tab that the driver opens stays hidden.
    newPage: async () =>
      new Window(session, (await session.callIn<Window>(first, "POST", "/window/new", { type: "window" })).handle),
    close: () => session.call("DELETE", ""),
  };
}

export async function launchWebKit(): Promise<Browser> {
  const { url, close } = await listen(() => {});
  close();
  const driver = spawn("WebKitWebDriver", [`--port=${new URL(url).port}`], { stdio: "ignore" });
  return { createBrowserContext: () => newContext(url), close: async () => driver.kill() } as unknown as Browser;
}
