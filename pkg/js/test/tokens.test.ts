// Tokens that expire, stall or cannot be had.
import { expect } from "vitest";
import { test } from "./support/fixtures.js";
import { cut, READS, WRITES } from "./support/network.js";
import { buttonFor, buttonsFor } from "./support/site.js";
import { becomes, type Tab } from "./support/tab.js";

const X = buttonFor("X");
const x = { type: "post", item: "X" };

test("an old tab with an expired token does not undo a new tab's like", async ({ site, stack, network }) => {
  const dead = await stack.deadToken("ada");
  const old = await site.visit(X, { token: dead, frozen: true });
  const tab = await site.visit(X, { frozen: true });
  await tab.shows({ count: "0" });
  await tab.click();
  await becomes(() => old.tick(1000).then(() => network.statuses(WRITES)[0]), 401);
  await old.page.evaluate(() => answered);
  await old.tick(0);
  await tab.comesToShow({ waiting: false });
  expect(await stack.held("ada", "X")).toEqual(["like"]);
  expect(await tab.heard()).toMatchObject([{ name: "like-change", reaction: "like" }]);
  await old.shows({ liked: true, count: "1", message: "" });
});

test("the user's likes fill in once an expired token is renewed", async ({ site, stack, network }) => {
  await stack.backend.as("ada").like(x);
  const tab = await site.visit(X, { token: await stack.deadToken("ada"), frozen: true });
  await tab.shows({ liked: false, count: "1" });
  await tab.tick(10 * 60_000);
  expect(network.statuses(READS)).toEqual([401, 200]);
  await tab.setMeta(await stack.token("ada"));
  await tab.comesToShow({ liked: true, count: "1" });
});

test("a tap just after the renewal does not count the user twice", async ({ site, stack }) => {
  for (const item of ["P0", "P1"]) await stack.backend.as("ada").like({ type: "post", item });
  const tab = await site.visit(buttonsFor(2), { token: await stack.deadToken("ada"), frozen: true });
  await tab.shows({ liked: false, count: "1" });
  await tab.setMeta(await stack.token("ada"));
  const atOnce = await tab.page.evaluate(() => {
    part("button").click();
    return part("button").ariaLabel;
  });
  expect(atOnce).toBe("Like 1");
  await tab.shows({ liked: true, count: "1" }, 1);
});

test("a like whose answer is lost stays on show when the token expires", async ({ site, stack, network }) => {
  const tab = await site.visit(X, { frozen: true });
  await tab.shows({ count: "0" });
  network.inject(WRITES, (pass) => pass().then(() => cut(pass)), 1);
  await tab.click();
  await tab.tick(500);
  await tab.shows({ message: "Still saving…" });
  await tab.setMeta(await stack.deadToken("ada"));
  await tab.comesToShow({ message: "Sign in first." });
  await tab.page.evaluate(() => configure({}));
  await becomes(() => tab.tick(0).then(() => network.statuses(READS).slice(-2)), [401, 200]);
  await tab.page.evaluate(() => answered);
  expect(await tab.look()).toMatchObject({ liked: true, count: "1" });

  await tab.setMeta(await stack.token("ada"));
  await tab.comesToShow({ liked: true, waiting: false, count: "1", message: "" });
});

test("a token function that throws once signs nobody out", async ({ site, stack }) => {
  await stack.backend.as("ada").like({ type: "post", item: "P1" });
  const tab = await site.visit(buttonsFor(2), { user: "", frozen: true });
  await tab.page.evaluate(
    (token) => {
      const give = async (): Promise<string> => {
        if (document.title !== "failing") return token;
        document.title = "";
        throw Error("the login service is away");
      };
      configure({ token: give });
    },
    await stack.token("ada"),
  );
  await tab.shows({ liked: true }, 1);
  await tab.page.evaluate(() => {
    document.title = "failing";
    part("button").click();
  });
  await tab.shows({ liked: true, waiting: true, message: "Still saving…" });
  await tab.shows({ liked: true }, 1);
  await tab.comesToShow({ liked: true, waiting: false, message: "" });
  expect(await stack.held("ada", "P0")).toEqual(["like"]);
});

test("a click whose token function only throws does not become a visitor's, for the next user to claim", async ({
  site,
  network,
}) => {
  const tab = await site.visit(buttonFor("A", "article"), { user: "", frozen: true });
  await tab.page.evaluate(() => configure({ token: () => Promise.reject(Error("the login service is away")) }));
  await tab.comesToShow({ count: "0" });
  await tab.click();
  await tab.page.evaluate(() => Object.assign(pageOptions, { clockErrorMs: 30_000 }));
  await tab.tick(31_000);
  await tab.shows({ liked: false, waiting: false, message: "Not saved. Try again." });
  expect(network.seen(WRITES)).toEqual([]);
});

test("Ann's click with a dead token says nothing to Bob, and waits for her", async ({ site, stack, network }) => {
  const tab = await site.visit(buttonsFor(2), { user: "ann", frozen: true });
  await tab.shows({ count: "0" });
  network.inject(WRITES, cut, 1);
  await tab.setMeta(await stack.deadToken("ann"));
  await tab.click();
  await tab.comesToShow({ waiting: true, message: "Sign in first." });
  const before = (await tab.heard()).length;

  await tab.page.evaluate(
    (token) => {
      configure({ token });
      part("button", 1).click();
    },
    await stack.token("bob"),
  );
  await tab.comesToShow({ liked: true, waiting: false, message: "" }, 1);
  expect(await tab.look()).toMatchObject({ liked: false, message: "" });
  expect((await tab.heard()).slice(before)).toMatchObject([{ name: "like-change", item: "P1" }]);

  await tab.page.evaluate((token) => configure({ token }), await stack.token("ann"));
  await tab.comesToShow({ liked: true, waiting: false });
  expect(await stack.held("ann", "P0")).toEqual(["like"]);
});

test("the call to sign in goes once the token is renewed", async ({ site, stack }) => {
  const tab = await site.visit(X, { token: await stack.deadToken("ada"), frozen: true });
  await tab.shows({ count: "0" });
  await tab.click();
  await tab.comesToShow({ liked: false, message: "Sign in first." });
  await tab.setMeta(await stack.token("ada"));
  await tab.comesToShow({ liked: false, message: "" });
});

for (const way of ["throws", "rejects"]) {
  test(`a click made while the token function ${way} is not the next user's, and Ann's earlier one is hers`, async ({
    site,
    stack,
    network,
  }) => {
    const tab = await site.visit(buttonsFor(2), { user: "", frozen: true });
    await tab.page.evaluate(
      (token, way) => {
        const give = (): string => {
          if (document.title === "signed out") throw Error("login required");
          return token;
        };
        configure({ token: way === "throws" ? give : async () => give() });
      },
      await stack.token("ann"),
      way,
    );
    await tab.shows({ count: "0" });
    await tab.click();
    await tab.page.evaluate(() => {
      document.title = "signed out";
    });
    for (const n of [0, 1]) await tab.click("button", n);
    await tab.tick(60_000);
    await tab.shows({ liked: true, waiting: true, message: "Still saving…" }, 1);
    expect(await tab.stored()).toEqual([expect.stringMatching(/"P0".*"on":true/)]);

    await site.follow(tab, buttonsFor(2), { user: "bob" });
    await tab.shows({ liked: false, waiting: false, count: "0" }, 1);
    await site.follow(tab, buttonsFor(2), { user: "ann" });
    await tab.shows({ liked: true, waiting: false, count: "1" });
    expect(network.seen(/^DELETE|^PUT .*item=P1/)).toEqual([]);
  });
}

/** Clicks before the login library is ready. It then tells the button, and names first for the click and next from then on. */
async function clickAtStartUp(tab: Tab, first: string, next: string): Promise<void> {
  await tab.shows({ count: "0" });
  await tab.page.evaluate((token) => {
    const ready = new Promise((done) => addEventListener("ready", done));
    const { dataset } = document.body;
    dataset.token = token;
    configure({ token: () => Promise.all([dataset.token, ready]).then(([token]) => token) });
  }, first);
  await tab.click();
  await tab.page.evaluate((token) => {
    document.body.dataset.token = token;
    dispatchEvent(new Event("ready"));
    configure({});
  }, next);
}

test("a click is stored although the login library calls configure as it starts", async ({ site, stack }) => {
  const tab = await site.visit(X, { user: "", frozen: true });
  const token = await stack.token("ann");
  await clickAtStartUp(tab, token, token);
  await tab.comesToShow({ liked: true, waiting: false, count: "1", message: "" });
  expect(await stack.held("ann", "X")).toEqual(["like"]);
});

test("a click at start-up belongs to the user of the first token", async ({ site, stack }) => {
  const tab = await site.visit(X, { user: "", frozen: true });
  await clickAtStartUp(tab, await stack.token("ann"), await stack.token("bob"));
  await tab.comesToShow({ liked: false, waiting: false, count: "1" });
  expect([await stack.held("ann", "X"), await stack.held("bob", "X")]).toEqual([["like"], []]);
});
