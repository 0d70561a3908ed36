// The demo page of likes dev.
import type { Page } from "puppeteer-core";
import { expect } from "vitest";
import { violationsOf } from "./support/accessibility.js";
import { test, testWith } from "./support/fixtures.js";
import { cut, gate } from "./support/network.js";
import type { Site } from "./support/site.js";
import { becomes, eventually } from "./support/tab.js";

/** A directory for pictures of the demo. */
const pictures = process.env.LIKES_TEST_PICTURES;

const textOf = (page: Page, selector: string): Promise<string> =>
  page.$$eval(selector, (nodes) =>
    nodes
      .map((node) =>
        [...node.childNodes]
          .map((child) => child.textContent)
          .join(" ")
          .trim(),
      )
      .join(" | "),
  );

const says = (page: Page, selector: string, wanted: string): Promise<void> => becomes(() => textOf(page, selector), wanted);

const buttonOf = (type: string, item: string, part = "button"): string => `[type=${type}][item="${item}"] >>> [part~=${part}]`;

async function open(site: Site, url: string): Promise<Page> {
  const page = await site.newPage();
  await page.setViewport({ width: 1280, height: 736 });
  await page.goto(url);
  await says(page, "#top li", "night-train 9 | sourdough 7 | tide-pools 4 | old-synth 2");
  return page;
}

async function add(page: Page, id: string): Promise<void> {
  await page.$eval("input", (input, id) => input.setRangeText(id, 0, input.value.length), id);
  expect(await page.$eval("input", (input) => input.maxLength)).toBe(-1);
  await page.click("#add button");
}

test("it shows each kind of like and a ranking, accessibly", async ({ site, stack }) => {
  const page = await open(site, stack.url);
  const chips = (): Promise<unknown[]> =>
    page.$$eval(buttonOf("message", "shipped"), (all) => all.map((chip) => chip.ariaLabel).sort());
  await becomes(chips, [":shipit: 3", "❤️ 2", "🎉 7", "👍 4"]);
  await page.click(buttonOf("post", "night-train"));
  await page.click(buttonOf("bookmark", "tide-pools"));
  await page.click(`[item=shipped] >>> [aria-label^="🎉"]`);
  await page.click(buttonOf("answer", "freezer", "up"));
  await page.click(buttonOf("answer", "linen", "down"));
  await page.click("#viral");
  await says(page, "#counts tr:first-child", "sourdough 207 0 207");
  await says(page, buttonOf("post", "sourdough"), "207");
  await says(page, "#top li", "sourdough 207 | night-train 10 | tide-pools 4 | old-synth 2");
  await says(page, "#answers .byline", "ada | linus | grace");
  await says(page, ".lists li", "night-train | tide-pools | old-synth 2 | sourdough 207");
  await says(page, "#queued", "0");
  await page.mouse.move(0, 0);
  for (const scheme of ["light", "dark"]) {
    await page.evaluate((scheme) => document.documentElement.style.setProperty("color-scheme", scheme), scheme);
    expect(await violationsOf(page)).toEqual([]);
    if (pictures) await page.screenshot({ path: `${pictures}/demo-${scheme}.png`, fullPage: true });
  }
});

for (const way of ["touch", "keyboard"]) {
  test(`an answer overtakes another while it is voted on by ${way}`, async ({ site, stack }) => {
    const page = await open(site, stack.url);
    await says(page, "#answers .byline", "linus | ada | grace");
    await stack.backend.as("noor2").like({ type: "answer", item: "freezer" });
    const up = buttonOf("answer", "freezer", "up");
    if (way === "touch") await page.tap(up);
    else await page.focus(up).then(() => page.keyboard.press("Enter"));
    await becomes(() => stack.held("ada", "freezer", "answer"), ["up"]);
    await says(page, "#answers .byline", "ada | linus | grace");
    expect(await page.evaluate(() => document.activeElement?.getAttribute("item"))).toBe("freezer");
  });
}

test("a change of user while the service is away shows nothing of the last one's, and loses no like", async ({
  site,
  stack,
  network,
}) => {
  await stack.backend.as("ada").like({ type: "bookmark", item: "sourdough" });
  const page = await open(site, network.url);
  await says(page, "#saved", "sourdough");
  await becomes(() => page.$$eval("[type=bookmark][liked]", (all) => all.length), 1);
  const mend = network.inject(/./, cut);
  await page.click("[value=grace]");
  await page.click(buttonOf("post", "old-synth"));
  await says(page, "#trouble", "likes dev does not answer. Trying again…");
  expect([await textOf(page, ".lists li"), await page.$$("[type=bookmark][liked]")]).toEqual(["", []]);
  mend();
  await says(page, "#liked", "old-synth");
  expect([await stack.held("grace", "old-synth"), await stack.held("ada", "old-synth")]).toEqual([["like"], []]);
});

test("a list that was asked for before a change of user is not shown after it", async ({ site, stack, network }) => {
  await stack.backend.as("ada").like({ type: "bookmark", item: "sourdough" });
  const page = await open(site, network.url);
  const asked = gate();
  const answered = gate();
  network.inject(
    /^GET \/v1\/likes\/bookmark/,
    (pass) =>
      pass()
        .finally(asked.open)
        .finally(() => answered.opened),
    1,
  );
  await asked.opened;
  await page.click("[value=grace]");
  const rounds = network.seen(/^GET \/v1\/config/).length;
  network.holdRequest(/^GET \/v1\/config/);
  answered.open();
  await becomes(() => network.seen(/^GET \/v1\/config/).length, rounds + 1);
  expect(await textOf(page, "#saved")).toBe("");
});

test("adding a post bears a double click, further typing and spaces, and it can be removed", async ({ site, network }) => {
  const page = await open(site, network.url);
  const release = network.holdAnswer(/item=first/);
  await page.type("#id", " first ");
  await page.click("#add button", { count: 2 });
  await page.type("#id", "second");
  release();
  await says(page, "#posts article:nth-child(n+5) h3", "first");
  expect([await textOf(page, "#refusal"), await page.$eval("input", (input) => input.value)]).toEqual(["", "second"]);

  await add(page, "   ");
  await says(page, "#refusal", "Not added: an id needs more than spaces.");
  await page.click('[aria-label="Remove first"]');
  expect(await page.$$("#posts article")).toHaveLength(4);
  await page.reload();
  await becomes(async () => (await page.$$("#posts article")).length, 4);
});

test("an author's inbox tells of a like, until it is seen or withdrawn", async ({ site, stack }) => {
  const page = await open(site, stack.url);
  await page.click(buttonOf("post", "tide-pools"));
  await becomes(() => stack.held("ada", "tide-pools"), ["like"]);
  await page.click("[value=linus]");
  await says(page, "#unseen", "1 new");
  expect(await textOf(page, "#inbox .unseen")).toMatch(/^ada, \w+ and 3 more liked “What lives in a tide pool in December”$/);
  await page.click("#mark-seen");
  await becomes(() => page.$$eval("#inbox li", (rows) => rows.map((row) => row.className)), ["seen"]);
  await stack.backend.as("ada").unlike({ type: "post", item: "tide-pools" });
  await says(page, "#inbox li", "");
});

test("a visitor can like and sign in, seven times over", async ({ site, stack, network }) => {
  const page = await open(site, network.url);
  for (let round = 1; round <= 7; round++) {
    await page.click('[value=""]');
    await becomes(() => page.$$eval("[type=article][liked]", (all) => all.length), 0);
    await page.click(buttonOf("article", "lighthouses"));
    await becomes(() => network.statuses(/^PUT \/v1\/likes\/article/), Array(round).fill(200));
    await page.click("[value=ada]");
    await becomes(() => network.statuses(/^POST \/v1\/claims/), Array(round).fill(202));
  }
  await becomes(() => stack.held("ada", "lighthouses", "article"), ["like"]);
  await becomes(() => page.$eval("#liked", (list) => list.textContent), expect.stringContaining("lighthouses"));
});

test("the notice that not all of a crowd were sent outlasts the trouble", async ({ site, network }) => {
  const page = await open(site, network.url);
  const mend = network.inject(/./, cut);
  await page.click("#viral");
  await says(page, "#trouble", "likes dev does not answer. Trying again…");
  mend();
  await says(page, "#trouble", "");
  expect(await textOf(page, "#viral-report")).toBe("Not all were sent: likes dev does not answer.");
});

test("a service that hangs has its banner before any request has failed", async ({ site, network }) => {
  const page = await open(site, network.url);
  const { opened, open: release } = gate();
  network.inject(/./, (pass) => opened.then(pass));
  await says(page, "#trouble", "likes dev is slow to answer. Waiting…");
  release();
  await says(page, "#trouble", "");
});

test("two tabs are still two users after a reload", async ({ site, stack }) => {
  const tabs = { grace: await open(site, stack.url), linus: await open(site, stack.url) };
  for (const [user, page] of Object.entries(tabs)) {
    await page.bringToFront();
    await page.click(`[value=${user}]`);
  }
  for (const [user, page] of Object.entries(tabs)) {
    await page.reload();
    await says(page, "#users [aria-pressed=true]", user);
  }
});

test("it plants a vote ring, and leads to the console signed in", async ({ site, stack }) => {
  const page = await open(site, stack.url);
  await page.click("#ring");
  await says(page, "#ring-report a", "Find it in the console");
  const [, type, item] = /the (\S+) “(.+)”/.exec(await textOf(page, "#ring-report")) ?? [];
  expect((await stack.backend.count({ type, item })).count).toBeGreaterThan(0);
  const links = await page.$$eval("a", (all) => all.map(({ href }) => href));
  expect(links).toEqual([`${stack.url}/dev/console`, `${stack.url}/dev/console`]);
  expect((await fetch(links[0], { redirect: "manual" })).headers.get("location")).toMatch(/\/console#.*token=/);
});

test("added posts keep their whole ids, their authors and their place after a reload", async ({ site, stack }) => {
  const page = await open(site, stack.url);
  const long = `https://example.com/${"a".repeat(200)}`;
  const ids = [`${long}1`, `${long}2`, '<img src=x onerror="alert(1)">'];
  await stack.backend.describe({ type: "post", item: ids[1] }, { author: "linus" });
  await becomes(async () => (await stack.backend.admin.inspect({ type: "post", item: ids[1] })).author, "linus");
  await page.click("[value=grace]");
  await add(page, "x".repeat(257));
  await eventually(async () => expect(await textOf(page, "#refusal")).toContain("the limit is 256"));
  for (const id of ids) {
    await add(page, id);
    await says(page, "#posts article:last-child h3", id);
  }

  await page.reload();
  await says(page, "#users [aria-pressed=true]", "grace");
  await says(page, "#posts article:nth-child(n+5) h3", ids.join(" | "));
  await says(page, "#posts article:nth-child(n+5) .byline", "grace | linus | grace");
  expect(await page.evaluate(() => [document.images.length, document.body.scrollWidth <= innerWidth])).toEqual([0, true]);

  for (const item of ids) await stack.backend.as("ada").like({ type: "post", item });
  await page.locator("#more-top").click();
  await becomes(() => page.$$eval("#top li", (rows) => rows.length), 7);
  await says(page, "#trouble", "");
});

testWith({ flags: [] })(
  "it works on a plain stack, and recovers from a cut connection and a restart",
  async ({ site, stack, network }) => {
    const page = await open(site, network.url);
    expect(await textOf(page, "#answers")).toContain("--demo");
    network.inject(/./, cut);
    await says(page, "#trouble", "likes dev does not answer. Trying again…");
    await page.click(buttonOf("post", "old-synth"));
    await stack.stop();
    await stack.start({ flags: [] });
    network.mend();
    await says(page, "#liked", "old-synth");
    await says(page, "#top li", "night-train 9 | sourdough 7 | tide-pools 4 | old-synth 3");
    await says(page, "#trouble", "");
  },
);
