// What the console does when things have changed behind the screen.
import { expect } from "vitest";
import { Client } from "../src/client/index.js";
import { ADMIN, MODERATOR, plantRing, routeTo, stored, test } from "./support/console.js";
import { cut, gatewayError } from "./support/network.js";
import type { Stack } from "./support/stack.js";

const article = { type: "article", item: "A" };
const ALERT = "dialog [role=alert]";

const moderator = async (stack: Stack, name: string): Promise<Client> =>
  new Client({ url: stack.url, token: await stack.token(name, MODERATOR) });

const inDays = (days: number): Date => new Date(Date.now() + days * 24 * 3600_000);

async function likeAsVisitors(stack: Stack, ...numbers: number[]): Promise<void> {
  for (const n of numbers) await new Client({ url: stack.url, visitor: `${"v".repeat(24)}${n}` }).like(article);
  await stored(stack);
}

test("an undo in a filtered trail leaves another moderator's later block alone", async ({ desk, stack }) => {
  const [{ admin: mo }, { admin: zed }] = [(await moderator(stack, "mo")).with({ act: "both" }), await moderator(stack, "zed")];
  const until = inDays(1);
  for (const user of ["ada", "eve"]) await mo.wait(await mo.block(user, "rude", { until }));
  await zed.wait(await zed.block("eve", "fraud"));
  await desk.signIn(routeTo("audit", { by: "mo" }));
  await desk.click("Undo…");
  await desk.click("Undo");
  await desk.says(ALERT, "1 of 2 have been changed since, and nothing was undone");
  await desk.confirm("Undo", "", "Undid the block of 1 account.");
  expect((await mo.blocks()).users).toMatchObject([{ user: "eve", reason: "fraud" }]);
});

test("an undo in an old trail leaves a later lock alone", async ({ desk, stack }) => {
  const { admin } = await moderator(stack, "kim");
  await admin.wait(await admin.lock(article, "a pause"));
  await desk.signIn("/audit");
  await desk.click("Undo…");
  const { admin: zed } = await moderator(stack, "zed");
  await zed.wait(await zed.unlock(article));
  await zed.wait(await zed.lock(article, "a court order"));
  await desk.click("Unlock");
  await desk.says(ALERT, "changed since, so it was left alone");
  expect((await stack.backend.count(article)).locked).toBe(true);
});

test("a removal asks again if more likes have come, and then takes no more than it said", async ({ desk, stack, network }) => {
  await likeAsVisitors(stack, 1, 2);
  await desk.signIn(routeTo("item", article));
  await desk.click("Pick visitors");
  await desk.click("Remove likes…");
  await desk.says("dialog h2", "Remove 2 likes?");
  await likeAsVisitors(stack, 3, 4, 5, 6, 7);
  await desk.fill("Reason", "bought");
  const mend = network.inject(/^POST \/v1\/removals/, gatewayError(500));
  await desk.click("Remove");
  await desk.says(ALERT, /^Something went wrong in the service. It may have gone through/);
  mend();
  await desk.click("Remove");
  await desk.says(ALERT, "from 2 likes to 7 likes");
  await desk.says("dialog h2", "Remove 7 likes?");
  expect((await stack.backend.count(article)).count).toBe(7);

  await likeAsVisitors(stack, 8);
  await desk.confirm("Remove", "", "Removed the likes");
  expect((await stack.backend.admin.audit()).entries).toMatchObject([{ action: "remove", likes: 7, reason: "bought" }]);
});

test("blocking a group shortens no block, and its undo puts back those that it lengthened", async ({ desk, stack }) => {
  const { admin } = await moderator(stack, "kim");
  const ring = await plantRing(stack);
  await stored(stack);
  const [{ users }] = (await admin.investigate(ring)).groups;
  await desk.signIn(routeTo("item", { ...ring }));
  await desk.click("Pick this group");
  for (const [i, until] of [undefined, inDays(30), inDays(1)].entries())
    await admin.wait(await admin.block(users[i], "earlier", { until }));
  const terms = async (): Promise<string[]> =>
    (await admin.blocks()).users.map(({ user, reason, until }) => `${user} ${reason} ${until}`).sort();
  const before = await terms();
  await desk.click(`Block ${users.length} accounts…`);
  await desk.confirm("Block", "ring", `Blocked ${users.length - 2} accounts`);
  await desk.says(".notice.done", "Left alone 2 accounts already blocked for longer.");

  await desk.click("See the record");
  await desk.says(".records [aria-current]", `Blocked ${users.length - 2} accounts`);
  await desk.click("Undo…");
  await desk.says("dialog", `Will be blocked as before, until`);
  await desk.confirm("Undo", "", `Undid the block of ${users.length - 2} accounts`);
  expect(await terms()).toEqual(before);
});

test("undoing an unblock puts back the block's own end, and invents none", async ({ desk, stack }) => {
  const kim = await moderator(stack, "kim");
  const { admin } = kim;
  await admin.wait(await admin.block("ada", "rude", { until: inDays(30) }));
  await admin.wait(await admin.block("eve", "fraud"));
  const ends = async (): Promise<string[]> => (await admin.blocks()).users.map(({ user, until }) => `${user} ${until}`).sort();
  const before = await ends();
  for (const user of ["ada", "eve", "never-blocked"]) await admin.wait(await kim.with({ act: "amnesty" }).admin.unblock(user));
  await desk.signIn("/audit");
  await desk.click("Undo…");
  await desk.confirm("Undo", "by mistake", "Undid the unblock of 3 accounts");
  expect(await ends()).toEqual(before);
});

test("an act that is longer than a page is shown and undone whole", async ({ desk, stack }) => {
  const { admin } = (await moderator(stack, "kim")).with({ act: "sweep" });
  for (let n = 0; n < 150; n++) await admin.block(`bot${n}`, "bots");
  await stored(stack);
  await desk.signIn("/audit");
  await desk.says(".records li", /^Blocked 150 accounts/);
  await desk.click("Undo…");
  await desk.confirm("Undo", "", "Undid the block of 150 accounts");
  expect((await admin.blocks()).users).toEqual([]);
});

test("blocking a group leaves someone whom an admin has unblocked, and says so", async ({ desk, stack }) => {
  const { admin } = stack.backend;
  const ring = await plantRing(stack);
  await stored(stack);
  const [{ users }] = (await admin.investigate(ring)).groups;
  await admin.wait(await admin.unblock(users[0]));
  await desk.signIn(routeTo("item", { ...ring }));
  await desk.click("Pick this group");
  await desk.click(`Block ${users.length} accounts…`);
  await desk.confirm("Block", "ring", `Blocked ${users.length - 1} accounts`);
  await desk.says(".notice.done", "Left alone 1 on which an admin has decided otherwise.");
});

test("of two removals that overlap, each reports the true change in the count, and so does an undo", async ({ desk, stack }) => {
  const { admin } = await moderator(stack, "kim");
  await likeAsVisitors(stack, 1, 2);
  await stack.backend.as("ada").like(article);
  await stored(stack);
  await admin.wait(await admin.remove(article, { visitors: true }, "bought"));
  await admin.wait(await admin.remove(article, { reaction: "like" }, "all"));
  await desk.signIn("/audit");
  await desk.click("Undo…");
  await desk.confirm("Put back", "", "Put back 1 like.");
  expect((await stack.backend.count(article)).count).toBe(1);
});

test("an erasure whose answer is lost can be sent again, and says that it was", async ({ desk, stack, network }) => {
  await stack.backend.as("ada").like(article);
  await desk.signIn(routeTo("user", { user: "ada" }), ADMIN);
  await desk.click("Erase…");
  await desk.fill("Reason", "asked");
  await desk.click("I understand");
  network.inject(/^(DELETE|POST) /, (pass) => pass().then(() => cut(pass)), 1);
  await desk.click("Erase for good");
  await desk.says(ALERT, "It may have gone through");
  await desk.confirm("Erase for good", "", "Erased the user. An earlier try had no answer");
  expect(await stack.held("ada", "A", "article")).toEqual([]);
});

test("a lock that hangs can be given up, and sent again", async ({ desk, stack, network }) => {
  await desk.signIn(routeTo("item", article));
  await desk.click("Lock…");
  await desk.fill("Reason", "a pause");
  network.holdRequest(/^(PUT|PATCH) /);
  await desk.click("Lock");
  await desk.click("Stop waiting");
  await desk.says(ALERT, "You stopped waiting for the service. It may have gone through");
  await desk.confirm("Lock", "", "Locked the item.");
  expect((await stack.backend.count(article)).locked).toBe(true);
});

test("a block whose answer was lost is one act with its second try, and is undone whole", async ({ desk, stack, network }) => {
  await stack.backend.as("ada").like(article);
  await stored(stack);
  await desk.signIn(routeTo("user", { user: "ada" }));
  await desk.click("Block…");
  await desk.fill("Reason", "rude");
  network.inject(/^PUT /, (pass) => pass().then(() => cut(pass)), 1);
  await desk.click("Block");
  await desk.says(ALERT, "It may have gone through");
  await desk.confirm("Block", "", "Blocked");
  await desk.go("/audit");
  await desk.click("Undo…");
  await desk.confirm("Undo", "", "Undid the block of 1 account");
  expect((await stack.backend.admin.blocks()).users).toEqual([]);
  expect(network.seen(/audit\?act=/)).toEqual([]);
});

test("a lock whose answer was lost is one act with its second try, and is undone whole", async ({ desk, stack, network }) => {
  await desk.signIn(routeTo("item", article));
  await desk.click("Lock…");
  await desk.fill("Reason", "a pause");
  network.inject(/^PUT /, (pass) => pass().then(() => cut(pass)), 1);
  await desk.click("Lock");
  await desk.says(ALERT, "It may have gone through");
  await desk.confirm("Lock", "", "Locked");
  await desk.go("/audit");
  await desk.click("Undo…");
  await desk.says("dialog h2", "Unlock this item?");
  await desk.confirm("Unlock", "", "Unlocked the item.");
  expect((await stack.backend.count(article)).locked).toBeFalsy();
});

test("the undo of a block that was sent twice says that the account will be free", async ({ desk, stack }) => {
  const { admin } = (await moderator(stack, "kim")).with({ act: "twice" });
  for (const days of [1, 2]) await admin.wait(await admin.block("ada", "rude", { until: inDays(days) }));
  await desk.signIn("/audit");
  await desk.click("Undo…");
  await desk.says("dialog", "Will be able to like: ada");
  await desk.confirm("Undo", "", "Undid the block of 1 account");
  expect((await admin.blocks()).users).toEqual([]);
});
