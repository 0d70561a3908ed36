// Finding the likes, the user or the item that a moderator means.
import { expect } from "vitest";
import { routeTo, stored, test } from "./support/console.js";
import { becomes } from "./support/tab.js";

const HOUR_MS = 3600_000;

test("a burst behind 600 newer likes is on the chart, and can be picked and investigated", async ({ desk, stack }) => {
  const post = { type: "post", item: "X" };
  const start = (Math.floor(Date.now() / HOUR_MS) - 30) * HOUR_MS;
  const likes = (name: string, n: number, fromMs: number, overMs: number) =>
    Array.from({ length: n }, (_, i) => ({ ...post, user: name + i, at: new Date(fromMs + (i * overMs) / n).toISOString() }));
  await stack.backend.admin.import(likes("bot", 300, start, HOUR_MS / 4));
  await stack.backend.admin.import(likes("reader", 600, start + 2 * HOUR_MS, 24 * HOUR_MS));
  await becomes(async () => (await stack.backend.count(post)).count, 900);
  await desk.signIn(routeTo("item", post));
  await desk.says(".legend", "Busiest: 300 likes");
  await desk.tabTo("To ", "Home");
  await desk.says(".pick-bar", /^300 likes/);
  await desk.click("Investigate this stretch");
  await desk.says(".figures", "300 arrived in this stretch");
  await desk.click("Pick reaction like");
  await desk.says(".pick-bar", /^300 likes with the reaction “like” in this stretch .* Block 300 accounts/);
});

test("all the downvotes, or one account's vote, can be removed", async ({ desk, stack }) => {
  const answer = { type: "answer", item: "Q" };
  for (const [user, reaction] of Object.entries({ ada: "up", bo: "up", eve: "down", mal: "down" })) {
    await stack.backend.as(user).like(answer, { reaction });
  }
  await stored(stack);
  await desk.signIn(routeTo("item", answer));
  for (const [pick, outcome] of [
    ["Pick reaction down", "took 2 likes out"],
    ["Pick account ada", "took 1 like out"],
  ]) {
    await desk.click(pick);
    await desk.click("Remove likes…");
    await desk.confirm("Remove", "brigade", outcome);
  }
  expect((await stack.backend.likers(answer)).users).toMatchObject([{ user: "bo" }]);
});

test("an id with a stray space is warned of, on its screen and before it is acted on", async ({ desk, stack }) => {
  await stack.backend.as("ada").like({ type: "post", item: "p1" });
  await stored(stack);
  await desk.signIn();
  for (const [route, action] of [
    [(end: string) => routeTo("user", { user: `ada${end}` }), "Block…"],
    [(end: string) => routeTo("item", { type: "post", item: `p1${end}` }), "Lock…"],
  ] as const) {
    await desk.go(route(""));
    expect(await desk.text(".note.warning")).toBe("");
    await desk.go(route(" "));
    await desk.says(".note.warning", "begins or ends with a space");
    await desk.click(action);
    await desk.says("dialog .note.warning", "begins or ends with a space");
    await desk.click("Cancel");
  }
});

test("a date that has passed, and a link that was cut short, get the console's own words", async ({ desk, network }) => {
  const token = await desk.signIn(routeTo("user", { user: "ada" }));
  await desk.click("Block…");
  await desk.fill("Reason", "rude");
  await desk.choose("How long", "date");
  const refusal = await (await desk.control("Ends")).evaluate((node) => {
    const field = Object.assign(node as HTMLInputElement, { value: "2020-01-01T10:00" });
    field.dispatchEvent(new Event("input"));
    return field.validationMessage;
  });
  expect(refusal).toBe("That time has passed. Choose a later one.");
  await desk.click("Block");
  expect(network.seen(/^PUT/)).toEqual([]);

  await desk.go(routeTo("item", { type: "post", item: "X", since: "2026-0" }));
  await desk.says("main", "It may have been cut short.");
  await desk.page.goto(`${desk.url}#token=${token.slice(0, 30)}`);
  await desk.says("[role=alert]", "was cut short");
});
