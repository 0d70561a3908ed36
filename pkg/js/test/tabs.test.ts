// Several tabs, hidden tabs, the back/forward cache and live counts.
import { expect } from "vitest";
import { test } from "./support/fixtures.js";
import { cut, gatewayError, READS, WRITES } from "./support/network.js";
import { buttonFor } from "./support/site.js";
import { becomes, eventually, type Tab } from "./support/tab.js";

const X = buttonFor("X");
const x = { type: "post", item: "X" };
const live = (item: string): string => `<like-button item="${item}" live></like-button>`;

const readsOf = (tab: Tab): Promise<string[]> => tab.page.evaluate(() => reads);
const isHidden = (tab: Tab): Promise<boolean> => tab.page.evaluate(() => document.hidden);

test("two tabs agree, on a waiting like and on a saved one", async ({ site, network }) => {
  const other = await site.visit(X);
  await other.shows({ count: "0" });
  const tab = await site.visit(X);
  await tab.shows({ count: "0" });
  const release = network.holdRequest(WRITES);
  await tab.click();
  await other.shows({ liked: true, waiting: true, count: "1" });
  release();
  await other.shows({ liked: true, waiting: false, count: "1" });

  await other.page.bringToFront();
  await other.click();
  await tab.shows({ liked: false, waiting: false, count: "0" });
});

test("a tab sends what a closed one left", async ({ site, stack, network }) => {
  const other = await site.visit(X);
  const tab = await site.visit(X);
  await tab.shows({ count: "0" });
  const mend = network.inject(WRITES, cut);
  await tab.click();
  await other.shows({ waiting: true });
  await tab.page.close();
  mend();
  await becomes(() => stack.held("ada", "X"), ["like"]);
});

test("a tab that is stuck in its turn holds up no other", async ({ site, stack }) => {
  const stuck = await site.visit("");
  await stuck.page.evaluate(
    () => new Promise((held) => navigator.locks.request("like-button", () => new Promise(() => held(true)))),
  );
  const tab = await site.visit(X);
  await tab.shows({ count: "0" });
  await tab.click();
  await becomes(() => stack.held("ada", "X"), ["like"]);
});

test("a click goes out when its tab is hidden", async ({ site, stack }) => {
  const tab = await site.visit(X, { frozen: true });
  await tab.shows({ count: "0" });
  await tab.click();
  await site.visit("");
  await becomes(() => isHidden(tab), true);
  await becomes(() => stack.held("ada", "X"), ["like"]);
});

test("a page from the back/forward cache catches up, and still works", async ({ site, stack }) => {
  const tab = await site.visit(X);
  await tab.shows({ count: "0" });
  await tab.page.evaluate(() => addEventListener("pageshow", (event) => document.body.append(`persisted: ${event.persisted}`)));
  await site.leave(tab);
  await stack.backend.as("ada").like(x);
  await tab.page.evaluate(() => history.back());
  await eventually(async () => expect(await tab.page.evaluate(() => document.body.textContent)).toContain("persisted: true"));
  await tab.shows({ liked: true, count: "1" });
  await tab.page.evaluate(() => part("button").click());
  await becomes(() => stack.held("ada", "X"), []);
});

test("live counts on screen share a read, which backs off", async ({ site, stack }) => {
  const tab = await site.visit(`${live("X")}${live("Y")}${buttonFor("still")}<p style="height:300vh"></p>${live("far")}`, {
    frozen: true,
  });
  await tab.shows({ count: "0" });
  await stack.backend.as("grace").like(x);
  await becomes(() => tab.tick(1000).then(async () => (await tab.look()).count), "1");
  expect(JSON.parse((await readsOf(tab))[1]).items).toEqual([x, { type: "post", item: "Y" }]);

  const before = (await readsOf(tab)).length;
  await tab.page.evaluate(async () => {
    for (let seconds = 0; seconds < 600; seconds += 5) {
      await timers?.tickAsync(5000);
      await answered;
    }
  });
  await tab.page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  const inTenMinutes = (await readsOf(tab)).length - before;
  expect(inTenMinutes).toBeGreaterThanOrEqual(10);
  expect(inTenMinutes).toBeLessThan(20);

  await stack.backend.as("grace").like({ type: "post", item: "far" });
  await becomes(() => tab.tick(1000).then(async () => (await tab.look(3)).count), "1");
});

/** Moves frozen timers a second at a time, letting each read finish, until the count is this. Returns the seconds. */
async function secondsUntil(tab: Tab, count: string): Promise<number> {
  let seconds = 0;
  for (; seconds < 100 && (await tab.look()).count !== count; seconds++) {
    await tab.tick(1000);
    await tab.page.evaluate(() => answered);
  }
  return seconds;
}

test("after a quiet while, a live button that finds one like soon finds the next", async ({ site, stack }) => {
  const tab = await site.visit(live("X"), { frozen: true });
  await tab.shows({ count: "0" });
  expect(await secondsUntil(tab, "never")).toBe(100);
  await stack.backend.as("grace").like(x);
  await secondsUntil(tab, "1");
  await stack.backend.as("linus").like(x);
  expect(await secondsUntil(tab, "2")).toBeLessThanOrEqual(6);
});

test("a live button obeys Retry-After", async ({ site, stack, network }) => {
  const tab = await site.visit(live("X"), { frozen: true });
  await tab.shows({ count: "0" });
  network.inject(READS, gatewayError(429, { "retry-after": "3600" }), 1);
  await stack.backend.as("grace").like(x);
  await becomes(() => tab.tick(1000).then(async () => (await readsOf(tab)).length), 2);
  await tab.page.evaluate(() => answered);
  expect(await secondsUntil(tab, "1")).toBe(100);
  expect(await readsOf(tab)).toHaveLength(2);
  await tab.page.evaluate(() => button().removeAttribute("live"));
  await tab.tick(3600_000);
  await tab.comesToShow({ count: "1" });
});

test("a hidden tab reads nothing, and catches up when it is shown", async ({ site, stack }) => {
  const tab = await site.visit(live("X"), { frozen: true });
  await tab.shows({ count: "0" });
  await becomes(() => tab.tick(1000).then(async () => (await readsOf(tab)).length > 1), true);
  await site.visit("");
  await becomes(() => isHidden(tab), true);
  await stack.backend.as("grace").like(x);
  const before = await readsOf(tab);
  await tab.tick(10 * 60_000);
  expect(await readsOf(tab)).toEqual(before);

  await tab.page.bringToFront();
  await tab.shows({ count: "1" });
});
