// The menu of further reactions, and the picker that fills it for a type with any emoji.
import { base, type Settings, settings } from "./settings.js";
import type { Rules } from "./types.js";

/** What /v1/like-picker.js exports. */
export interface PickerModule {
  showPicker(menu: HTMLElement, rules: Rules, settings: Settings, choose: (reaction: string) => void): void;
}

let pickerFailures = 0;

/** Readies a menu that has just opened. Until the picker has come, and if it does not, the menu offers the default reaction. */
export function offer(menu: HTMLElement, rules: Rules, choose: (reaction: string) => void): void {
  if (rules.any) {
    // A browser does not ask again for a module that failed, unless its address differs.
    import(/* webpackIgnore: true */ /* @vite-ignore */ `${base()}like-picker.js#${pickerFailures}`).then(
      (picker: PickerModule) => picker.showPicker(menu, rules, settings, choose),
      () => pickerFailures++,
    );
  } else {
    // The element may have had another type.
    menu.querySelector("[part=picker]")?.remove();
  }
  menu.querySelector("button")?.focus();
}

/** Arrows move the focus, and Tab closes it. */
export function operate(menu: HTMLElement, opener: HTMLElement): void {
  // Chromium does not give the focus back by itself in a shadow root.
  menu.onbeforetoggle = () => {
    if (menu.matches(":focus-within")) opener.focus();
  };
  menu.onkeydown = (event) => {
    const forward = menu.matches(":dir(rtl)") ? -1 : 1;
    const step = { ArrowDown: 1, ArrowUp: -1, ArrowRight: forward, ArrowLeft: -forward }[event.key];
    const choices = [...menu.children] as HTMLElement[];
    if (event.key === "Tab") menu.togglePopover(false);
    if (!step) return;
    event.preventDefault();
    choices.at((choices.indexOf(event.target as HTMLElement) + step) % choices.length)?.focus();
  };
}
