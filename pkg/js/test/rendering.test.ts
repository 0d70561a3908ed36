// A page that a server has rendered.
import { expect } from "vitest";
import { engine } from "./support/browser.js";
import { testWith } from "./support/fixtures.js";
import { cut, gate, READS } from "./support/network.js";
import { becomes } from "./support/tab.js";

const test = testWith({
  types: { post: {}, answer: { reactions: { up: 1, down: -1 } }, message: { reactions: "any", several: true } },
});

const quoted = (value: object): string => `"${JSON.stringify(value).replaceAll("&", "&amp;").replaceAll('"', "&quot;")}"`;

const rendered = (entry: { type: string; item: string }): string =>
  `<like-button type="${entry.type}" item="${entry.item}" state=${quoted(entry)}></like-button>`;

test("with state and the types, a button is whole before the stack has answered", async ({ site, stack, network }) => {
  const refs = ["post", "answer", "message"].map((type) => ({ type, item: "X" }));
  for (const ref of refs) for (const user of ["ada", "grace"]) await stack.backend.as(user).like(ref);
  const entries = await stack.backend.as("ada").counts(refs);
  await stack.backend.as("linus").like(refs[0]);
  const mend = network.inject(/^\w+ \/v1\/(counts|config)/, cut);
  const tab = await site.visit(
    `<meta name="likes-config" content=${quoted(await stack.backend.config())}>${entries.map(rendered).join("")}`,
  );
  expect(await tab.look(0)).toMatchObject({ pressed: ["Like 2"] });
  expect(await tab.look(1)).toMatchObject({ pressed: ["Vote up"], count: "2" });
  expect(await tab.look(2)).toMatchObject({ pressed: ["👍 2"] });

  mend();
  await tab.shows({ pressed: ["Like 3"] });
  await tab.page.evaluate(() => button().setAttribute("state", `${button().getAttribute("state")} `));
  expect((await tab.look()).count).toBe("3");
});

test("a state that is another item's, or is none, is not shown", async ({ site, network }) => {
  network.inject(READS, cut);
  const entry = { type: "post", item: "X", count: 7 };
  const odd = ["{", "null", "7"].map((state, i) => `<like-button item="${i}" state="${state}"></like-button>`);
  const tab = await site.visit(rendered(entry) + odd.join(""));
  await tab.shows({ count: "7" });
  for (const n of [1, 2, 3]) expect((await tab.look(n)).count).toBe("");
  await tab.page.evaluate(() => button().setAttribute("item", "Y"));
  expect((await tab.look()).count).toBe("");
  await tab.page.evaluate((state) => button().setAttribute("state", state), JSON.stringify({ ...entry, item: "Y", count: 9 }));
  expect((await tab.look()).count).toBe("9");
});

test("null in a state stands for a field that is left out", async ({ site, network }) => {
  network.inject(READS, cut);
  const empty = { item: "X", score: null, reactions: null, liked: null, held: null, locked: null };
  const entries = [
    { ...empty, type: "post", count: 7 },
    { ...empty, type: "answer", count: null },
    { ...empty, type: "message", count: 0 },
  ];
  const tab = await site.visit(entries.map(rendered).join(""), { frozen: true });
  await tab.shows({ count: "7", pressed: [] });
  await tab.click("up", 1);
  await tab.shows({ count: "", pressed: ["Vote up"] }, 1);
  await tab.click("more", 2);
  expect(site.uncaught).toEqual([]);
});

/** The advice of docs/button.md. */
const RESERVE = "like-button:not(:defined) { display: inline-flex; vertical-align: middle; min-height: calc(2.05em + 2px) }";

const PAGES = {
  "state, and a script that blocks rendering": { state: true, blocking: true, style: "", steady: true },
  "state, and room kept for a late script": { state: true, blocking: false, style: RESERVE, steady: true },
  "state, and no room kept for a late script": { state: true, blocking: false, style: "", steady: false },
  "no state": { state: false, blocking: false, style: "", steady: false },
};

for (const [name, { state, blocking, style, steady }] of Object.entries(PAGES)) {
  // Only Chromium measures it.
  test.skipIf(engine !== "chromium")(
    `a chat of 30 messages ${steady ? "keeps still" : "shifts"} with ${name}`,
    async ({ site, stack, network }) => {
      const refs = Array.from({ length: 30 }, (_, i) => ({ type: "message", item: `M${i}` }));
      // A script that comes late can keep one line still. One that blocks rendering has no such limit.
      const emoji = [..."👍🎉👀😂🙏🔥🚀💯🤔"].slice(0, style ? 3 : 9);
      for (const [i, ref] of refs.entries()) {
        for (const reaction of emoji.slice(0, (i * 7) % (emoji.length + 1)))
          await stack.backend.as("ada").like(ref, { reaction });
      }
      const entries = await stack.backend.as("ada").counts(refs);
      const buttons = entries.map((entry) =>
        state ? rendered(entry) : `<like-button type="message" item="${entry.item}"></like-button>`,
      );
      const address = site.serve(
        "/chat",
        `<!doctype html><head><meta name="likes-token" content="${await stack.token("ada")}">
      ${state ? `<meta name="likes-config" content=${quoted(await stack.backend.config())}>` : ""}<style>${style}</style>
      <script type="module" ${blocking ? 'blocking="render"' : ""} src="${network.url}/v1/like-button.js"></script></head>
      ${buttons.map((button, i) => `<p>Message ${i}, which says a few words.</p><div>${button}</div>`).join("")}`,
      );
      // What is late comes after the page has been painted.
      const painted = gate();
      network.inject(blocking ? /^(GET|POST) \/v1\/(counts|config)/ : /./, (pass) => painted.opened.then(pass));
      const page = await site.newPage();
      await page.setViewport({ width: 390, height: 844 });
      await page.evaluate((address) => void setTimeout(() => location.assign(address)), address);
      await becomes(() => page.evaluate(() => performance.getEntriesByName("first-contentful-paint").length), 1);
      // One more like shows when the stack's answer has been painted too.
      await stack.backend.as("grace").like(refs[29]);
      painted.open();
      await becomes(async () => !!(await page.$('[item=M29] >>> [aria-label="👍 2"]')), true);
      const shift = await page.evaluate(async () => {
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
        const observer = new PerformanceObserver(() => {});
        observer.observe({ type: "layout-shift", buffered: true });
        return observer.takeRecords().reduce((sum, entry) => sum + entry.toJSON().value, 0);
      });
      if (process.env.LIKES_TEST_FIGURES) console.log(`Layout shift with ${name}: ${shift}`);
      expect(shift < 0.01, `a shift of ${shift}`).toBe(steady);
    },
  );
}
