// No tap or key saves a reaction that was not chosen, and the picker finds what was meant.
import { expect } from "vitest";
import { openPicker, pick, rowOf } from "./support/chips.js";
import { testWith } from "./support/fixtures.js";
import { WRITES } from "./support/network.js";
import { buttonFor } from "./support/site.js";
import { becomes, type Tab } from "./support/tab.js";

const M = buttonFor("M", "message");
const m = { type: "message", item: "M" };

const test = testWith({ types: { message: { reactions: "any", several: true } } });

const resultsOf = (tab: Tab): Promise<string[]> =>
  tab.page.evaluate(() =>
    [...(part("picker").shadowRoot?.querySelectorAll("#search-results [role=option]") ?? [])].map((node) =>
      node.textContent.replace("\ufe0f", ""),
    ),
  );

const boxInPicker = (tab: Tab, selector: string): Promise<DOMRect> =>
  tab.page.evaluate((selector) => part("picker").shadowRoot?.querySelector(selector)?.getBoundingClientRect().toJSON(), selector);

const doubleTap = (tab: Tab, { x, y, width, height }: DOMRect): Promise<void> =>
  tab.page.mouse.click(x + width / 2, y + height / 2, { count: 2 });

test("a double tap on one's own chip does not reach its neighbour", async ({ site, stack }) => {
  await stack.backend.as("ada").like(m, { reaction: "🌮" });
  await stack.backend.as("grace").like(m, { reaction: "🎉" });
  const tab = await site.visit(M, { frozen: true });
  await tab.shows({ pressed: ["🌮 1"] });
  expect(await rowOf(tab)).toEqual(["🌮 1", "🎉 1", "More reactions"]);
  await doubleTap(tab, await tab.page.evaluate(() => part("🌮").getBoundingClientRect().toJSON()));
  await tab.comesToShow({ pressed: ["🌮 1"], count: "1 1", waiting: false });
  expect(await stack.held("ada", "M", "message")).toEqual(["🌮"]);
});

test("a chip that someone else takes away keeps its place for a moment", async ({ site, stack }) => {
  await stack.backend.as("bo").like(m, { reaction: "🌮" });
  await stack.backend.as("grace").like(m, { reaction: "🎉" });
  const tab = await site.visit(M, { frozen: true });
  await tab.comesToShow({ count: "1 1" });
  await stack.backend.as("bo").unlike(m);
  await tab.page.evaluate(() => configure({}));
  await tab.tick(1);
  await becomes(() => rowOf(tab), ["🌮 0", "🎉 1", "More reactions"]);
  await tab.tick(2000);
  expect(await rowOf(tab)).toEqual(["🎉 1", "More reactions"]);
});

test("the second of two taps on an emoji does not reach what was under the picker", async ({ site, stack }) => {
  const tab = await site.visit(`${M}<a href="#reached" style="display: block; height: 90vh">Under it</a>`);
  await openPicker(tab);
  const first = ".tabpanel [role=menuitem]";
  await becomes(async () => (await boxInPicker(tab, first))?.width > 0, true);
  await doubleTap(tab, await boxInPicker(tab, first));
  await tab.shows({ pressed: ["😀 1"], waiting: false });
  expect([await stack.held("ada", "M", "message"), await tab.page.evaluate(() => location.hash)]).toEqual([["😀"], ""]);
});

test("the second of two taps on + does not reach the picker that opens over it", async ({ site, network }) => {
  const tab = await site.visit(`<p style="position: fixed; top: 50vh; left: 48vw">${M}</p>`);
  await tab.page.setViewport({ width: 640, height: 320 });
  await openPicker(tab);
  await tab.page.keyboard.press("Escape");
  await doubleTap(tab, await tab.page.evaluate(() => part("more").getBoundingClientRect().toJSON()));
  await tab.page.keyboard.press("Escape");
  await pick(tab, "taco");
  await tab.shows({ pressed: ["🌮 1"], waiting: false });
  expect(network.seen(WRITES)).toHaveLength(1);
});

test("what is typed while the picker loads is a search", async ({ site, network }) => {
  const release = network.holdRequest(/like-picker/);
  const tab = await site.visit(M);
  await tab.click("more");
  await becomes(() => network.seen(/like-picker/).length, 1);
  await tab.page.keyboard.type("red heart");
  release();
  await becomes(async () => (await resultsOf(tab).catch(() => []))[0], "❤");
  expect([(await tab.look()).liked, network.seen(WRITES)]).toEqual([false, []]);
});

test("a search finds the emoji of that name first, and one that is pasted", async ({ site }) => {
  const tab = await site.visit(M);
  await openPicker(tab);
  for (const [typed, wanted] of Object.entries({
    pizza: "🍕",
    fire: "🔥",
    heart: "❤",
    "thumbs up dark": "👍",
    "🎉": "🎉",
    "👋🏽": "👋",
  })) {
    await tab.page.evaluate(() => part("picker").shadowRoot?.querySelector("input")?.select());
    await tab.paste(typed);
    await becomes(async () => (await resultsOf(tab))[0], wanted);
  }
});

test("an emoji that is held is marked in the picker, and picking it keeps it", async ({ site, stack, network }) => {
  await stack.backend.as("ada").like(m, { reaction: "😃" });
  const tab = await site.visit(M);
  await tab.shows({ pressed: ["😃 1"] });
  await openPicker(tab);
  const marked = (): Promise<string[]> =>
    tab.page.evaluate(() =>
      [...(part("picker").shadowRoot?.querySelectorAll(".tabpanel [role=menuitem]") ?? [])]
        .filter((node) => getComputedStyle(node).boxShadow !== "none")
        .map((node) => node.textContent),
    );
  await becomes(marked, ["😃"]);
  await tab.page.keyboard.press("Escape");
  await pick(tab, "grinning face with big eyes");
  await becomes(() => tab.page.evaluate(() => part("picker").checkVisibility()), false);
  expect([await tab.look(), network.seen(WRITES)]).toMatchObject([{ pressed: ["😃 1"], waiting: false }, []]);
});

test("Escape closes the picker, and not the site's dialog around it", async ({ site }) => {
  const tab = await site.visit(`<dialog>${M}</dialog><script>document.querySelector("dialog").showModal()</script>`);
  await openPicker(tab);
  await tab.page.keyboard.press("Escape");
  expect(await tab.page.evaluate(() => [part("picker").checkVisibility(), document.querySelector("dialog")?.open])).toEqual([
    false,
    true,
  ]);
});

test("chips keep their order after a reload, also if the counts come before the types", async ({ site, stack, network }) => {
  await stack.backend.as("grace").like(m, { reaction: "🚀" });
  const tab = await site.visit(M);
  await tab.shows({ count: "1" });
  await pick(tab, "taco");
  await tab.shows({ pressed: ["🌮 1"], waiting: false });

  const releaseTypes = network.holdAnswer(/^GET \/v1\/config/);
  await tab.page.reload();
  await tab.shows({ liked: true });
  releaseTypes();
  await becomes(() => rowOf(tab), ["🚀 1", "🌮 1", "More reactions"]);
});

test("the picker is usable on a phone on its side, and on a page with small type", async ({ site }) => {
  const tab = await site.visit(`<style>html { font-size: 62.5% }</style><p style="margin: 45vh 45vw">${M}</p>`);
  await tab.page.setViewport({ width: 640, height: 320 });
  await openPicker(tab);
  await becomes(async () => (await boxInPicker(tab, ".tabpanel [role=menuitem]"))?.height >= 32, true);
  const [panel, emoji] = [await boxInPicker(tab, ".tabpanel"), await boxInPicker(tab, ".tabpanel [role=menuitem]")];
  expect(panel.height / emoji.height).toBeGreaterThan(3);
  expect(Math.min(panel.top, 320 - panel.bottom)).toBeGreaterThanOrEqual(0);
});
