// A tab with a site's page and its login library, and a record of what people did in it.
import type { Button, Item } from "../../src/element/items.js";
import type { LikeError } from "../../src/element/outcomes.js";
import type { Ref } from "../../src/schema.js";
import { type Browser, View } from "./browser.js";
import { type Change, TYPES, type Type, tokenFor } from "./service.js";
import type { World } from "./world.js";

export const ITEMS: Ref[] = Object.keys(TYPES).map((type) => ({ type, item: "X" }));

const DAY_MS = 86_400_000;

/** One answer of the token function. Questions are numbered. */
export interface Given {
  user: string;
  question: number;
  at: number;
}

export interface Tap extends Omit<Change, "user"> {
  /** Absent if the page had had no token yet. */
  onShow?: string;
  /** The number of the last question before it. */
  lastQuestion: number;
  /** The answers that came after it in its tab. */
  given: Given[];
  /** The status with which the site was told that it is undone. */
  refusal?: number;
}

export class SiteTab {
  readonly taps: Tap[] = [];
  #view!: View;
  readonly #world: World;
  readonly #storage = new Map<string, string>();
  #expiresAt = Number.MAX_SAFE_INTEGER;
  #questions = 0;
  /** An answer to an earlier question is out of date. */
  #newestQuestion = 0;
  #onShow?: string;

  /** With a tokenMs of 0 the token function gives no promise. */
  constructor(
    private readonly browser: Browser,
    readonly name: string,
    private readonly tokenMs = browser.world.pick([0, 0, 50, 1000, 1000, 6000]),
    private readonly configuresOnFocus = browser.world.pick([true, false]),
  ) {
    this.#world = browser.world;
    this.#load();
  }

  followLink(): void {
    this.#world.note(`${this.name}: goes to the next page`);
    this.#view.close();
    this.#load();
  }

  configure(): void {
    this.#world.note(`${this.name}: calls configure`);
    this.#newestQuestion = this.#questions + 1;
    this.#view.page.configure({ token: () => this.#askForToken() });
  }

  hide(): void {
    this.#view.hide();
  }

  focus(): void {
    if (this.browser.focused === this.#view) return;
    this.#view.focus();
    if (this.configuresOnFocus) this.#view.after(300, () => this.configure());
  }

  /** The button is not told. */
  renewToken(lifeMs = this.#world.fails(0.5) ? this.#world.pick([0, 2000, 20_000]) : DAY_MS): void {
    this.#expiresAt = this.#world.now + lifeMs;
    this.#world.note(`${this.name}: tokens last ${lifeMs} ms and take ${this.tokenMs} ms`);
  }

  /** Returns nothing if the types have not come yet. */
  tap(ref: Ref, reaction: string): Tap | undefined {
    const { page } = this.#view;
    if (!page.types.isKnown) return;
    const at = this.#world.now;
    const tap: Tap = { ...ref, at, on: false, reaction, onShow: this.#onShow, lastQuestion: this.#questions, given: [] };
    // Each tap has a button of its own, so that an event tells which tap it is about.
    const [item, button] = this.#newButton(ref, ({ detail }) => {
      if (detail.waiting === false) tap.refusal = detail.status;
    });
    tap.on = !page.items.shownState(item).held?.includes(reaction);
    this.taps.push(tap);
    this.#world.note(`${this.name}: ${reaction} is turned ${tap.on ? "on" : "off"} with "${tap.onShow}" on show`);
    page.owners.press(item, button, TYPES[ref.type as Type].reactions.length > 1 ? reaction : undefined);
    return tap;
  }

  shows(ref: Ref): { held?: string[]; count?: number; waiting: number } {
    const [item] = this.#newButton(ref);
    const { items } = this.#view.page;
    const { held, count } = items.shownState(item);
    return { held: held?.toSorted(), count, waiting: items.waitingClicks(item).length };
  }

  #load(): void {
    this.#view = new View(this.browser, this.name, this.#storage);
    this.browser.focused = this.#view;
    this.#onShow = undefined;
    for (const ref of ITEMS) this.#newButton(ref);
    this.configure();
  }

  #newButton(ref: Ref, dispatchEvent = (_: CustomEvent<LikeError>): void => {}): [Item, Button] {
    const button = { isConnected: true, render: () => {}, dispatchEvent } as unknown as Button;
    return [this.#view.page.items.attach(button, ref), button];
  }

  #askForToken(): string | Promise<string> {
    const world = this.#world;
    const userWhenAsked = this.browser.user;
    const question = ++this.#questions;
    if (world.fails(0.15)) return this.#fail();
    // Some libraries name the user of the question's moment, and some the user of the answer's.
    const answer = (): string => this.#give(world.fails(0.5) ? userWhenAsked : this.browser.user, question);
    if (!this.tokenMs) return answer();
    return new Promise((give) => this.#view.after(this.tokenMs * world.pick([0.5, 1]), () => give(answer())));
  }

  #give(user: string, question: number): string {
    this.#world.note(`  ${this.name}: question ${question} is answered with "${user}"`);
    for (const tap of this.taps) tap.given.push({ user, question, at: this.#world.now });
    if (question >= this.#newestQuestion) {
      this.#newestQuestion = question;
      this.#onShow = user;
    }
    return user && tokenFor(user, this.#expiresAt);
  }

  #fail(): Promise<string> {
    if (this.#world.fails(0.33)) return new Promise(() => {});
    const error = Error("the login service is away");
    if (!this.tokenMs) throw error;
    return new Promise((_, reject) => this.#view.after(this.#world.pick([0, this.tokenMs]), () => reject(error)));
  }
}
