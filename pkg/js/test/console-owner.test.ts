// What the console shows a site's owner.
import { expect } from "vitest";
import { pageOf } from "../console/site.js";
import { violationsOf } from "./support/accessibility.js";
import { test as base, routeTo, stored } from "./support/console.js";
import type { Stack } from "./support/stack.js";
import { becomes } from "./support/tab.js";

const ORIGIN = "https://blog.example";
const VIEWER = { viewer: "1" };

const test = base.extend({
  stackOptions: { variables: { LIKES_CORS_ORIGINS: ORIGIN, LIKES_MONTHLY_BUDGET: "5" } },
}) as typeof base;

/** The item /post/N has N likes of N days ago. */
async function likeOverDays(stack: Stack): Promise<void> {
  const likesOf = (n: number) =>
    Array.from({ length: n }, (_, fan) => ({
      type: "post",
      item: `/post/${n}`,
      user: `fan${fan}`,
      at: new Date(Date.now() - n * 24 * 3600_000).toISOString(),
    }));
  await stack.backend.admin.import([1, 2, 3, 9, 10, 11, 12, 13, 14, 15, 16, 40].flatMap(likesOf));
  await stack.backend.as("ada").like({ type: "post", item: "https://spam.example/" });
  await stored(stack);
  await fetch(`${stack.url}/dev/reconcile`, { method: "POST" });
}

test("a viewer sees the chart, the most liked and the spending, and no person", async ({ desk, stack }) => {
  await likeOverDays(stack);
  await desk.signIn("/", VIEWER);
  await desk.says(".days", /^107 in 30 days Best: 16 on/);
  await desk.says(".ranking .id", /^\/post\/3 \| \/post\/2 \| \/post\/1 \| https:\/\/spam.example\/$/);
  await desk.says(".spending", "of a budget of $5.00");
  expect(await desk.text("h2, .top nav a")).toBe("Overview | Score by day | Most liked | Spent this month");
  const outward = await desk.page.$$eval("a[target]", (links) => links.map((link) => link.href));
  expect(outward).toEqual([3, 2, 1].map((n) => `${ORIGIN}/post/${n}`));
  expect(await violationsOf(desk.page)).toEqual([]);

  await desk.click("90 days");
  await desk.says(".days", /^147 in 90 days Best: 40 on/);
  await desk.click("All time");
  await desk.says(".ranking .id", /^\/post\/40 /);
  await desk.click("Show more");
  await becomes(async () => (await desk.page.$$(".ranking li")).length, 13);
  await desk.click("Details of /post/9");
  await desk.says("main", /9 likes.*9 in 30 days Best: 9 on/);
  expect(await desk.text()).not.toContain("fan");
  await desk.go(routeTo("user", { user: "ada" }));
  await desk.says("h1", "There is no such screen");
});

test("a viewer's address is a bookmark, until its user is blocked", async ({ desk, stack, site }) => {
  await desk.signIn("/", VIEWER);
  await desk.click("Month");
  await desk.says("[aria-label=Period] [aria-current=true]", "Month");
  await desk.click("Month");
  await desk.loaded();
  const later = await site.newPage();
  await later.goto(await desk.page.evaluate(() => location.href));
  const said = (selector: string) => () => later.$eval(selector, (node) => node.textContent);
  await becomes(said("[aria-label=Period] [aria-current=true]"), "Month");
  await stack.backend.admin.block("mo", "the link was lost");
  await later.reload();
  await becomes(said("h1"), "This link does not open the console");

  await desk.page.bringToFront();
  await desk.click("Sign out");
  await becomes(() => desk.page.evaluate(() => location.hash), "#/?window=month");
});

test("only a path, or an address of the site's own, is a link", () => {
  expect(pageOf("/a b?c#d", [ORIGIN])).toBe(`${ORIGIN}/a%20b?c#d`);
  expect(pageOf(`${ORIGIN}/a`, ["https://other.example", ORIGIN])).toBe(`${ORIGIN}/a`);
  const others = [
    "hello",
    "//spam.example",
    "/\\spam.example",
    `${ORIGIN}.spam.example/`,
    "javascript:alert(1)",
    `blob:${ORIGIN}/a`,
  ];
  expect(others.filter((id) => pageOf(id, [ORIGIN]))).toEqual([]);
  expect(pageOf("/a", [])).toBeUndefined();
});
