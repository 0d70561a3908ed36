// The script at /v1/like-picker.js: a picker of any emoji, which the button loads when its menu is first opened.
import type Database from "emoji-picker-element/database.js";
import english from "emoji-picker-element/i18n/en.js";
import Picker from "emoji-picker-element/picker.js";
import type { PickerModule } from "../element/menu.js";
import type { Settings } from "../element/settings.js";
import { dataAddress } from "./data.js";
import { putBestFirst } from "./search.js";
import { fullyQualified } from "./spelling.js";
import style from "./style.css";

const CUSTOM_NAME = /^:[\p{L}\p{M}\p{Nd}_+-]{1,64}:$/u;

/** One serves all buttons, and moves to the menu that is open. */
let loading: Promise<Picker> | undefined;
let onChoice: (reaction: string) => void;
const heldMarks = new CSSStyleSheet();

async function load(): Promise<Picker> {
  // The locale names its database, which a site's own copy of the library must not share.
  const picker = new Picker({ dataSource: dataAddress, locale: "en-x-likes" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(style);
  picker.shadowRoot?.adoptedStyleSheets.push(sheet, heldMarks);
  picker.part.add("picker");
  picker.addEventListener("emoji-click", ({ detail }) => onChoice(detail.name ?? fullyQualified(`${detail.unicode}`)));
  // Its keys are its own: the menu would move the focus, and a page's shortcuts would take the search.
  picker.onkeydown = (event) => event.stopPropagation();
  (picker as HTMLElement).addEventListener("focusout", ({ relatedTarget }) => {
    const menu = picker.parentElement as HTMLElement;
    // A press on the menu's own button closes it by itself.
    if (relatedTarget && (relatedTarget as HTMLButtonElement).popoverTargetElement !== menu) menu.togglePopover(false);
  });
  const { database } = picker as Picker & { database: Database };
  await database.ready();
  putBestFirst(database);
  return picker;
}

const customEmojiOf = ({ images }: Settings): Picker["customEmoji"] =>
  Object.entries(images)
    .filter(([name]) => CUSTOM_NAME.test(name))
    .map(([name, url]) => ({ name, url, shortcodes: [name.slice(1, -1)] }));

function wordsOf({ text }: Settings): Picker["i18n"] {
  const given = Object.entries(text).filter(([name]) => /(Label|Message|Description)$/.test(name));
  return { ...english, ...Object.fromEntries(given) };
}

/** The library ends the id of each emoji's button with the emoji, as its data spells it. */
function mark(held: string[]): void {
  const selectors = held.flatMap((name) => [name, `${name}\ufe0f`]).map((name) => `[id$="${CSS.escape(`-${name}`)}"]`);
  heldMarks.replaceSync(selectors.length ? `${selectors} { box-shadow: inset 0 0 0 2px var(--indicator-color) }` : "");
}

export const showPicker: PickerModule["showPicker"] = async (menu, { rules, settings, held, search, choose }) => {
  loading ??= load();
  const picker = await loading.catch((error) => {
    // The next opening tries again.
    loading = undefined;
    throw error;
  });
  if (!search.isConnected || !menu.matches(":popover-open")) return;
  // The picker only adds. A chip takes a reaction off.
  onChoice = (reaction) => (held.includes(reaction) ? menu.togglePopover(false) : choose(reaction));
  mark(held);
  picker.customEmoji = rules.custom ? customEmojiOf(settings) : [];
  picker.i18n = wordsOf(settings);
  if (search.nextSibling !== picker) search.after(picker);
  // Once it is drawn, it turns to the smileys, which also clears the last search. By itself it would start at the custom names.
  await new Promise(requestAnimationFrame);
  picker.shadowRoot?.querySelector<HTMLElement>('[data-group-id="0"]')?.click();
  const input = picker.shadowRoot?.querySelector("input") as HTMLInputElement;
  input.value = search.value;
  input.dispatchEvent(new Event("input"));
  input.focus();
};
