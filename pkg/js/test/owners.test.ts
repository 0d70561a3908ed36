// Whose a click is, on a site with a cookie session and a token function that takes a second.
import { expect } from "vitest";
import { test } from "./support/fixtures.js";
import { WRITES } from "./support/network.js";
import { buttonFor, type Site } from "./support/site.js";
import type { Stack } from "./support/stack.js";
import { becomes, Tab } from "./support/tab.js";

const UNDONE = { liked: false, waiting: false, message: "Not saved. Try again." };

/** Alice holds the second item, so that it shows when her token has come. */
const PAGE = `${buttonFor("X")}${buttonFor("Y")}
  <script type="module">
    const fromCookie = () => document.cookie.replace("session=", "");
    const token = () => new Promise((give, fail) => setTimeout(() => (document.title === "failing" ? fail() : give(fromCookie())), 1000));
    configure({ token });
    addEventListener("focus", () => setTimeout(() => configure({}), 300));
  </script>`;

async function signIn(tab: Tab, stack: Stack, user: string): Promise<void> {
  await tab.page.evaluate((token) => Reflect.set(document, "cookie", `session=${token}`), await stack.token(user));
}

async function tabOfAlice(site: Site, stack: Stack): Promise<Tab> {
  await stack.backend.as("alice").like({ type: "post", item: "Y" });
  const tab = new Tab(await site.newPage());
  await site.leave(tab);
  await signIn(tab, stack, "alice");
  return tab;
}

async function visitAsAlice(site: Site, stack: Stack): Promise<Tab> {
  const tab = await tabOfAlice(site, stack);
  await site.follow(tab, PAGE, { user: "", frozen: true });
  await tab.comesToShow({ liked: true }, 1);
  return tab;
}

test("with two windows in view, a click in Alice's is nobody's once Bob has signed in in the other", async ({
  site,
  stack,
  network,
}) => {
  const first = await visitAsAlice(site, stack);
  const second = await site.openWindow(first);
  await signIn(second, stack, "bob");
  for (const { page } of [first, second]) expect(await page.evaluate(() => document.visibilityState)).toBe("visible");
  await first.click();
  await first.tick(300);
  await first.page.evaluate(() => configure({}));
  await first.comesToShow({ liked: false, count: "1" }, 1);
  expect(await first.look()).toMatchObject(UNDONE);
  expect(network.seen(WRITES)).toEqual([]);

  await first.click();
  await first.comesToShow({ liked: true, waiting: false });
  expect([await stack.held("alice", "X"), await stack.held("bob", "X")]).toEqual([[], ["like"]]);
});

test("Alice's click, made while the token function failed, is not Bob's when he looks at her tab", async ({
  site,
  stack,
  network,
}) => {
  const tab = await visitAsAlice(site, stack);
  await tab.page.evaluate(() => Reflect.set(document, "title", "failing"));
  await tab.click();
  await tab.comesToShow({ liked: true, message: "Still saving…" });
  await signIn(await site.visit("", { user: "" }), stack, "bob");
  await tab.page.evaluate(() => Reflect.set(document, "title", ""));
  await tab.page.bringToFront();
  await tab.comesToShow(UNDONE);
  expect(network.seen(WRITES)).toEqual([]);
});

const beginnings = {
  "coming back from another tab": async (site: Site, stack: Stack): Promise<Tab> => {
    const tab = await visitAsAlice(site, stack);
    await site.visit("", { user: "" });
    await tab.page.bringToFront();
    return tab;
  },
  "opening a page": async (site: Site, stack: Stack): Promise<Tab> => {
    const tab = await tabOfAlice(site, stack);
    await site.follow(tab, PAGE, { user: "", frozen: true });
    return tab;
  },
};

for (const [name, begin] of Object.entries(beginnings)) {
  test(`a click just after ${name} is stored although a link is followed 250 ms later`, async ({ site, stack }) => {
    const tab = await begin(site, stack);
    await tab.click();
    await tab.tick(250);
    await tab.shows({ liked: true, waiting: true });
    expect(await tab.stored()).toEqual([]);
    await site.follow(tab, PAGE, { user: "" });
    await becomes(() => stack.held("alice", "X"), ["like"]);
  });
}

test("a click that is left behind is undone if the next page is Bob's", async ({ site, stack, network }) => {
  const tab = await visitAsAlice(site, stack);
  await tab.click();
  await signIn(tab, stack, "bob");
  await site.follow(tab, PAGE, { user: "" });
  await tab.shows(UNDONE);
  expect(network.seen(WRITES)).toEqual([]);
});

test("a click between two calls of configure is stored", async ({ site, stack }) => {
  const tab = await visitAsAlice(site, stack);
  await tab.page.evaluate(() => configure({}));
  await tab.click();
  await tab.page.evaluate(() => configure({}));
  await tab.comesToShow({ liked: true, waiting: false, count: "1", message: "" });
  expect(await stack.held("alice", "X")).toEqual(["like"]);
});

test("a click is undone if nobody was on show and no token comes within 30 seconds", async ({ site, network }) => {
  const tab = await site.visit(buttonFor("X"), { user: "", frozen: true });
  await tab.page.evaluate(() => configure({ token: () => new Promise(() => {}) }));
  await tab.click();
  await tab.tick(29_000);
  await tab.shows({ liked: true, waiting: true });
  await tab.page.evaluate(() => Object.assign(pageOptions, { clockErrorMs: 30_000 }));
  await tab.tick(2000);
  await tab.shows(UNDONE);
  expect(network.seen(WRITES)).toEqual([]);
});

test("a click stays on show when the first token was asked for before configure", async ({ site, stack }) => {
  const tab = await tabOfAlice(site, stack);
  await site.follow(tab, PAGE, { user: "", frozen: true });
  await tab.tick(500);
  await tab.page.evaluate(() => configure({ token: () => new Promise(() => {}) }));
  await tab.click();
  await tab.tick(5000);
  expect(await tab.look()).toMatchObject({ liked: true, waiting: true });
});

test("a first token that takes 20 seconds is in time", async ({ site, stack }) => {
  const tab = await site.visit(buttonFor("X"), { user: "", frozen: true });
  await tab.page.evaluate(
    (token) => configure({ token: () => new Promise((give) => setTimeout(() => give(token), 20_000)) }),
    await stack.token("alice"),
  );
  await tab.click();
  await tab.tick(25_000);
  await becomes(() => stack.held("alice", "X"), ["like"]);
});

test("the user whom the page was rendered for is on show before the token function answers", async ({ site, stack, network }) => {
  for (const user of ["alice", "bob"]) await stack.backend.as(user).like({ type: "post", item: "X" });
  const state = JSON.stringify({ type: "post", item: "X", count: 2, liked: true, held: ["like"], reactions: { like: 2 } });
  const tab = await site.visit(
    `<like-button item="X" state='${state}'></like-button>
    <script type="module">configure({ token: () => window.session ?? Promise.reject() })</script>`,
    { user: "alice" },
  );
  await becomes(() => network.seen(/^(GET|POST) \/v1\/counts/).length > 0, true);
  await tab.page.evaluate((token) => Reflect.set(window, "session", token), await stack.token("bob"));
  await tab.click();
  await tab.shows({ waiting: false, message: UNDONE.message });
  expect(network.seen(WRITES)).toEqual([]);
});

test("a click that was undone for want of a token says so if a token comes just after", async ({ site, stack }) => {
  const tab = await site.visit(buttonFor("X"), { user: "" });
  await tab.shows({ count: "0" });
  await tab.page.evaluate(
    (token) => addEventListener("like-error", () => setTimeout(() => configure({ token }), 300)),
    await stack.token("alice"),
  );
  await tab.click();
  await tab.shows(UNDONE);
});
