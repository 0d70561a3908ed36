// A click belongs to whoever made it.
import { expect } from "vitest";
import { test } from "./support/fixtures.js";
import { cut, gatewayError, type Network, WRITES } from "./support/network.js";
import { buttonFor } from "./support/site.js";
import type { Stack } from "./support/stack.js";
import { becomes } from "./support/tab.js";

const X = buttonFor("X");
const ARTICLE = buttonFor("A", "article");
const CLAIMS = /^POST \/v1\/claims/;

test("of two clicks around the page's first token, the later stands", async ({ site, stack }) => {
  const tab = await site.visit(X, { user: "", frozen: true });
  await tab.shows({ count: "0" });
  await tab.page.evaluate(
    (token) => configure({ token: () => new Promise((give) => setTimeout(give, 300, token)) }),
    await stack.token("ada"),
  );
  for (const pauseMs of [100, 250]) {
    await tab.tick(pauseMs);
    await tab.click();
  }
  await becomes(() => tab.tick(100).then(() => tab.heard()), [expect.objectContaining({ name: "like-change", reaction: null })]);
});

test("a token that never comes leaves its click waiting, and counts still show", async ({ site }) => {
  const tab = await site.visit(X, { user: "", frozen: true });
  await tab.page.evaluate(() => configure({ token: () => new Promise(() => {}) }));
  await tab.click();
  await tab.shows({ liked: true, waiting: true });
  await tab.comesToShow({ count: "1" });
  // WebKit's driver ends a script after 30 seconds of the page's own timers.
  await tab.tick(15_000);
  await tab.tick(15_000);
  await tab.shows({ liked: true, waiting: true, message: "Still saving…" });
  expect(await tab.heard()).toMatchObject([{ name: "like-error", item: "X", status: 0, waiting: true }]);
});

test("a new token in the meta is a new user, who does not get the click that revealed them", async ({ site, stack }) => {
  await stack.backend.as("ada").like({ type: "post", item: "X" });
  const tab = await site.visit(X);
  await tab.shows({ liked: true, count: "1" });
  await tab.page.evaluate(
    (token) => {
      document.querySelector("meta")?.setAttribute("content", token);
      part("button").click();
    },
    await stack.token("grace"),
  );
  await tab.shows({ liked: false, waiting: false, count: "1", message: "Not saved. Try again." });
  await tab.click();
  await tab.shows({ liked: true, waiting: false, count: "2" });
  expect([await stack.held("ada", "X"), await stack.held("grace", "X")]).toEqual([["like"], ["like"]]);

  await tab.page.evaluate(() => {
    document.querySelector("meta")?.remove();
    configure({});
  });
  await tab.shows({ liked: false, count: "2" });
});

test("a click just before a change of user is the earlier user's", async ({ site, stack }) => {
  const tab = await site.visit(X);
  await tab.shows({ count: "0" });
  await tab.page.evaluate(
    (token) => {
      part("button").click();
      configure({ token });
    },
    await stack.token("grace"),
  );
  await tab.shows({ liked: false, count: "1" });
  expect([await stack.held("ada", "X"), await stack.held("grace", "X")]).toEqual([["like"], []]);
});

test("a kept click holds no token, and waits for its own user", async ({ site, stack, network }) => {
  const tab = await site.visit(X);
  await tab.shows({ count: "0" });
  const writesOfX = /^PUT .*item=X/;
  network.inject(writesOfX, cut);
  const token = await tab.page.$eval("meta", (meta) => meta.content);
  await tab.click();
  await tab.shows({ message: "Still saving…" });
  const kept = (await tab.stored()).join();
  expect(kept).toContain('"X"');
  for (const piece of token.split(".")) expect(kept).not.toContain(piece);
  await tab.page.close();

  const next = await site.visit(X + buttonFor("Y"), { user: "grace" });
  await next.shows({ liked: false, count: "0" });
  await next.click("button", 1);
  await next.shows({ liked: true, waiting: false }, 1);
  expect(new Set(network.seen(writesOfX).map(({ authorization }) => authorization))).toEqual(new Set([`Bearer ${token}`]));

  network.mend();
  await site.follow(next, X);
  await becomes(() => stack.held("ada", "X"), ["like"]);
});

test("a token that expired while a click waited does not end the click", async ({ site, stack, network }) => {
  const tab = await site.visit(X, { clockErrorMs: -60_000 });
  await tab.shows({ count: "0" });
  network.inject(WRITES, cut);
  const token = await stack.token("ada");
  await tab.click();
  await tab.shows({ message: "Still saving…" });
  await tab.page.close();

  const next = await site.visit(X, { frozen: true, user: "" });
  await next.page.evaluate((token) => configure({ token }), `${token.slice(0, -8)}AAAAAAAA`);
  network.mend();
  await next.shows({ liked: true, waiting: true, message: "Sign in first." });
  await next.page.evaluate((token) => configure({ token }), token);
  await next.shows({ liked: true, waiting: false, count: "1", message: "" });
});

test("a visitor leaves nothing before a click, and their likes are claimed at sign-in", async ({ site, stack }) => {
  const tab = await site.visit(ARTICLE + X, { user: "" });
  await tab.shows({ count: "0" });
  await tab.click("button", 1);
  await tab.shows({ liked: false, message: "Sign in first." }, 1);
  expect(await tab.stored()).toEqual([]);
  expect(await tab.page.evaluate(() => [document.cookie, sessionStorage.length])).toEqual(["", 0]);

  await tab.click();
  await tab.shows({ liked: true, waiting: false, count: "1" });
  await site.follow(tab, ARTICLE, { user: "" });
  await tab.shows({ liked: true, count: "1" });

  await site.follow(tab, ARTICLE);
  await becomes(() => stack.held("ada", "A", "article"), ["like"]);
  await tab.shows({ liked: true, count: "1" });
  await becomes(async () => /claim .* \d{13}$/.test((await tab.stored()).join()), true);
  await site.follow(tab, ARTICLE, { clockErrorMs: 3 * 60_000 });
  await tab.shows({ liked: true, count: "1" });
  expect(await tab.stored()).toEqual([]);
});

/** The service takes a claim, and carries it out when the returned function is called. */
function delayClaims(network: Network, stack: Stack): () => Promise<void> {
  network.inject(CLAIMS, async () => ({ status: 202, headers: { "access-control-allow-origin": "*" }, body: '{"job":"1"}' }));
  return async () => {
    const { visitor } = JSON.parse(network.seen(CLAIMS)[0].body);
    await stack.backend.admin.wait(await stack.backend.as("ada").claim(visitor));
  };
}

test("a visitor's like stays on show while its claim is under way, on the next page too", async ({ site, stack, network }) => {
  const finishClaim = delayClaims(network, stack);
  const tab = await site.visit(ARTICLE, { user: "" });
  await tab.click();
  await tab.shows({ liked: true, waiting: false });
  await stack.backend.as("grace").like({ type: "article", item: "A" });
  await tab.page.evaluate(
    (token) => {
      new MutationObserver(() => document.body.append("It changed.")).observe(button(), { attributeFilter: ["liked"] });
      configure({ token });
    },
    await stack.token("ada"),
  );
  await tab.shows({ liked: true, count: "2" });
  await becomes(() => network.seen(CLAIMS).length, 1);
  expect(await tab.page.evaluate(() => document.body.textContent)).not.toContain("It changed.");

  await site.follow(tab, ARTICLE);
  await tab.shows({ liked: true, count: "2" });
  await tab.click();
  await tab.shows({ liked: false, waiting: false });
  await finishClaim();
  await tab.shows({ liked: false, count: "1" });
  expect(await stack.held("ada", "A", "article")).toEqual([]);
});

test("a claim is tried again after 401, 429 and 503, and ends when it is refused", async ({ site, stack, network }) => {
  const tab = await site.visit(ARTICLE, { user: "" });
  await tab.click();
  await tab.shows({ liked: true, waiting: false });
  await stack.backend.admin.wait(await stack.backend.admin.block("ada", "spam"));
  for (const status of [401, 429, 503]) network.inject(CLAIMS, gatewayError(status), 1);
  await site.follow(tab, ARTICLE, { frozen: true });
  await becomes(() => tab.tick(500).then(() => network.statuses(CLAIMS)[3]), 403);
  await tab.comesToShow({ liked: false, count: "1" });
  expect(await tab.stored()).toEqual([]);
  expect(network.seen(CLAIMS)).toHaveLength(4);
});

test("a tab from before the sign-in does not say that the claimed like is gone", async ({ site, stack }) => {
  const before = await site.visit(ARTICLE, { user: "" });
  await before.click();
  await before.shows({ liked: true, waiting: false });
  await site.visit(ARTICLE);
  await becomes(() => stack.held("ada", "A", "article"), ["like"]);

  await before.page.bringToFront();
  await before.shows({ liked: false, count: "1" });
  await before.click();
  await becomes(async () => (await before.heard()).map(({ reaction }) => reaction), ["like", "like"]);
});

test("a visitor's click that still waits at sign-in is claimed too", async ({ site, stack, network }) => {
  const tab = await site.visit(ARTICLE, { user: "" });
  await tab.shows({ count: "0" });
  const mend = network.inject(WRITES, cut);
  await tab.click();
  await tab.shows({ message: "Still saving…" });
  await site.follow(tab, ARTICLE);
  mend();
  await becomes(() => stack.held("ada", "A", "article"), ["like"]);
  await tab.shows({ liked: true, count: "1" });
});

test("a user's unlike does not go out as a visitor's when the token function fails", async ({ site, stack, network }) => {
  await stack.backend.as("ada").like({ type: "article", item: "A" });
  const tab = await site.visit(ARTICLE, { user: "" });
  await tab.page.evaluate(
    (token) => configure({ token: () => (document.title === "failing" ? Promise.reject() : Promise.resolve(token)) }),
    await stack.token("ada"),
  );
  await tab.shows({ liked: true });
  await tab.page.evaluate(() => {
    document.title = "failing";
    part("button").click();
  });
  await becomes(() => tab.heard(), [expect.objectContaining({ name: "like-error", status: 0, waiting: true })]);
  expect(network.seen(WRITES)).toEqual([]);
  await tab.page.evaluate(() => {
    document.title = "";
  });
  await becomes(() => stack.held("ada", "A", "article"), []);
});

test("a hidden tab of a user who has signed out does not claim the next visitor's like", async ({ site, network }) => {
  const left = await site.visit(ARTICLE, { frozen: true });
  await left.shows({ count: "0" });
  const tab = await site.visit(ARTICLE, { user: "" });
  await tab.click();
  await tab.shows({ liked: true, waiting: false });
  await left.comesToShow({ count: "1" });
  await left.tick(10_000);
  await tab.page.reload();
  await tab.shows({ liked: true });
  expect(network.seen(CLAIMS)).toEqual([]);
});
