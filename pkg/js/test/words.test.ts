// Each cause has words that fit it.
import { expect } from "vitest";
import { test, testWith, testWithRow } from "./support/fixtures.js";
import { buttonFor, buttonsFor } from "./support/site.js";
import { becomes } from "./support/tab.js";

const X = buttonFor("X");

test("blocked", async ({ site, stack }) => {
  await stack.backend.admin.wait(await stack.backend.admin.block("ada"));
  const tab = await site.visit(X);
  await tab.shows({ count: "0" });
  await tab.click();
  await tab.shows({ liked: false, count: "0", message: "This account is blocked." });
  expect(await tab.heard()).toMatchObject([{ status: 403, error: "Error: this user is blocked", waiting: false }]);
});

testWith({ flags: [], variables: { LIKES_USER_WRITES_PER_MINUTE: "1", LIKES_USER_BURST: "1" } })("limited", async ({ site }) => {
  const tab = await site.visit(buttonsFor(2));
  await tab.shows({ count: "0" });
  await tab.click();
  await tab.shows({ liked: true, waiting: false });
  await tab.click("button", 1);
  await tab.shows({ liked: true, waiting: true, message: "Too fast. Saving soon." }, 1);
});

testWithRow("too many visitors from one address", async ({ site, stack }) => {
  for (const letter of "abcde") await stack.backend.asVisitor(letter.repeat(22)).like({ type: "article", item: "A" });
  const tab = await site.visit(buttonFor("A", "article"), { user: "" });
  await tab.shows({ count: "5" });
  await tab.click();
  await tab.shows({ liked: false, count: "5", message: "Too many likes for now." });
});

test("offline", async ({ site, stack }) => {
  const tab = await site.visit(X, { frozen: true });
  await tab.shows({ count: "0" });
  await tab.page.setOfflineMode(true);
  await tab.click();
  await tab.tick(500);
  await tab.shows({ liked: true, waiting: true, message: "Offline. Saving later." });
  await tab.page.setOfflineMode(false);
  await becomes(() => stack.held("ada", "X"), ["like"]);
  await tab.shows({ waiting: false, message: "" });
});

test("an unknown type, and a refused token", async ({ site }) => {
  const tab = await site.visit(X + buttonFor("X", "nonsense"));
  await tab.shows({ count: "0" });
  await tab.click("button", 1);
  await tab.shows({ liked: false, message: "This cannot be liked." }, 1);

  await tab.page.evaluate(() => configure({ token: "expired", text: { signIn: "<b>Log in</b>" } }));
  await tab.click();
  await tab.shows({ liked: false, message: "<b>Log in</b>" });
  expect(await tab.heard()).toMatchObject([
    { type: "nonsense", status: 404 },
    { type: "post", status: 401 },
  ]);
});
