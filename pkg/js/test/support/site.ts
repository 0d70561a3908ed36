import type { BrowserContext, Page } from "puppeteer-core";
import { expect } from "vitest";
import { bundle } from "../../scripts/bundler.js";
import { engine } from "./browser.js";
import type { PageOptions } from "./in-page.js";
import { listen } from "./listen.js";
import type { Network } from "./network.js";
import type { Stack } from "./stack.js";
import { eventually, Tab } from "./tab.js";

const inPage = await bundle("test/support/in-page.ts", { format: "iife", external: ["timers", "timers/promises", "util"] });

export interface Visit extends PageOptions {
  /** Whose token is in the meta. It defaults to ada's, and "" leaves the meta out. */
  user?: string;
  /** The meta's token, in place of the user's. */
  token?: string;
  /** A sandboxed page is refused storage and locks. */
  sandboxed?: boolean;
}

export const buttonFor = (item: string, type = "post"): string => `<like-button type="${type}" item="${item}"></like-button>`;

export const buttonsFor = (count: number): string => Array.from({ length: count }, (_, i) => buttonFor(`P${i}`)).join("");

/** A site that uses the button, on another origin than the stack. */
export class Site {
  url = "";
  close = (): void => {};
  /** What any of its pages threw and did not catch. */
  readonly uncaught: unknown[] = [];
  readonly #pages = new Map([["/elsewhere", "<!doctype html><title>Elsewhere</title>"]]);

  constructor(
    private readonly context: BrowserContext,
    private readonly stack: Stack,
    private readonly network: Network,
  ) {}

  async open(): Promise<void> {
    const listener = await listen(({ url = "" }, response) => {
      if (url.includes("sandboxed")) response.setHeader("content-security-policy", "sandbox allow-scripts");
      response.setHeader("content-type", url.endsWith(".js") ? "text/javascript" : "text/html; charset=utf-8");
      response.end(this.#pages.get(url));
    });
    Object.assign(this, listener);
  }

  /** Serves a file, and returns its address. */
  serve(path: string, text: string): string {
    this.#pages.set(path, text);
    return this.url + path;
  }

  /** Serves a page with the button's script, and returns its address. */
  async publish(body: string, { user = "ada", token, sandboxed, ...options }: Visit = {}): Promise<string> {
    const meta = user && `<meta name="likes-token" content="${token ?? (await this.stack.token(user))}">`;
    return this.serve(
      `/${this.#pages.size}${sandboxed ? "-sandboxed" : ""}`,
      `<!doctype html><html lang="en"><title>A site</title>${meta}
      <script>const pageOptions = ${JSON.stringify(options)}</script><script src="${this.serve("/in-page.js", inPage)}"></script>
      <script type="module" src="${this.network.url}/v1/like-button.js"></script><main>${body}</main>`,
    );
  }

  async newPage(): Promise<Page> {
    const page = await this.context.newPage();
    // Firefox reports a request that was cut in the same way.
    page.on("pageerror", (error) => `${error}`.includes("CORS request did not succeed") || this.uncaught.push(error));
    return page;
  }

  /** Opens a page in a new tab. */
  async visit(body: string, visit?: Visit): Promise<Tab> {
    const tab = new Tab(await this.newPage());
    await this.follow(tab, body, visit);
    return tab;
  }

  /** Opens a window of its own beside a tab, which stays in view. */
  async openWindow(beside: Tab): Promise<Tab> {
    // There every page is in a window of its own.
    if (engine === "webkit") return this.visit("", { user: "" });
    const before = await this.context.pages();
    await beside.page.evaluate((address) => void open(address, "_blank", "popup,width=300,height=300"), `${this.url}/elsewhere`);
    return eventually(async () => {
      const page = (await this.context.pages()).find((page) => !before.includes(page));
      expect(await page?.title()).toBe("Elsewhere");
      return new Tab(page as Page);
    });
  }

  /** Goes on to another of the site's pages. */
  async follow(tab: Tab, body: string, visit?: Visit): Promise<void> {
    await tab.page.goto(await this.publish(body, visit));
  }

  /** Goes on to a page without the button. */
  async leave(tab: Tab): Promise<void> {
    await tab.page.goto(`${this.url}/elsewhere`);
  }
}
