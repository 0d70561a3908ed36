import { expect } from "vitest";
import { becomes, type Tab } from "./tab.js";

/** The names of a button's controls, in their order. */
export const rowOf = (tab: Tab, n = 0): Promise<unknown[]> =>
  tab.page.evaluate(
    (n) =>
      [...(button(n).shadowRoot?.children ?? [])]
        .filter((node) => node.matches("button:not([hidden])"))
        .map((node) => node.ariaLabel),
    n,
  );

export const focused = (tab: Tab): Promise<unknown> => tab.page.evaluate(() => button().shadowRoot?.activeElement?.ariaLabel);

export async function openPicker(tab: Tab, n = 0): Promise<void> {
  await tab.click("more", n);
  await becomes(() => tab.page.evaluate((n) => part("picker", n)?.shadowRoot?.activeElement?.id, n), "search");
}

/** Searches, and chooses the first result by keyboard once it is the one that is wanted. */
export async function pick(tab: Tab, words: string, n = 0): Promise<void> {
  await openPicker(tab, n);
  // All at once, since the results of each further letter would take the selection away.
  await tab.paste(words);
  const first = (): Promise<unknown> =>
    tab.page.evaluate((n) => part("picker", n).shadowRoot?.querySelector("#search-results [role=option]")?.ariaLabel, n);
  await becomes(first, expect.stringContaining(words));
  await tab.page.keyboard.press("ArrowDown");
  await tab.page.keyboard.press("Enter");
}
