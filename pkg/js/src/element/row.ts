// The controls of one button, which stay where they are so that none moves under a finger.
import { page } from "./browser.js";
import { type Control, controlFor, type Shown } from "./controls.js";
import type { Cancel } from "./environment.js";
import { type Item, keyOf } from "./items.js";
import type { Place } from "./layout.js";
import type { Rules } from "./types.js";

/** How long a chip keeps its place after it has fallen to 0, and after any press. */
const LINGER_MS = 1500;

const isChip = ([part]: Place): boolean => part === "button chip";

export class Row {
  readonly #controls = new Map<string, [Place, Control]>();
  /** The rules that the controls were built for. */
  #builtFor = "";
  #wantedChips: string[] = [];
  #endLingering?: Cancel;

  constructor(
    private readonly more: HTMLElement,
    private readonly menu: HTMLElement,
    private readonly onPress: (place: Place, control: HTMLElement) => void,
    private readonly render: () => void,
  ) {}

  /** Keeps every chip for a moment, and then has the button drawn again. */
  linger(): void {
    this.#endLingering?.();
    this.#endLingering = page.environment.after(LINGER_MS, () => {
      this.#endLingering = undefined;
      this.render();
    });
  }

  /** For a button that has been given another item. */
  stopLingering(): void {
    this.#endLingering?.();
    this.#endLingering = undefined;
    this.#wantedChips = [];
  }

  arrange(item: Item, rules: Rules, wanted: Place[], shown: Shown): void {
    const chips = chipsOf(wanted);
    if (this.#wantedChips.some((reaction) => !chips.includes(reaction))) this.linger();
    this.#wantedChips = chips;
    const builtFor = JSON.stringify(rules);
    const isKept = (place: Place): boolean =>
      builtFor === this.#builtFor &&
      (wanted.some((other) => `${other}` === `${place}`) || (isChip(place) && !!this.#endLingering));
    for (const [key, [place, { node }]] of this.#controls) {
      if (isKept(place)) continue;
      node.remove();
      this.#controls.delete(key);
    }
    this.#builtFor = builtFor;
    for (const place of inRememberedOrder(item, wanted)) {
      if (!this.#controls.has(`${place}`)) this.#add(place, rules);
    }
    for (const [, control] of this.#controls.values()) control.update(shown, page.settings);
    const places = [...this.#controls.values()].map(([place]) => place);
    // Until both the counts and the types have come, the row lacks its chips.
    const isComplete = shown.count !== undefined && page.types.isKnown;
    if (isComplete) rememberOrder(item, places, wanted);
  }

  #add(place: Place, rules: Rules): void {
    const control = controlFor(place, rules, () => this.onPress(place, control.node));
    this.#controls.set(`${place}`, [place, control]);
    if (place[0] === "reaction") this.menu.append(control.node);
    else this.more.before(control.node);
  }
}

const orderName = (item: Item): string => `chips ${keyOf(item)}`;

const chipsOf = (places: Place[]): string[] => places.filter(isChip).map(([, reaction = ""]) => reaction);

/** A new chip goes last, where a reload would not put it, so the tab keeps the order. No reaction has a space. */
function rememberOrder(item: Item, placed: Place[], wanted: Place[]): void {
  const usual = chipsOf(wanted);
  const order = chipsOf(placed).filter((reaction) => usual.includes(reaction));
  if (`${order}` === `${usual}`) page.tabStore.remove(orderName(item));
  else page.tabStore.save(orderName(item), order.join(" "));
}

function inRememberedOrder(item: Item, places: Place[]): Place[] {
  const order = page.tabStore.load(orderName(item))?.split(" ") ?? [];
  const rankOf = (place: Place): number =>
    isChip(place) && order.includes(`${place[1]}`) ? order.indexOf(`${place[1]}`) : order.length;
  return [...places].sort((a, b) => rankOf(a) - rankOf(b));
}
