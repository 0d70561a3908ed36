// The items on the page. All the buttons of one item share its state.
import type { Ref } from "../schema.js";
import { type Click, keptClicks } from "./clicks.js";
import type { Word } from "./settings.js";
import { shownWho } from "./sign-in.js";
import { afterClick, type State } from "./state.js";

export interface Button extends HTMLElement {
  render(): void;
}

export interface Item extends Ref {
  buttons: Set<Button>;
  /** As the service last told it. */
  state: State;
  /** The service refuses its likes and unlikes. */
  locked?: boolean;
  /** The time of the newest click that the service has taken. */
  savedClickTime: number;
  /** Until then reads may lack a click that was queued but not shown. */
  queuedUntil: number;
  /** Why the last click is not saved, and the button that says so. */
  notice?: { word: Word; button?: EventTarget };
}

export const items = new Map<string, Item>();

const keyOf = ({ type, item }: Ref): string => JSON.stringify([type, item]);

export const find = (ref: Ref): Item | undefined => items.get(keyOf(ref));

export function attach(button: Button, ref: Ref): Item {
  const item = find(ref) ?? { ...ref, buttons: new Set(), state: {}, savedClickTime: 0, queuedUntil: 0 };
  items.set(keyOf(ref), item);
  item.buttons.add(button);
  return item;
}

/** An item that comes back later is read again, but not one whose button was only moved. */
export function detach(button: Button, item: Item): void {
  item.buttons.delete(button);
  queueMicrotask(() => {
    if (!item.buttons.size && find(item) === item) items.delete(keyOf(item));
  });
}

export const waitingClicks = (item: Item): Click[] =>
  keptClicks().filter((click) => (click.who ?? shownWho) === shownWho && find(click) === item);

export const shownState = (item: Item): State => waitingClicks(item).reduce(afterClick, item.state);

export function render(item: Item | undefined): void {
  for (const button of item?.buttons ?? []) button.render();
}

export const renderAll = (): void => items.forEach(render);
