// The menu of further reactions, and the picker that fills it for a type with any emoji.
import { page } from "./browser.js";
import { element } from "./controls.js";
import type { Settings } from "./settings.js";
import type { Rules } from "./types.js";

/** Two taps are one double tap if they are as near as this. */
const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PX = 24;

export interface Offer {
  rules: Rules;
  settings: Settings;
  held: string[];
  /** Takes what is typed until the picker has come. */
  search: HTMLInputElement;
  choose(reaction: string): void;
}

/** What /v1/like-picker.js exports. */
export interface PickerModule {
  /** Fails if the picker has no data or no database. */
  showPicker(menu: HTMLElement, offer: Offer): Promise<void>;
}

/** A browser does not ask again for a module that failed, unless its address differs. */
let pickerFailures = 0;

const loadPicker = (): Promise<PickerModule> =>
  import(/* webpackIgnore: true */ /* @vite-ignore */ `${page.base}like-picker.js#${pickerFailures}`).catch((error) => {
    pickerFailures++;
    throw error;
  });

/** Readies a menu that has just opened. Until the picker has come, and if it does not, the menu offers the default reaction. */
export async function offer(menu: HTMLElement, rules: Rules, held: string[], choose: Offer["choose"]): Promise<void> {
  if (!rules.any) {
    // The element may have had another type.
    menu.querySelector("[part=picker]")?.remove();
    return menu.querySelector("button")?.focus();
  }
  const { settings } = page;
  const { searchLabel } = settings.text;
  // With the focus on the default reaction, the space in "red heart" would choose it.
  const search = element("input", { "aria-label": searchLabel, placeholder: searchLabel }) as HTMLInputElement;
  menu.querySelector("input")?.remove();
  menu.prepend(search);
  search.focus();
  try {
    const picker = await loadPicker();
    await picker.showPicker(menu, { rules, settings, held, search, choose });
  } catch {
    if (search.matches(":focus")) menu.focus();
  }
  search.remove();
}

/** Arrows move the focus, and Tab closes it. */
export function operate(menu: HTMLElement, opener: HTMLElement): void {
  // Chromium does not give the focus back by itself in a shadow root.
  menu.onbeforetoggle = () => {
    if (menu.matches(":focus-within")) opener.focus();
  };
  // The picker keeps its clicks from bubbling.
  for (const node of [menu, opener])
    node.addEventListener("click", (first) => swallowSecondTap(first, opener), { capture: true });
  menu.addEventListener("keydown", (event) => event.key === "Escape" && close(menu, event), { capture: true });
  menu.onkeydown = (event) => {
    const isTyping = event.target instanceof HTMLInputElement;
    const forward = menu.matches(":dir(rtl)") ? -1 : 1;
    const sideways = !isTyping && { ArrowRight: forward, ArrowLeft: -forward };
    const step = ({ ArrowDown: 1, ArrowUp: -1, ...sideways } as Record<string, number>)[event.key];
    const choices = [...menu.children] as HTMLElement[];
    if (event.key === "Tab") menu.togglePopover(false);
    // The site's shortcuts must not take the search.
    if (isTyping) event.stopPropagation();
    if (!step) return;
    event.preventDefault();
    choices.at((choices.indexOf(event.target as HTMLElement) + step) % choices.length)?.focus();
  };
}

/** The key must not go on to close a dialog of the site's. */
function close(menu: HTMLElement, event: Event): void {
  event.preventDefault();
  event.stopPropagation();
  menu.togglePopover(false);
}

/** The first tap opens or closes the menu, so the second would land on something else. */
function swallowSecondTap(first: MouseEvent, opener: HTMLElement): void {
  const swallow = (second: MouseEvent): void => {
    const distancePx = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
    // A busy page stamps the second late, but the browser has still counted it.
    const isSoon = second.detail > 1 || second.timeStamp - first.timeStamp <= DOUBLE_TAP_MS;
    const isDouble = second.detail && isSoon && distancePx <= DOUBLE_TAP_PX;
    if (!isDouble || second.composedPath().includes(opener)) return;
    second.preventDefault();
    second.stopImmediatePropagation();
  };
  // A key's click has no detail.
  if (first.detail) addEventListener("click", swallow, { capture: true, once: true });
}
