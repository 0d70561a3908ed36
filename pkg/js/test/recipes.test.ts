// The manual's snippets, as they are written.
import { readFile } from "node:fs/promises";
import { stored } from "./support/console.js";
import { test } from "./support/fixtures.js";
import { becomes } from "./support/tab.js";

test("the bell shows what is new, and marks it as seen", async ({ site, stack }) => {
  const manual = await readFile(new URL("../../../docs/recipes.md", import.meta.url), "utf8");
  const [, html] = /## A bell.*?```html\n(.*?)```/s.exec(manual) ?? [];
  for (const user of ["ann", "bo"]) await stack.backend.as(user).like({ type: "post", item: "<b>42</b>" }, { author: "grace" });
  await stored(stack);
  const { page } = await site.visit(html.replace("https://YOUR-STACK", stack.url), { user: "grace" });
  const said = () => page.$eval("#bell", (bell) => bell.textContent);
  await becomes(said, "🔔 1bo and 1 more liked <b>42</b>");
  await page.click("summary");
  await becomes(said, "🔔 bo and 1 more liked <b>42</b>");
  await becomes(async () => (await stack.backend.as("grace").inbox()).unseen, 0);
});
