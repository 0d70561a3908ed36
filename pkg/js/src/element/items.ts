// The items on the page. All the buttons of one item share its state.
import type { Ref } from "../schema.js";
import { type Click, keptClicks } from "./clicks.js";
import { sleep } from "./service.js";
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
  /** It is to be read. */
  stale: boolean;
  /** Its last read lacked the user's token or a claim's outcome, so it is to be read once there is a token. */
  partial?: boolean;
  /** When a read last came. */
  readAt: number;
  /** The time of the newest click of the user on show that the service has taken. */
  savedClickTime: number;
  /** When the service last took a click, of any user in this browser. */
  savedAt?: number;
  /** The service only queued the user's newest click, so reads may lack it for a while. */
  queued?: boolean;
  /** Why the last click is not saved, whose it is, and the button that was clicked, if it is on this page. */
  notice?: { word: Word; who?: string; button?: Node };
}

export const items = new Map<string, Item>();

const keyOf = ({ type, item }: Ref): string => JSON.stringify([type, item]);

export const find = (ref: Ref): Item | undefined => items.get(keyOf(ref));

export function attach(button: Button, ref: Ref): Item {
  const item = find(ref) ?? { ...ref, buttons: new Set(), state: {}, stale: true, readAt: 0, savedClickTime: 0 };
  items.set(keyOf(ref), item);
  item.buttons.add(button);
  return item;
}

/** An item that comes back later is read again, but not one whose button was only moved. */
export function detach(button: Button, item: Item): void {
  item.buttons.delete(button);
  sleep(0).then(() => {
    if (!item.buttons.size && find(item) === item) items.delete(keyOf(item));
  });
}

/** The one that was clicked, unless the page has removed it or given it another item. */
export const buttonFor = (item: Item | undefined, clicked?: Node): Node | undefined =>
  item?.buttons.has(clicked as Button) ? clicked : [...(item?.buttons ?? [])][0];

/** A click that has no owner yet is shown to whoever is at the screen. */
export const isShown = (click: Click): boolean => (click.who ?? shownWho) === shownWho;

export const waitingClicks = (item: Item): Click[] => keptClicks().filter((click) => isShown(click) && find(click) === item);

export const shownState = (item: Item): State => waitingClicks(item).reduce(afterClick, item.state);

export function render(item: Item | undefined): void {
  for (const button of item?.buttons ?? []) button.render();
}

export const renderAll = (): void => items.forEach(render);
