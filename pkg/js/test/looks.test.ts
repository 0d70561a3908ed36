// The button can be seen and reached on any page.
import { expect } from "vitest";
import { violationsOf } from "./support/accessibility.js";
import { testWithRow as test } from "./support/fixtures.js";
import { gatewayError, WRITES } from "./support/network.js";
import { buttonFor } from "./support/site.js";
import { becomes, type Tab } from "./support/tab.js";

const ARTICLE = buttonFor("A", "article");

/** WCAG's ratio of two CSS colours. */
function contrast(tab: Tab, ...colours: [string, string]): Promise<number> {
  return tab.page.evaluate((colours) => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
    const [a, b] = colours.map((colour) => {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
      const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data]
        .map((byte) => byte / 255)
        .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    });
    return Math.max(a / b, b / a);
  }, colours);
}

const coloursOf = (tab: Tab, name: string): Promise<[string, string]> =>
  tab.page.evaluate(
    (name): [string, string] => [getComputedStyle(part(name)).color, getComputedStyle(part(name)).backgroundColor],
    name,
  );

// Neither declares a colour scheme.
for (const [color, background] of [
  ["#222", "#f4f4f4"],
  ["#ddd", "#222"],
  ["#767676", "#fff"],
  ["#777", "#000"],
  ["#999", "#000"],
]) {
  test(`every kind is accessible, with 4.5:1 of contrast, in ${color} on ${background}`, async ({ site, stack, network }) => {
    for (const type of ["article", "message", "answer", "bookmark"]) await stack.backend.as("ada").like({ type, item: "A" });
    const kinds = ["message", "answer", "bookmark"].map((type) => `<p>${buttonFor("A", type)}</p>`).join("");
    const tab = await site.visit(
      `<style>body { color: ${color}; background: ${background}; padding: 4em }</style>${ARTICLE}${kinds}`,
    );
    await tab.shows({ liked: true }, 3);
    network.inject(WRITES, gatewayError(409));
    await tab.click();
    await tab.shows({ liked: true, message: "Not saved. Try again." });
    expect(await violationsOf(tab.page)).toEqual([]);
    expect(await contrast(tab, ...(await coloursOf(tab, "message")))).toBeGreaterThanOrEqual(4.5);
    expect(await contrast(tab, (await coloursOf(tab, "button"))[0], background)).toBeGreaterThanOrEqual(4.5);

    await tab.click("more");
    expect(await violationsOf(tab.page)).toEqual([]);
    expect(await contrast(tab, ...(await coloursOf(tab, "reactions")))).toBeGreaterThanOrEqual(4.5);
  });
}

test("the menu is whole and near, in each corner and in a card that clips", async ({ site }) => {
  const corners = ["top:0;left:0", "top:0;right:0", "bottom:0;left:0", "bottom:0;right:0"];
  const cards = corners.map((corner) => `<div style="position:fixed;${corner};overflow:hidden;contain:paint">${ARTICLE}</div>`);
  const tab = await site.visit(cards.join(""));
  await becomes(() => tab.page.evaluate(() => part("more").hidden), false);
  for (const n of corners.keys()) {
    await tab.click("more", n);
    const seen = await tab.page.evaluate((n) => {
      const menu = part("reactions", n).getBoundingClientRect();
      const host = button(n).getBoundingClientRect();
      const onTop = [...part("reactions", n).children].map((choice) => {
        const { x, y, width, height } = choice.getBoundingClientRect();
        return choice.contains(button(n).shadowRoot?.elementFromPoint(x + width / 2, y + height / 2) ?? null);
      });
      const gap = Math.max(menu.top - host.bottom, host.top - menu.bottom, menu.left - host.right, host.left - menu.right);
      return { onTop, near: gap >= 0 && gap < 16, within: menu.left >= 0 && menu.right <= innerWidth };
    }, n);
    expect(seen, corners[n]).toEqual({ onTop: [true, true, true, true], near: true, within: true });
  }
});

test("nothing shifts under the finger", async ({ site, stack, network }) => {
  for (const user of "123456789") await stack.backend.as(user).like({ type: "article", item: "A" });
  const tab = await site.visit(
    `<p style="text-align:center">${ARTICLE}${buttonFor("M", "message")}${buttonFor("Q", "answer")}</p>`,
  );
  await tab.shows({ count: "9" });
  await tab.shows({ count: "0" }, 2);
  const places = () =>
    tab.page.evaluate(() =>
      [part("button"), part("more"), part("👀", 1), part("down", 2)].map((node) => JSON.stringify(node.getBoundingClientRect())),
    );
  const before = await places();
  await tab.click();
  await tab.click("👍", 1);
  await tab.click("down", 2);
  expect(await places()).toEqual(before);
  await tab.shows({ count: "-1", waiting: false }, 2);
  await tab.click("more");
  await tab.click("love");
  await tab.shows({ pressed: ["love 10"], waiting: false });
  network.inject(WRITES, gatewayError(409));
  await tab.click();
  await tab.shows({ message: "Not saved. Try again." });
  expect(await places()).toEqual(before);
});

test("a page's own style reaches the parts", async ({ site }) => {
  const parts = ["button", "icon", "count", "more", "reactions", "reaction", "message"];
  const style = `${parts.map((name) => `like-button::part(${name})`)} { z-index: 7 } like-button { --like-color: rgb(1, 2, 3) }`;
  const tab = await site.visit(`<style>${style}</style>${ARTICLE}`);
  await tab.shows({ count: "0" });
  await tab.click();
  await tab.shows({ liked: true, waiting: false });
  expect(await tab.page.evaluate((parts) => parts.filter((name) => getComputedStyle(part(name)).zIndex !== "7"), parts)).toEqual(
    [],
  );
  expect((await coloursOf(tab, "button"))[0]).toBe("rgb(1, 2, 3)");
});

test("on a page whose own grey is too pale, the button's colour still has 4.5:1", async ({ site }) => {
  const tab = await site.visit(`<style>body { color: #999; background: #fff }</style>${ARTICLE}`);
  await tab.click();
  await tab.shows({ liked: true });
  expect(await contrast(tab, (await coloursOf(tab, "button"))[0], "#fff")).toBeGreaterThanOrEqual(4.5);
});

for (const [type, name] of [
  ["answer", "up"],
  ["bookmark", "button"],
]) {
  test(`with an emoji for its icon, the ${type} has a ring when it is on`, async ({ site }) => {
    const tab = await site.visit(buttonFor("X", type));
    await tab.page.evaluate(() => configure({ icons: { up: "🔥", bookmark: "⭐" } }));
    const ring = (): Promise<string> => tab.page.evaluate((name) => part(name) && getComputedStyle(part(name)).borderColor, name);
    await becomes(ring, "rgba(0, 0, 0, 0)");
    await tab.click(name);
    await tab.shows({ liked: true, waiting: false });
    await becomes(ring, (await coloursOf(tab, name))[0]);
  });
}

/** Whether a button's message can be read, and touches the control with this name. */
const isBeside = (tab: Tab, name: string, n = 0): Promise<boolean> =>
  tab.page.evaluate(
    (name, n) => {
      const [message, control] = [part("message", n), part(name, n)].map((node) => node.getBoundingClientRect());
      const gap = Math.max(
        message.top - control.bottom,
        control.top - message.bottom,
        message.left - control.right,
        control.left - message.right,
      );
      return (
        gap < 16 &&
        message.top >= 0 &&
        message.bottom <= innerHeight &&
        part("message", n).checkVisibility({ opacityProperty: true })
      );
    },
    name,
    n,
  );

test("the message is beside the chip that was tapped, when the first has scrolled away", async ({ site, network }) => {
  const style = "like-button { width: 4em; row-gap: 4em; margin-bottom: 200vh }";
  const tab = await site.visit(`<style>${style}</style>${buttonFor("M", "message")}`);
  await tab.shows({ count: "0 0 0 0" });
  network.inject(WRITES, gatewayError(409));
  await tab.page.evaluate(() => scrollTo(0, 120));
  await tab.click("❤️");
  await tab.shows({ message: "Not saved. Try again." });
  expect(await tab.page.evaluate(() => part("👍").getBoundingClientRect().bottom)).toBeLessThan(0);
  await becomes(() => isBeside(tab, "❤️"), true);
});

test("a refusal follows its item to another button, when a list reuses them", async ({ site, network }) => {
  const tab = await site.visit(`<p>${buttonFor("X")}</p><p>${buttonFor("Y")}</p>`, { frozen: true });
  await tab.shows({ count: "0" });
  network.inject(WRITES, gatewayError(409));
  await tab.click();
  await tab.page.evaluate(() => {
    button(1).setAttribute("item", "X");
    button(0).setAttribute("item", "W");
  });
  await tab.page.hover("[item=X]");
  await tab.comesToShow({ message: "Not saved. Try again." }, 1);
  expect([(await tab.look()).message, await isBeside(tab, "button", 1)]).toEqual(["", true]);
});

test("a refusal is cleared as it fades, and the next is seen again", async ({ site }) => {
  const tab = await site.visit(buttonFor("X"), { user: "" });
  await tab.shows({ count: "0" });
  for (let round = 0; round < 2; round++) {
    const opacity = await tab.page.evaluate(async () => {
      const refused = new Promise((heard) => addEventListener("like-error", heard));
      part("button").click();
      await refused;
      const { opacity } = getComputedStyle(part("message"));
      for (const fade of part("message").getAnimations()) fade.finish();
      return opacity;
    });
    expect(opacity).toBe("1");
    await tab.shows({ message: "" });
  }
});

test("on a right-to-left page, a message and a score keep their own direction", async ({ site, stack }) => {
  await stack.backend.as("grace").like({ type: "answer", item: "Q" }, { reaction: "down" });
  const tab = await site.visit(`<p dir="rtl">${buttonFor("Q", "answer")}</p>`, { user: "" });
  await tab.shows({ count: "-1" });
  await tab.click("up");
  await tab.shows({ message: "Sign in first." });
  const directions = (): Promise<string[]> =>
    tab.page.evaluate(() => ["message", "score"].map((name) => getComputedStyle(part(name)).direction));
  expect(await directions()).toEqual(["ltr", "ltr"]);
  await tab.page.evaluate(() => configure({ text: { signIn: "יש להתחבר." } }));
  expect(await directions()).toEqual(["rtl", "ltr"]);
});
