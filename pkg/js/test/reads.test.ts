// What the button shows is true, and stays so.
import { expect } from "vitest";
import { test } from "./support/fixtures.js";
import { cut, gate, gatewayError, READS, WRITES } from "./support/network.js";
import { buttonFor, buttonsFor } from "./support/site.js";
import { becomes, type Tab } from "./support/tab.js";

const X = buttonFor("X");
const x = { type: "post", item: "X" };

const setItem = (tab: Tab, item: string): Promise<void> => tab.page.evaluate((item) => button().setAttribute("item", item), item);

test("another item on the element has its own state, and a failure names the item that failed", async ({
  site,
  stack,
  network,
}) => {
  const tab = await site.visit(X);
  await tab.shows({ count: "0" });
  const { opened, open } = gate();
  network.inject(WRITES, (pass) => opened.then(() => gatewayError(409)(pass)), 1);
  await tab.click();
  await setItem(tab, "Y");
  await tab.shows({ liked: false, waiting: false, count: "0" });
  open();
  await becomes(async () => (await tab.heard()).length, 1);
  expect(await tab.heard()).toMatchObject([{ name: "like-error", type: "post", item: "X", status: 409 }]);
  expect((await tab.look()).message).toBe("");

  await stack.backend.as("grace").like(x);
  await setItem(tab, "X");
  await tab.shows({ liked: false, count: "1" });
});

test("counts fill in when the service is back, and a click meanwhile keeps the stored reaction", async ({
  site,
  stack,
  network,
}) => {
  await stack.backend.as("ada").like({ type: "article", item: "A" }, { reaction: "love" });
  const mend = network.inject(READS, cut);
  const tab = await site.visit(buttonFor("A", "article") + buttonFor("B", "article") + X);
  await tab.click("button", 1);
  await tab.click();
  await tab.shows({ liked: true, count: "", message: "Still saving…" });
  mend();
  await tab.shows({ pressed: ["love 1"], waiting: false });
  await tab.shows({ pressed: ["Like 1"], waiting: false }, 1);
  await tab.shows({ count: "0" }, 2);
  expect(await stack.held("ada", "A", "article")).toEqual(["love"]);
});

test("a read from before a click does not undo it", async ({ site, network }) => {
  const tab = await site.visit(X + buttonFor("Y"));
  await tab.shows({ count: "0" });
  const release = network.holdAnswer(READS);
  await tab.page.evaluate(() => configure({}));
  await becomes(() => network.statuses(READS), [200, 200]);
  await tab.click();
  await tab.shows({ liked: true, waiting: false });
  network.holdRequest(READS);
  release();
  await becomes(() => network.seen(READS).length, 3);
  expect(await tab.look()).toMatchObject({ liked: true, count: "1" });
});

test("a like that is queued but not yet shown stays on show", async ({ site, stack, network }) => {
  const tab = await site.visit(X);
  await tab.shows({ count: "0" });
  const headers = { "access-control-allow-origin": "*" };
  network.inject(WRITES, async () => ({
    status: 202,
    headers,
    body: '{"item":"X","liked":true,"reaction":"like","held":["like"]}',
  }));
  await tab.click();
  await tab.shows({ liked: true, waiting: false, count: "1" });
  await stack.backend.as("grace").like(x);
  await tab.page.evaluate(() => configure({}));
  await tab.shows({ liked: true, count: "2" });
});

test("counts stay through configure and a move", async ({ site, stack, network }) => {
  await stack.backend.as("ada").like(x);
  const tab = await site.visit(`${X}<footer></footer>`);
  await tab.shows({ liked: true, count: "1" });
  network.inject(READS, cut);
  await tab.page.evaluate(
    (token) => {
      configure({ token, icons: { like: "👍" }, text: { like: "Bravo" } });
      document.querySelector("footer")?.append(button());
    },
    await stack.token("ada"),
  );
  await becomes(() => network.seen(READS).length > 1, true);
  expect(await tab.look()).toMatchObject({ pressed: ["Bravo 1"], count: "1" });
  expect(await tab.page.evaluate(() => part("icon").textContent)).toBe("👍");
});

test("a refused token, an unknown type and bad ids leave the other counts", async ({ site, stack }) => {
  await stack.backend.as("ada").like(x);
  const tab = await site.visit(X + buttonFor("X", "constructor") + buttonFor("é".repeat(129)) + buttonFor("half"), {
    frozen: true,
  });
  await tab.page.evaluate(() => {
    button(3).setAttribute("item", "\ud83d");
    configure({ token: "expired" });
  });
  await becomes(async () => tab.tick(1000).then(async () => (await tab.look()).count), "1");
  expect(await tab.look()).toMatchObject({ liked: false });
});

test("250 buttons share three reads", async ({ site, network }) => {
  const tab = await site.visit(Array.from({ length: 250 }, (_, i) => buttonFor(`P${i}`)).join(""));
  await tab.shows({ count: "0" }, 249);
  await tab.shows({ count: "0" }, 99);
  expect(network.seen(READS).map(({ body }) => JSON.parse(body).items.length)).toEqual([100, 100, 50]);
});

test("without a token, the same items are read at the same address, which may be cached", async ({ site, network }) => {
  const buttons = [buttonFor("b c"), buttonFor("Q", "answer"), buttonFor("a&b")];
  const tab = await site.visit(buttons.join(""), { user: "" });
  await tab.shows({ count: "0" });
  const addresses = [`${network.url}/v1/counts/answer?item=Q`, `${network.url}/v1/counts/post?item=a%26b&item=b+c`];
  expect(await tab.page.evaluate(() => reads)).toEqual(addresses);
  await site.follow(tab, buttons.toReversed().join(""), { user: "" });
  await tab.shows({ count: "0" });
  expect(await tab.page.evaluate(() => reads)).toEqual(addresses);
  expect((await fetch(addresses[1])).headers.get("cache-control")).toContain("public");
  expect(network.seen(/^OPTIONS/)).toEqual([]);
});

test("long ids and many are read in requests that the gateway takes", async ({ site, network }) => {
  const long = Array.from({ length: 30 }, (_, i) => buttonFor(`${"é".repeat(126)}${i}`, "article"));
  const tab = await site.visit(long.join("") + buttonsFor(150), { user: "" });
  await becomes(
    () => tab.page.$$eval("like-button", (all) => all.filter((_, n) => part("count", n)?.textContent === "0").length),
    180,
  );
  for (const { line } of network.seen(READS)) expect(line.length).toBeLessThan(4200);
  expect(new Set(network.statuses(READS))).toEqual(new Set([200]));
});

test("a cached answer does not undo the user's own like", async ({ site, stack, network }) => {
  const cached = await (await fetch(`${stack.url}/v1/counts/post?item=X`)).text();
  network.inject(/^GET \/v1\/counts/, async () => ({
    status: 200,
    headers: { "access-control-allow-origin": "*" },
    body: cached,
  }));
  const tab = await site.visit(X);
  await tab.shows({ count: "0" });
  await tab.click();
  await tab.shows({ count: "1", waiting: false });
  await stack.backend.as("grace").like(x);
  await tab.page.evaluate(() => configure({ token: "" }));
  await tab.shows({ liked: false, count: "2" });
});

test("a refused click has its item read again", async ({ site, stack, network }) => {
  const tab = await site.visit(X);
  await tab.shows({ count: "0" });
  await stack.backend.as("grace").like(x);
  network.inject(WRITES, gatewayError(409));
  await tab.click();
  await tab.shows({ liked: false, count: "1", message: "Not saved. Try again." });
});

test("with no item, a button likes its page, however the page's address is spelt", async ({ site, stack }) => {
  await stack.backend.as("grace").like({ type: "post", item: "/blog/café" });
  await stack.backend.as("grace").like({ type: "post", item: "/" });
  const button = "<like-button></like-button>";
  const tab = await site.visit("");
  for (const address of [
    "/blog/café/",
    "/blog/caf%c3%a9/index.html?from=feed#top",
    "https://example.com/blog/café",
    "/index.html",
  ]) {
    await site.follow(
      tab,
      `<script>history.replaceState(null, "", "/other")</script><link rel="canonical" href="${address}">${button}`,
    );
    await tab.shows({ count: "1" });
  }
  await site.follow(tab, `<script>history.replaceState(null, "", "/blog/café/?page=2")</script>${button}`);
  await tab.click();
  await tab.shows({ count: "2", waiting: false });
  expect(await stack.held("ada", "/blog/café")).toEqual(["like"]);

  await tab.page.evaluate(() => history.pushState(null, "", "/next/"));
  await tab.click();
  await tab.shows({ count: "1", waiting: false });
  expect([await stack.held("ada", "/blog/café"), await stack.held("ada", "/next")]).toEqual([["like"], ["like"]]);
});
