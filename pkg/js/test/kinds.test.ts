// The button follows its type.
import type { KeyInput } from "puppeteer-core";
import { expect } from "vitest";
import { testWithRow as test, testWith } from "./support/fixtures.js";
import { WRITES } from "./support/network.js";
import { buttonFor } from "./support/site.js";
import { becomes } from "./support/tab.js";

test("a row of emoji counts each, and takes several", async ({ site, stack }) => {
  await stack.backend.as("grace").like({ type: "message", item: "M" }, { reaction: "🎉" });
  const tab = await site.visit(buttonFor("M", "message"));
  await tab.shows({ count: "0 1 0 0" });
  await tab.click("🎉");
  await tab.click("👀");
  await tab.shows({ pressed: ["🎉 2", "👀 1"], waiting: false });
  await tab.click("🎉");
  await tab.shows({ count: "0 1 0 1", pressed: ["👀 1"], waiting: false });
  expect(await stack.held("ada", "M", "message")).toEqual(["👀"]);
});

test("up and down move a score", async ({ site, stack }) => {
  const tab = await site.visit(buttonFor("Q", "answer"), { frozen: true });
  await tab.shows({ count: "0" });
  for (const [control, count, held] of [
    ["up", "1", ["up"]],
    ["down", "-1", ["down"]],
    ["down", "0", []],
  ] as const) {
    await tab.click(control);
    expect(await tab.look()).toMatchObject({ count, waiting: true });
    await tab.tick(500);
    await becomes(() => tab.tick(100).then(async () => (await tab.look()).waiting), false);
    expect((await tab.look()).count).toBe(count);
    expect(await stack.held("ada", "Q", "answer")).toEqual(held);
  }
});

test("a bookmark has no count", async ({ site }) => {
  const tab = await site.visit(buttonFor("B", "bookmark"));
  await becomes(() => tab.page.evaluate(() => part("button")?.ariaLabel), "Bookmark");
  await tab.click();
  await tab.shows({ pressed: ["Bookmark"], waiting: false, count: "" });
  await tab.page.reload();
  await tab.shows({ pressed: ["Bookmark"], count: "" });
});

const withMenu = testWith({ types: { post: { reactions: ["like", "love", "constructor"] } } });

withMenu("the menu works by keyboard", async ({ site, stack }) => {
  const tab = await site.visit(`${buttonFor("X")}<input id="next">`);
  await tab.shows({ count: "0" });
  const press = async (...keys: KeyInput[]): Promise<void> => {
    for (const key of keys) await tab.page.keyboard.press(key);
  };
  const menu = () =>
    tab.page.evaluate(() => [part("reactions").checkVisibility(), button().shadowRoot?.activeElement?.ariaLabel]);
  const open = (): Promise<void> => press("Enter").then(() => becomes(menu, [true, "Like"]));
  await press("Tab", "Tab");
  await open();
  for (const [key, focused] of [
    ["ArrowRight", "love"],
    ["ArrowDown", "constructor"],
    ["ArrowRight", "Like"],
    ["ArrowLeft", "constructor"],
    ["ArrowUp", "love"],
  ] as const) {
    await press(key);
    expect(await menu(), key).toEqual([true, focused]);
  }
  await press("Escape");
  expect(await menu()).toEqual([false, "More reactions"]);

  await open();
  await press("Tab");
  expect(await tab.page.evaluate(() => [part("reactions").checkVisibility(), document.activeElement?.id])).toEqual([
    false,
    "next",
  ]);

  await tab.page.evaluate(() => {
    document.dir = "rtl";
    part("more").focus();
  });
  await open();
  await press("ArrowLeft", "ArrowLeft", "Enter");
  await tab.shows({ waiting: false, pressed: ["constructor 1"] });
  expect(await menu()).toEqual([false, "constructor 1"]);
  expect(await stack.held("ada", "X")).toEqual(["constructor"]);
});

test("counts are short, in the reader's locale", async ({ site, stack }) => {
  await stack.backend.admin.import([{ kind: "total", type: "post", item: "X", count: 1_234_567 }]);
  await becomes(async () => (await stack.backend.count({ type: "post", item: "X" })).count, 1_234_567);
  const german = `<script>Object.defineProperty(navigator, "language", { value: "de-DE" })</script>`;
  const tab = await site.visit(german + buttonFor("X"));
  await tab.shows({ count: "1,2\u00a0Mio." });
  expect(await tab.page.evaluate(() => part("button").ariaLabel)).toBe("Like 1.234.567");
});

test("there is no control while the type is on its way", async ({ site, stack, network }) => {
  for (const reaction of ["🎉", "👀"]) await stack.backend.as("ada").like({ type: "message", item: "M" }, { reaction });
  const mend = network.holdRequest(/^GET \/v1\/config/);
  const tab = await site.visit(
    `<like-button type="message" item="M"><span>2 reactions</span></like-button>${buttonFor("Q", "answer")}`,
    { frozen: true },
  );
  await tab.shows({ liked: true });
  const controls = (n: number): Promise<number> =>
    tab.page.evaluate(
      (n) => [...(button(n).shadowRoot?.querySelectorAll("button") ?? [])].filter((node) => node.checkVisibility()).length,
      n,
    );
  const showsText = (): Promise<unknown> => tab.page.evaluate(() => button().firstElementChild?.checkVisibility());
  expect([await controls(0), await controls(1), await showsText()]).toEqual([0, 0, true]);
  await tab.page.evaluate(() => button().click());

  mend();
  await tab.shows({ pressed: ["🎉 1", "👀 1"] });
  expect([await controls(0), await controls(1), await showsText()]).toEqual([4, 2, false]);
  expect(network.seen(WRITES)).toEqual([]);
});

test("a tap shows the reactions that others have added since the page was read", async ({ site, stack }) => {
  const tab = await site.visit(buttonFor("M", "message"), { user: "bo" });
  await tab.shows({ count: "0 0 0 0" });
  for (const reaction of ["👍", "👀"]) await stack.backend.as("ada").like({ type: "message", item: "M" }, { reaction });
  await tab.click("👍");
  await tab.shows({ count: "2 0 0 1", waiting: false });
});

testWith({ types: { clip: { reactions: { "👍": 1, "👎": -1 } } } })("a vote by emoji shows those emoji", async ({ site }) => {
  const tab = await site.visit(buttonFor("X", "clip"));
  await tab.click("down");
  await tab.shows({ count: "-1", pressed: ["👎"], waiting: false });
  expect(await tab.page.evaluate(() => [part("up").textContent, part("down").textContent])).toEqual(["👍", "👎"]);
});

for (const type of ["message", "answer", "article"]) {
  test(`a reaction that the ${type} no longer offers can be taken off`, async ({ site, stack }) => {
    await stack.backend.admin.import([{ type, item: "X", user: "ada", reaction: "🦖", retired: true }]);
    await becomes(() => stack.held("ada", "X", type), ["🦖"]);
    const tab = await site.visit(buttonFor("X", type));
    await tab.shows({ pressed: ["🦖 1"] });
    await tab.click("🦖");
    await tab.shows({ pressed: [], waiting: false });
    expect(await stack.held("ada", "X", type)).toEqual([]);
    await becomes(() => tab.page.evaluate(() => part("🦖")), null);
  });
}
