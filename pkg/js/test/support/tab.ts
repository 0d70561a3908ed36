import type { ElementHandle, Page } from "puppeteer-core";
import { expect, vi } from "vitest";
import type { Heard } from "./in-page.js";

/** What a person sees of one button. */
export interface Look {
  liked: boolean;
  waiting: boolean;
  /** The visible counts, with spaces between them. */
  count: string;
  /** The names of the visible controls that are pressed. */
  pressed: string[];
  message: string;
}

/** Repeats a check until it passes. The bound is only for a failure. */
export const eventually = <T>(check: () => T | Promise<T>): Promise<T> => vi.waitFor(check, { timeout: 60_000, interval: 40 });

export const becomes = (read: () => unknown, wanted: unknown): Promise<void> =>
  eventually(async () => expect(await read()).toEqual(wanted));

export class Tab {
  constructor(readonly page: Page) {}

  /** Moves frozen timers, and lets all that they start run. */
  async tick(ms: number): Promise<void> {
    await this.page.evaluate(async (ms) => void (await timers?.tickAsync(ms)), ms);
  }

  /** As shows, while frozen timers move on. */
  comesToShow(wanted: Partial<Look>, n = 0): Promise<void> {
    return eventually(async () => {
      await this.tick(500);
      expect(await this.look(n)).toMatchObject(wanted);
    });
  }

  /** Puts another token in the meta, and does not tell the button. */
  async setMeta(token: string): Promise<void> {
    await this.page.$eval("meta[name=likes-token]", (meta, token) => meta.setAttribute("content", token), token);
  }

  async look(n = 0): Promise<Look> {
    await this.tick(0);
    return this.page.evaluate((n) => {
      const visible = (selector: string): Element[] =>
        [...(button(n).shadowRoot?.querySelectorAll(selector) ?? [])].filter((node) => node.checkVisibility());
      return {
        liked: button(n).hasAttribute("liked"),
        waiting: button(n).hasAttribute("waiting"),
        count: visible("[part~=count]")
          .map((node) => node.textContent)
          .join(" "),
        pressed: visible("[aria-pressed=true]").map((node) => `${node.ariaLabel}`),
        message: part("message", n).textContent,
      };
    }, n);
  }

  shows(wanted: Partial<Look>, n = 0): Promise<void> {
    return eventually(async () => expect(await this.look(n)).toMatchObject(wanted));
  }

  /** Clicks a part, or the control with this name, with the mouse, once it is there. */
  async click(name = "button", n = 0): Promise<void> {
    const isThere = (): Promise<boolean> => this.page.evaluate((name, n) => !!part(name, n)?.checkVisibility(), name, n);
    await becomes(() => this.tick(0).then(isThere), true);
    const control = await this.page.evaluateHandle((name, n) => part(name, n), name, n);
    await (control as ElementHandle).click();
  }

  /** Puts text in the field that has the focus, all at once. */
  async paste(text: string): Promise<void> {
    await this.page.evaluate((text) => document.execCommand("insertText", false, text), text);
  }

  heard(): Promise<Heard[]> {
    return this.page.evaluate(() => heard.map((event) => ({ ...event, error: event.error && `${event.error}` })));
  }

  /** What the page keeps in local storage. */
  stored(): Promise<string[]> {
    return this.page.evaluate(() => Object.entries(localStorage).map((entry) => entry.join(" ")));
  }
}
