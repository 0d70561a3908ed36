import type { Browser } from "puppeteer-core";
import { test as base, expect } from "vitest";
import { launchBrowser } from "./browser.js";
import { Network } from "./network.js";
import { Site } from "./site.js";
import { Stack, type StackOptions } from "./stack.js";

interface Fixtures {
  browser: Browser;
  stackOptions: StackOptions;
  stack: Stack;
  network: Network;
  site: Site;
}

/** Gives each test its own stack, its own way there, and a site in a browser profile of its own. */
export const test = base.extend<Fixtures>({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const browser = await launchBrowser();
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],
  stackOptions: {},
  stack: async ({ stackOptions }, use) => {
    const stack = new Stack();
    await stack.start(stackOptions);
    await use(stack);
    await stack.stop();
  },
  network: async ({ stack }, use) => {
    const network = new Network(stack);
    await network.open();
    await use(network);
    network.close();
  },
  site: async ({ browser, stack, network }, use) => {
    const context = await browser.createBrowserContext();
    const site = new Site(context, stack, network);
    await site.open();
    await use(site);
    await context.close();
    site.close();
    expect(site.uncaught).toEqual([]);
  },
});

/** As test, on a stack that is started in another way. */
export const testWith = (stackOptions: StackOptions): typeof test => test.extend({ stackOptions }) as typeof test;

/** The demo's types, but with a fixed row of emoji, and with the default limit on visitors. */
export const testWithRow = testWith({
  types: {
    post: {},
    message: { reactions: ["👍", "🎉", "❤️", "👀"], several: true },
    answer: { reactions: { up: 1, down: -1 } },
    bookmark: { reactions: ["bookmark"], private: true },
    article: { reactions: ["like", "love", "haha", "wow"], visitors: true },
  },
});
