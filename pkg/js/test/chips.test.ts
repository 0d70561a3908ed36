// Chips for the reactions in use, and a way to add another.
import { readFile } from "node:fs/promises";
import { expect } from "vitest";
import { bundle } from "../scripts/bundler.js";
import { fullyQualified } from "../src/picker/spelling.js";
import { violationsOf } from "./support/accessibility.js";
import { focused, openPicker, pick, rowOf } from "./support/chips.js";
import { testWith } from "./support/fixtures.js";
import { cut, WRITES } from "./support/network.js";
import { buttonFor } from "./support/site.js";
import { becomes } from "./support/tab.js";

const TWENTY = [..."👍🎉👀😀😂😍😮😢😠🙏🔥🚀💯🤔👏🙌💡🍕🐛🌈"];
const PARROT = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'><circle cx='1' cy='1' r='1'/></svg>";
const PICKER_FILES = /^\w+ \/v1\/like-(picker|emoji)/;
const M = buttonFor("M", "message");
const m = { type: "message", item: "M" };

const test = testWith({
  types: {
    message: { reactions: "any", custom: true, several: true },
    mood: { reactions: "any" },
    note: { reactions: TWENTY, several: true },
  },
});

test("of 20 reactions only those in use have chips, and the menu has all", async ({ site, stack }) => {
  await stack.backend.as("grace").like({ type: "note", item: "N" }, { reaction: "🚀" });
  const tab = await site.visit(buttonFor("N", "note") + buttonFor("quiet", "note"));
  await becomes(() => rowOf(tab), ["🚀 1", "More reactions"]);
  expect(await rowOf(tab, 1)).toEqual(["More reactions"]);

  await tab.click("more");
  expect(await tab.page.evaluate(() => part("reactions").textContent)).toBe(TWENTY.join(""));
  await tab.click("🎉");
  await tab.shows({ pressed: ["🎉 1"], waiting: false });
  expect([await rowOf(tab), await focused(tab)]).toEqual([["🚀 1", "🎉 1", "More reactions"], "More reactions"]);

  await tab.click("🎉 1");
  await tab.shows({ pressed: [], waiting: false });
  await becomes(async () => [await rowOf(tab), await focused(tab)], [["🚀 1", "More reactions"], "More reactions"]);
});

test("the picker loads when it is first opened, searches, and adds an emoji", async ({ site, stack, network }) => {
  await stack.backend.as("grace").like(m, { reaction: "👍🏽" });
  const tab = await site.visit(M + buttonFor("N", "message"));
  await becomes(() => rowOf(tab), ["👍 1", "More reactions"]);
  expect(network.seen(PICKER_FILES)).toEqual([]);

  await pick(tab, "taco");
  await tab.shows({ pressed: ["🌮 1"], waiting: false });
  expect(await focused(tab)).toBe("More reactions");
  // The picker's data spells this one otherwise than the service does.
  const release = network.holdRequest(WRITES);
  await pick(tab, "thumbs up");
  await becomes(() => rowOf(tab), ["👍 2", "🌮 1", "More reactions"]);
  release();
  await pick(tab, "red heart", 1);
  await tab.shows({ pressed: ["❤️ 1"], waiting: false }, 1);
  expect((await stack.held("ada", "M", "message")).sort()).toEqual(["🌮", "👍"]);

  await tab.page.reload();
  await becomes(() => rowOf(tab), ["👍 2", "🌮 1", "More reactions"]);
  await pick(tab, "burrito");
  await becomes(() => rowOf(tab), ["👍 2", "🌮 1", "🌯 1", "More reactions"]);
  expect(network.seen(/like-emoji/).map(({ line }) => line.split("?")[0])).toEqual(["GET /v1/like-emoji.json"]);
});

test("the picker opens at the smileys, is accessible, fits a phone, and closes by Escape", async ({ site }) => {
  const tab = await site.visit(`<p style="margin: 45vh 45vw">${M}</p>`);
  await tab.page.setViewport({ width: 360, height: 640 });
  await tab.page.evaluate((parrot) => configure({ images: { ":party_parrot:": parrot } }), PARROT);
  await openPicker(tab);
  const category = (): Promise<unknown> =>
    tab.page.evaluate(() => part("picker").shadowRoot?.querySelector("[role=tab][aria-selected=true]")?.ariaLabel);
  await becomes(category, "Smileys and emoticons");
  const box = await tab.page.evaluate(() => part("picker").getBoundingClientRect().toJSON());
  // A window of WebKit's cannot be made that narrow.
  const [width, height] = await tab.page.evaluate(() => [innerWidth, innerHeight]);
  expect(Math.min(box.left, box.top, width - box.right, height - box.bottom)).toBeGreaterThanOrEqual(0);
  expect(await violationsOf(tab.page)).toEqual([]);
  await tab.page.keyboard.press("Escape");
  expect([await tab.page.evaluate(() => part("picker").checkVisibility()), await focused(tab)]).toEqual([
    false,
    "More reactions",
  ]);
});

test("a custom name has the page's picture, or else shows as text", async ({ site, stack }) => {
  await stack.backend.as("grace").like(m, { reaction: ":shipit:" });
  const tab = await site.visit(M);
  await tab.page.evaluate((parrot) => configure({ images: { ":party_parrot:": parrot } }), PARROT);
  await pick(tab, "party_parrot");
  await tab.shows({ pressed: [":party_parrot: 1"], waiting: false });
  expect(await tab.page.evaluate(() => [part(":party").querySelector("img")?.src, part(":shipit").textContent])).toEqual([
    PARROT,
    ":shipit:1",
  ]);
});

test("without several, one emoji takes the place of another", async ({ site, stack }) => {
  await stack.backend.as("ada").like({ type: "mood", item: "D" }, { reaction: "😀" });
  const tab = await site.visit(buttonFor("D", "mood"));
  await pick(tab, "taco");
  await tab.shows({ pressed: ["🌮 1"], count: "1", waiting: false });
  expect(await stack.held("ada", "D", "mood")).toEqual(["🌮"]);
});

test("an element that is given another type has that type's menu", async ({ site }) => {
  const tab = await site.visit(M);
  await pick(tab, "taco");
  await tab.shows({ pressed: ["🌮 1"], waiting: false });
  await tab.page.evaluate(() => button().setAttribute("type", "note"));
  await tab.click("more");
  await tab.click("🚀");
  await tab.shows({ pressed: ["🚀 1"], waiting: false });
});

for (const file of ["like-picker.js", "like-emoji.json"]) {
  test(`while ${file} cannot be had the menu offers the default, and it is asked for again`, async ({ site, network }) => {
    const mend = network.inject(new RegExp(file), cut);
    const tab = await site.visit(M);
    await tab.click("more");
    await becomes(() => network.seen(new RegExp(file)).length > 0, true);
    await tab.click("reaction");
    await tab.shows({ pressed: ["👍 1"], waiting: false });
    mend();
    await pick(tab, "taco");
    await tab.shows({ pressed: ["👍 1", "🌮 1"], waiting: false });
  });
}

test("the picker works beside a site's own copy of its library", async ({ site }) => {
  const own = site.serve("/own.js", await bundle("node_modules/emoji-picker-element/picker.js"));
  const tab = await site.visit(`<script type="module" src="${own}"></script>${M}`);
  await pick(tab, "taco");
  await tab.shows({ pressed: ["🌮 1"], waiting: false });
});

test("a 21st reaction is taken back, and the user is told why", async ({ site, stack }) => {
  for (const reaction of TWENTY) await stack.backend.as("ada").like(m, { reaction });
  await stack.backend.as("grace").like(m, { reaction: "🌮" });
  const tab = await site.visit(M);
  await tab.click("🌮");
  await tab.shows({ message: "No room for more reactions.", waiting: false });
  expect((await tab.look()).pressed).toHaveLength(20);
  expect(await tab.heard()).toMatchObject([{ status: 409, code: "full" }]);
});

test("the service takes every emoji of the picker's, and spells it as the picker does", async ({ stack }) => {
  const data: { emoji: string }[] = JSON.parse(await readFile("../internal/api/web/files/like-emoji.json", "utf8"));
  const offered = data.map(({ emoji }) => fullyQualified(emoji));
  const stored: unknown[] = [];
  for (const reaction of offered) {
    const answer = stack.backend.as("ada").like({ type: "mood", item: "D" }, { reaction });
    stored.push(await answer.then(({ reaction }) => reaction, String));
  }
  expect(stored).toEqual(offered);
});
