// No click is lost, and the last one stands.
import { expect } from "vitest";
import { test, testWith } from "./support/fixtures.js";
import { cut, gatewayError, READS, WRITES } from "./support/network.js";
import { buttonFor, buttonsFor } from "./support/site.js";
import { becomes, eventually, type Tab } from "./support/tab.js";

const X = buttonFor("X");
const MINUTE = 60_000;
const withDefaultLimits = testWith({ flags: [] });

const clickAll = (tab: Tab): Promise<void> =>
  tab.page.evaluate(() => {
    for (const n of document.querySelectorAll("like-button").keys()) part("button", n).click();
  });

test("fast clicks show at once, on twins too, and make one request", async ({ site, stack, network }) => {
  await stack.backend.as("grace").like({ type: "post", item: "X" });
  const tab = await site.visit(X + X + buttonFor("Y", "video") + buttonFor(""), { frozen: true });
  await tab.shows({ count: "1" });
  expect(network.seen(READS)).toHaveLength(1);

  for (let i = 0; i < 5; i++) {
    await tab.click();
    await tab.tick(400);
  }
  expect(await tab.look(1)).toMatchObject({ liked: true, waiting: true, count: "2" });
  await tab.tick(100);
  await tab.shows({ liked: true, waiting: false, count: "2" });
  expect(network.seen(WRITES)).toHaveLength(1);
  expect(await tab.heard()).toEqual([{ name: "like-change", type: "post", item: "X", reaction: "like", held: ["like"] }]);
  expect(await tab.stored()).toEqual([]);
});

withDefaultLimits("15 quick likes are all stored by the site's next page", async ({ site, stack, network }) => {
  const tab = await site.visit(buttonsFor(15));
  await tab.shows({ count: "0" }, 14);
  // The last waits until the page has gone, however slow this machine is.
  const mend = network.inject(/^PUT .*item=P9&/, cut);
  await clickAll(tab);
  await tab.shows({ liked: true, waiting: false }, 0);
  await tab.shows({ liked: true, waiting: true }, 9);
  const opacities = await tab.page.evaluate(() => [0, 9].map((n) => getComputedStyle(part("icon", n)).opacity));
  expect(Number(opacities[1])).toBeLessThan(Number(opacities[0]));

  await site.leave(tab);
  mend();
  await site.follow(tab, "No buttons here.");
  await becomes(() => stack.likesOf("ada"), 15);
  await becomes(async () => (await tab.stored()).filter((entry) => entry.includes("click")), []);
});

test("a click goes out as the page is left", async ({ site, stack }) => {
  const tab = await site.visit(X, { frozen: true });
  await tab.shows({ count: "0" });
  await tab.click();
  await site.leave(tab);
  await becomes(() => stack.held("ada", "X"), ["like"]);
});

for (const [clock, clockErrorMs] of Object.entries({ right: 0, fast: 10 * MINUTE, slow: -10 * MINUTE })) {
  test(`a slow like does not overtake its unlike, by a clock that is ${clock}`, async ({ site, stack, network }) => {
    const tab = await site.visit(X, { clockErrorMs });
    await tab.shows({ count: "0" });
    const release = network.holdRequest(/^PUT/);
    await tab.click();
    await becomes(() => network.seen(/^PUT/).length, 1);
    await tab.click();
    await site.leave(tab);
    await becomes(() => network.statuses(/^DELETE/), [200]);
    release();
    await becomes(() => network.statuses(/^PUT/), [200]);
    expect(await stack.held("ada", "X")).toEqual([]);
  });

  test(`a click before any read is dated rightly, by a clock that is ${clock}`, async ({ site, stack, network }) => {
    await stack.backend.as("ada").unlike({ type: "post", item: "X" }, { at: new Date(Date.now() - MINUTE) });
    network.inject(READS, cut);
    const tab = await site.visit(X + buttonFor("Y", "answer"), { clockErrorMs });
    await becomes(() => tab.page.evaluate(() => !!part("up", 1)), true);
    await tab.click();
    await tab.shows({ liked: true, waiting: false, count: "1" });
    await stack.backend.as("ada").unlike({ type: "post", item: "X" });
    expect(await stack.held("ada", "X")).toEqual([]);
  });
}

test("a kept like loses to a later unlike from another device", async ({ site, stack, network }) => {
  const tab = await site.visit(X);
  await tab.shows({ count: "0" });
  const mend = network.inject(WRITES, cut);
  await tab.click();
  await tab.shows({ waiting: true, message: "Still saving…" });
  await stack.backend.as("ada").unlike({ type: "post", item: "X" });
  mend();
  await tab.shows({ liked: false, waiting: false, count: "0", message: "" });
});

test("it loses too if a fast clock dated it, and the next page has had no answer yet", async ({ site, stack, network }) => {
  // So little ahead that the service takes the time, as it does any once that much has passed.
  const fast = { clockErrorMs: 4500 };
  const tab = await site.visit(X, fast);
  await tab.shows({ count: "0" });
  const mend = network.inject(WRITES, cut);
  await tab.click();
  await tab.shows({ waiting: true, message: "Still saving…" });
  await stack.backend.as("ada").unlike({ type: "post", item: "X" });
  await tab.page.close();
  mend();
  const next = await site.visit("", fast);
  await becomes(async () => (await next.heard()).length, 1);
  expect(await stack.held("ada", "X")).toEqual([]);
});

test("a CDN's refusal shows on the element that replaced the clicked one", async ({ site, network }) => {
  const tab = await site.visit(X);
  await tab.shows({ count: "0" });
  network.inject(WRITES, gatewayError(403));
  await tab.page.evaluate(() => {
    part("button").click();
    button().replaceWith(button().cloneNode());
  });
  await tab.shows({ liked: false, message: "Not saved. Try again." });
  expect(await tab.heard()).toMatchObject([{ name: "like-error", item: "X", status: 403 }]);
});

test("an answer that takes over 15 seconds is not called a failure", async ({ site, stack, network }) => {
  const tab = await site.visit(X, { frozen: true });
  await tab.shows({ count: "0" });
  network.holdAnswer(WRITES);
  const release = network.holdRequest(WRITES);
  await tab.click();
  await tab.tick(500);
  await becomes(() => stack.held("ada", "X"), ["like"]);
  await tab.tick(15_000);
  await tab.shows({ liked: true, waiting: true, message: "Still saving…" });
  await tab.tick(1000);
  release();
  await tab.shows({ liked: true, waiting: false, count: "1", message: "" });
  expect(await tab.heard()).toMatchObject([{ name: "like-error", status: 0, waiting: true }, { name: "like-change" }]);
});

test("a twin's success ends the other button's failure", async ({ site, network }) => {
  const tab = await site.visit(X + X);
  await tab.shows({ count: "0" });
  network.inject(WRITES, gatewayError(409), 1);
  await tab.click();
  await tab.shows({ liked: false, count: "0", message: "Not saved. Try again." });
  await tab.click("button", 1);
  await tab.shows({ liked: true, waiting: false, message: "" });
});

test("a click that always fails holds up no other", async ({ site, stack, network }) => {
  const tab = await site.visit(buttonsFor(2));
  await tab.shows({ count: "0" });
  network.inject(/^PUT .*item=P0/, gatewayError(500));
  await clickAll(tab);
  await becomes(() => stack.held("ada", "P1"), ["like"]);
  await tab.shows({ liked: true, waiting: true, message: "Still saving…" });
});

test("Retry-After binds the next page too", async ({ site, stack, network }) => {
  const tab = await site.visit(X);
  await tab.shows({ count: "0" });
  network.inject(WRITES, gatewayError(429, { "retry-after": "2" }), 1);
  await tab.click();
  await eventually(async () => expect((await tab.stored()).join()).toContain("not-before"));
  await site.follow(tab, X);
  await becomes(() => stack.held("ada", "X"), ["like"]);
  const [refused, repeated] = network.seen(WRITES);
  expect(repeated.arrivedAt - refused.arrivedAt).toBeGreaterThanOrEqual(2000);
});

test("with storage refused, a click is still retried, and sent at leaving", async ({ site, stack, network }) => {
  const tab = await site.visit(buttonsFor(2), { sandboxed: true });
  await expect(tab.stored()).rejects.toThrow();
  await tab.shows({ count: "0" });
  network.inject(WRITES, cut, 1);
  await tab.click();
  await tab.shows({ liked: true, waiting: false });
  await tab.click("button", 1);
  await site.leave(tab);
  await becomes(() => stack.likesOf("ada"), 2);
});

test("what is kept and is no click, or is over a week old, is dropped", async ({ site, network }) => {
  const tab = await site.visit(X, { frozen: true });
  await tab.shows({ count: "0" });
  const mend = network.inject(WRITES, cut);
  await tab.click();
  await tab.page.evaluate(() => localStorage.setItem(`${localStorage.key(0)}?`, "{"));
  await site.leave(tab);
  await becomes(() => network.seen(WRITES).length > 0, true);
  await site.follow(tab, X, { clockErrorMs: 8 * 24 * 60 * MINUTE });
  mend();
  await tab.shows({ liked: false, count: "0" });
  expect(await tab.stored()).toEqual([]);
});

// With the rate limit off, nothing but the button's own pace stands between a backlog and the rules.
const withBotRules = testWith({
  flags: [],
  variables: { LIKES_USER_WRITES_PER_MINUTE: "0", LIKES_RHYTHM_GAPS: "8", LIKES_RHYTHM_PERCENT: "15" },
});

withBotRules("a backlog over an even, slow line does not trip the bot rules", async ({ site, stack, network }) => {
  const tab = await site.visit(buttonsFor(12));
  await tab.shows({ count: "0" }, 11);
  network.inject(WRITES, async (pass) => (await Promise.all([pass(), new Promise((done) => setTimeout(done, 400))]))[0]);
  await clickAll(tab);
  await becomes(async () => (await tab.heard()).length, 12);
  await becomes(async () => (await stack.backend.admin.status()).queued, 0);
  expect(await stack.backend.admin.allBlocks().next()).toMatchObject({ done: true });
  expect(await stack.likesOf("ada")).toBe(12);
});

test("no more than 100 clicks wait", async ({ site }) => {
  const tab = await site.visit(buttonsFor(101), { frozen: true });
  await tab.shows({ count: "0" }, 100);
  await tab.page.evaluate(() => {
    for (let n = 0; n < 100; n++) part("button", n).click();
  });
  await tab.click("button", 100);
  await tab.shows({ liked: false, message: "Too many likes for now." }, 100);
  expect(await tab.stored()).toHaveLength(100);
});

test("while the service is down as the page loads, there is a heart, and its click is stored later", async ({
  site,
  stack,
  network,
}) => {
  const mend = network.inject(/^\w+ \/v1\/(config|counts|likes)/, cut);
  const tab = await site.visit(buttonFor("Q", "answer"), { frozen: true });
  await tab.click();
  await tab.comesToShow({ liked: true, message: "Still saving…" });
  mend();
  await tab.comesToShow({ pressed: ["Vote up"], count: "1", waiting: false });
  expect(await stack.held("ada", "Q", "answer")).toEqual(["up"]);
});

test("a click that hangs says so after 3 seconds", async ({ site, network }) => {
  const tab = await site.visit(X, { frozen: true });
  await tab.shows({ count: "0" });
  const release = network.holdRequest(WRITES);
  await tab.click();
  await tab.tick(3000);
  expect(await tab.look()).toMatchObject({ liked: true, message: "Still saving…" });
  release();
  await tab.shows({ liked: true, waiting: false, message: "" });
});

test("in a card that is a link, the button likes and opens its menu, and the link is not followed", async ({ site }) => {
  const tab = await site.visit(`<a href="#followed">A card ${buttonFor("M", "message")}${X}</a>`);
  await tab.click("button", 1);
  await tab.shows({ liked: true, waiting: false }, 1);
  await tab.click("more");
  await becomes(() => tab.page.evaluate(() => part("reactions").checkVisibility()), true);
  expect(await tab.page.evaluate(() => location.hash)).toBe("");
});
