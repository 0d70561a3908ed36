import type { ElementHandle, KeyInput, Page } from "puppeteer-core";
import { expect } from "vitest";
import type { Ref } from "../../src/client/index.js";
import { test as base } from "./fixtures.js";
import type { Stack } from "./stack.js";
import { becomes, eventually } from "./tab.js";

const CONTROLS = "a, button, input, select";
/** More than any screen has controls. */
const MOST_TABS = 150;

export const MODERATOR = { moderator: "1" };
export const ADMIN = { admin: "1" };

export async function plantRing({ url }: Stack): Promise<Ref> {
  const response = await fetch(`${url}/dev/ring`, { method: "POST" });
  expect(response.status).toBe(200);
  const { type, item } = await response.json();
  return { type, item };
}

export const stored = ({ backend }: Stack): Promise<void> => becomes(async () => (await backend.admin.status()).queued, 0);

export const routeTo = (screen: string, fields: Record<string, string>): string => `/${screen}?${new URLSearchParams(fields)}`;

/** The console in a tab, as a moderator sees and works it. */
export class Desk {
  constructor(
    readonly page: Page,
    /** The console's address, without a fragment. */
    readonly url: string,
    private readonly stack: Stack,
  ) {}

  /** Follows a link that is signed in, and returns its token. */
  async signIn(route = "/", grants: Record<string, string> = MODERATOR): Promise<string> {
    const token = await this.stack.token("mo", grants);
    await this.page.goto(`${this.url}#${new URLSearchParams({ token, next: route })}`);
    return token;
  }

  async go(route: string): Promise<void> {
    await this.page.evaluate(async (route) => {
      if (location.hash === `#${route}`) return;
      location.hash = route;
      await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    }, route);
    await this.loaded();
  }

  loaded(): Promise<void> {
    return becomes(
      () => this.page.evaluate(() => !!document.querySelector("h1") && !document.querySelector("[aria-busy=true]")),
      true,
    );
  }

  /** What can be read, with single spaces. */
  text(selector = "body"): Promise<string> {
    return this.page.$$eval(selector, (nodes) =>
      // biome-ignore lint/performance/useDomNodeTextContent: it is the rendered text that a person reads.
      nodes.map((node) => (node as HTMLElement).innerText.replace(/\s+/g, " ").trim()).join(" | "),
    );
  }

  says(selector: string, wanted: string | RegExp): Promise<void> {
    return eventually(async () => expect(await this.text(selector)).toMatch(wanted));
  }

  /** Waits for a control whose label starts so. While a dialog is open, only its controls count. */
  async control(label: string): Promise<ElementHandle<HTMLElement>> {
    const find = (selector: string, label: string): Element | undefined =>
      [...(document.querySelector("dialog") ?? document).querySelectorAll<HTMLInputElement>(selector)].find(
        (node) =>
          node.ariaDisabled !== "true" && (node.ariaLabel ?? (node.labels?.[0] ?? node).textContent).trim().startsWith(label),
      );
    const found = await this.page
      .waitForFunction(find, { timeout: 60_000, polling: 40 }, CONTROLS, label)
      .catch(async (cause) => {
        throw new Error(`there is no "${label}" in: ${await this.text()}`, { cause });
      });
    return found as ElementHandle<HTMLElement>;
  }

  async click(label: string): Promise<void> {
    const control = await this.control(label);
    await this.loaded();
    await control.evaluate((node) => node.scrollIntoView({ block: "center" }));
    await control.click();
  }

  async fill(label: string, text: string): Promise<void> {
    await (await this.control(label)).evaluate((node) => (node as HTMLInputElement).select());
    await (await this.control(label)).focus();
    await this.page.keyboard.sendCharacter(text);
  }

  async choose(label: string, value: string): Promise<void> {
    await (await this.control(label)).select(value);
  }

  /** Answers the open dialog, and waits for the action's end. */
  async confirm(label: string, reason: string, outcome: string): Promise<void> {
    if (reason) await this.fill("Reason", reason);
    await this.click(label);
    await this.says(".notice.done", outcome);
    await this.loaded();
  }

  /** Reaches a control with Tab alone, and presses keys on it. */
  async tabTo(label: string, ...keys: KeyInput[]): Promise<void> {
    const control = await this.control(label);
    await this.loaded();
    const isAhead = await control.evaluate(
      (node) => !(node.compareDocumentPosition(document.activeElement as Node) & Node.DOCUMENT_POSITION_FOLLOWING),
    );
    if (!isAhead) await this.page.keyboard.down("Shift");
    for (let tabs = 0; !(await control.evaluate((node) => node === document.activeElement)); tabs++) {
      expect(tabs, `the tabs to "${label}"`).toBeLessThan(MOST_TABS);
      await this.page.keyboard.press("Tab");
    }
    if (!isAhead) await this.page.keyboard.up("Shift");
    for (const key of keys) await this.page.keyboard.press(key);
  }
}

/** Every test of the console also checks that it kept to its policy, to its origin, and the token out of every address. */
export const test = base.extend<{ desk: Desk }>({
  desk: async ({ site, stack, network }, use) => {
    const page = await site.newPage();
    const violations: string[] = [];
    const requested: string[] = [];
    await page.setViewport({ width: 1200, height: 900 });
    await page.exposeFunction("reportViolation", (violation: string) => violations.push(violation));
    await page.evaluateOnNewDocument(
      `addEventListener("securitypolicyviolation", (event) => reportViolation(event.violatedDirective + " " + event.sample))`,
    );
    page.on("request", (request) => requested.push(request.url().split("#")[0]));
    await use(new Desk(page, `${network.url}/console`, stack));
    expect(violations).toEqual([]);
    expect(requested.filter((url) => !url.startsWith("data:") && new URL(url).origin !== network.url)).toEqual([]);
    expect(network.seen(/eyJhbGci/)).toEqual([]);
    expect(await page.evaluate(() => [localStorage.length, document.cookie])).toEqual([0, ""]);
  },
});
