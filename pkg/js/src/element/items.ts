// The items on the page. All the buttons of one item share its state, and are drawn again at each change to it.
import type { Ref } from "../schema.js";
import type { Click } from "./clicks.js";
import type { Page } from "./page.js";
import type { Word } from "./settings.js";
import { afterClick, type State } from "./state.js";

export interface Button extends EventTarget {
  render(): void;
}

interface Known {
  /** As the service last told it. */
  state: State;
  /** The service refuses its likes and unlikes. */
  locked?: boolean;
  /** When a read last came. */
  readAt: number;
  /** The time of the newest click of the user on show that the service has taken. */
  savedClickTime: number;
  /** When the service last took a click, of any user in this browser. */
  savedAt?: number;
  /** The service only queued the user's newest click, so reads may lack it for a while. */
  queued?: boolean;
  /** Why the last click is not saved, and the button that was clicked, if it is on this page. */
  notice?: { word: Word; button?: EventTarget; isForAnyone?: boolean };
}

/** Only Items.update changes it. */
export type Item = Readonly<Ref & Known & { buttons: Set<Button> }>;

export const keyOf = ({ type, item }: Ref): string => JSON.stringify([type, item]);

/** The one that was clicked, unless the page has removed it or given it another item. */
export const buttonFor = (item: Item | undefined, clicked?: EventTarget): EventTarget | undefined =>
  item?.buttons.has(clicked as Button) ? clicked : [...(item?.buttons ?? [])][0];

export class Items {
  readonly #byKey = new Map<string, Item>();

  constructor(private readonly page: Page) {}

  /** In one order, so that the same items make the same address for everyone. */
  all(): Item[] {
    return [...this.#byKey.keys()].sort().map((key) => this.#byKey.get(key) as Item);
  }

  find(ref: Ref): Item | undefined {
    return this.#byKey.get(keyOf(ref));
  }

  attach(button: Button, ref: Ref): Item {
    const known = this.find(ref);
    const item = known ?? { ...ref, buttons: new Set(), state: {}, readAt: 0, savedClickTime: 0 };
    this.#byKey.set(keyOf(ref), item);
    item.buttons.add(button);
    this.page.reads.refresh(known ? [] : [item]);
    return item;
  }

  /** An item that comes back later is read again, but not one whose button was only moved. */
  detach(button: Button, item: Item): void {
    item.buttons.delete(button);
    this.page.environment.after(0, () => {
      if (!item.buttons.size && this.find(item) === item) this.#byKey.delete(keyOf(item));
    });
  }

  update(item: Item | undefined, changes: Partial<Known>): void {
    if (item) this.render(Object.assign(item, changes));
  }

  forgetUser(keepLikes: boolean): void {
    for (const item of this.all()) {
      const held = keepLikes && item.state.held?.length ? item.state.held : undefined;
      const notice = item.notice?.isForAnyone ? item.notice : undefined;
      this.update(item, { state: { ...item.state, held }, notice, queued: false, savedClickTime: 0 });
    }
  }

  /** Whoever is at the screen sees a click that has no owner yet and, until someone is on show, all that were made on this page. */
  isShown(click: Click): boolean {
    const { clicks, signIn } = this.page;
    return click.who === undefined || click.who === signIn.shown || (signIn.owner === undefined && !!clicks.originOf(click));
  }

  waitingClicks(item: Item): Click[] {
    return this.page.clicks.all().filter((click) => this.isShown(click) && keyOf(click) === keyOf(item));
  }

  shownState(item: Item): State {
    const rules = this.page.types.rulesOf(item.type);
    return this.waitingClicks(item).reduce((state, click) => afterClick(state, click, rules), item.state);
  }

  render(ref: Ref): void {
    for (const button of this.find(ref)?.buttons ?? []) button.render();
  }

  renderAll(): void {
    for (const item of this.all()) this.render(item);
  }
}
