// How the console signs in, and what its screens show.
import { expect } from "vitest";
import { violationsOf } from "./support/accessibility.js";
import { ADMIN, type Desk, MODERATOR, plantRing, routeTo, stored, test } from "./support/console.js";
import { cut, gatewayError } from "./support/network.js";
import { becomes } from "./support/tab.js";

const INTERNAL_WORDS = /\b(edge|fence|settle|tombstone|shard|sweep|swept|pass|reconcile)(s|d|es)?\b/i;
const x = { type: "post", item: "X" };

const sidewaysPx = ({ page }: Desk): Promise<number> =>
  page.evaluate(() =>
    Math.max(...[...document.querySelectorAll("html, dialog")].map((box) => box.scrollWidth - box.clientWidth)),
  );

/** Light at a desk's width, and dark at a small phone's. */
async function looksRight(desk: Desk): Promise<void> {
  await desk.loaded();
  expect(await desk.text()).not.toMatch(INTERNAL_WORDS);
  for (const [value, width] of [
    ["dark", 320],
    ["light", 1200],
  ] as const) {
    await desk.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
    await desk.page.setViewport({ width, height: 900 });
    expect(await violationsOf(desk.page), `${desk.page.url()} in ${value}`).toEqual([]);
    expect(await sidewaysPx(desk), `${desk.page.url()} at ${width}`).toBe(0);
  }
}

test("every screen is accessible, fits a phone and speaks plainly", async ({ desk, stack }) => {
  const ring = await plantRing(stack);
  const { admin } = stack.backend;
  const [user] = (await admin.investigate(ring)).groups[0].users;
  await admin.wait(await admin.block(user, "vote ring"));
  const job = await admin.remove(ring, { users: [user] }, "bought");
  await admin.wait(job);
  await desk.page.goto(desk.url);
  await looksRight(desk);

  await desk.signIn("/", ADMIN);
  await desk.says(".health", "Database Working");
  await looksRight(desk);
  for (const route of [routeTo("user", { user }), "/blocks", routeTo("audit", { job }), "/nowhere", routeTo("item", ring)]) {
    await desk.go(route);
    await looksRight(desk);
  }
  await desk.click("Pick this group");
  await desk.click("Remove likes…");
  await desk.confirm("Remove", "vote ring", "Removed");
  await looksRight(desk);
  await desk.click("Block 2");
  await desk.choose("How long", "date");
  await looksRight(desk);
});

test("hostile ids and reasons stay text, and keep their addresses", async ({ desk, stack }) => {
  const markup = `<img src=x onerror="document.title='hacked'"><script>alert(1)</script>`;
  const ids = [markup, "../a/b?c=d&token=e#f%20%zz+ g", "\u2069\u202eשלום", "W".repeat(256)];
  const { backend } = stack;
  for (const id of ids) await backend.as(id).like({ type: "post", item: id }, { author: id });
  await stored(stack);
  await desk.page.setViewport({ width: 320, height: 900 });
  await desk.signIn();
  const shows = async (selector: string, wanted: string): Promise<void> => {
    await becomes(() => desk.page.$eval(selector, (node) => node.textContent), wanted);
    await desk.loaded();
    expect(await sidewaysPx(desk)).toBe(0);
    expect(await desk.page.$$("body img, body script")).toEqual([]);
  };

  for (const id of ids) {
    await desk.fill("Id to open", id);
    await desk.page.keyboard.press("Enter");
    await shows("h1", `post ${id}`);
    await desk.click(id);
    await shows("h1", `user ${id}`);
    await desk.page.reload();
    await shows(".rows a", id);
    await desk.click("Block…");
    await shows("dialog .id", id);
    await desk.confirm("Block", id, "Blocked 1 account");
    await desk.click("See the record");
    await shows("[aria-current] .reason", id);
    await desk.click("Blocks");
    await shows(".records a", id);
  }
  await desk.click("Overview");
  await shows("h1", "Overview");
});

test("the token leaves the address at once, and a new one leads on to the screen that was asked for", async ({
  desk,
  stack,
  network,
}) => {
  const { page } = desk;
  const route = routeTo("item", { type: "post", item: "a/b#c&d" });
  const token = await desk.signIn(route);
  await desk.says("h1", "post a/b#c&d");
  expect(page.url()).toBe(`${desk.url}#${route}`);
  const { entries } = await (await page.createCDPSession()).send("Page.getNavigationHistory");
  expect(entries.filter(({ url }) => url.includes(token))).toEqual([]);
  await desk.loaded();

  const mend = network.inject(/\/v1\//, gatewayError(401));
  await desk.click("Refresh");
  await desk.says("main", /likes console.*has expired/);
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  mend();
  await desk.fill("Token", "hello\u05e9");
  await page.keyboard.press("Enter");
  await desk.says("[role=alert]", "That is not a token");
  await desk.fill("Token", `${token.slice(0, -8)}AAAAAAAA`);
  await page.keyboard.press("Enter");
  await desk.says("[role=alert]", "is not one for this service");
  await desk.fill("Token", `${desk.url}#token=${await stack.token("mo", MODERATOR)}`);
  await page.keyboard.press("Enter");
  await desk.says("h1", "post a/b#c&d");

  await desk.signIn("/blocks", {});
  await desk.says("h1", "does not open the console");
  await desk.click("Sign out");
  await desk.says("h1", "Sign in");
  await page.reload();
  await desk.says("h1", "Sign in");
  await page.goto(`${network.url}/dev/console`);
  await desk.says(".account", "admin");
});

test("a screen says when it is loading, empty, refused or out of date", async ({ desk, stack, network }) => {
  const release = network.holdAnswer(/suspects/);
  network.inject(/top\/post/, gatewayError(503, { "retry-after": "600" }), 1);
  await desk.signIn();
  await desk.says("main section", /Suspects[^|]*Loading…/);
  release();
  await desk.says("main", /No suspects/);
  await desk.says("main", /This ranking is not available/);
  await looksRight(desk);
  expect(await desk.text("h2")).toBe("Score by day | Most liked | Suspects");
  await desk.click("Try again");
  await desk.says("main", "Nothing was liked in this time");

  await desk.go(routeTo("item", { type: "bookmark", item: "X" }));
  await desk.says("main", "the type bookmark is private");
  await desk.go(routeTo("item", { type: "nothing", item: "X" }));
  await desk.says("main", /Refused: .*nothing/);
  await desk.go(routeTo("item", x));
  await desk.says("main", "No item with this id has any likes");

  await stack.backend.as("ada").like(x);
  await stored(stack);
  await desk.page.evaluate(() => {
    const { now } = Date;
    Date.now = () => now() + 6 * 60_000;
    dispatchEvent(new Event("focus"));
    Date.now = now;
  });
  await desk.says(".age", "may be out of date");
  await desk.click("Refresh");
  await desk.says(".rows a", "ada");
  expect(await desk.text(".age")).toBe("");

  const mend = network.inject(/likers/, cut);
  await desk.click("Refresh");
  await desk.says("main", /Out of date: .*The service did not answer.*Try again ada/);
  mend();
  await desk.click("Try again");
  await becomes(() => desk.text(".note"), "");
});

test("an item with more likes than are looked at says so, also before accounts are blocked", async ({ desk, stack }) => {
  await stack.backend.admin.import(Array.from({ length: 520 }, (_, n) => ({ ...x, user: `u${n}`, at: "2024-03-02T01:30:00Z" })));
  await stored(stack);
  await desk.signIn(routeTo("item", x));
  await desk.says(".figures", "Likes 520 The last 500 to arrive were looked at");
  await desk.click("Pick this stretch");
  await desk.says(".pick-bar", /^520 likes/);
  await desk.click("Block 500 accounts…");
  await desk.says("dialog", "Older likes may have come from others");
});

test("a long list grows on request", async ({ desk, stack }) => {
  await stack.backend.admin.import(Array.from({ length: 65 }, (_, n) => ({ ...x, user: `u${n}` })));
  await stored(stack);
  await desk.signIn(routeTo("item", x));
  await desk.says("main", "imported without their times");
  const likers = async (): Promise<string[]> => (await desk.text(".rows a")).split(" | ");
  for (const shown of [10, 60]) {
    await becomes(async () => (await likers()).length, shown);
    await desk.click("Show older");
  }
  await becomes(async () => new Set(await likers()).size, 65);
  expect(await desk.text(".more")).toBe("");
});
