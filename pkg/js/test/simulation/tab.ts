// A site's page with its login library, and a record of what people did on it.
import type { Button, Item } from "../../src/element/items.js";
import type { LikeError } from "../../src/element/outcomes.js";
import type { Ref } from "../../src/schema.js";
import { type Browser, Page } from "./browser.js";
import { type Change, TYPES, type Type, tokenFor } from "./service.js";
import type { World } from "./world.js";

export const ITEMS: Ref[] = Object.keys(TYPES).map((type) => ({ type, item: "X" }));

/** One user's time in one tab, from a call of configure to the next. */
interface Stay {
  /** "" is signed out. */
  user: string;
  /** The number of the first question since it began, or since the user last came back from another tab. */
  firstQuestion: number;
  /** The token function has thrown or stalled during it. */
  failed?: boolean;
  /** The user has signed out elsewhere, and the token function says so only by throwing. */
  gone?: boolean;
  /** The number of the newest question that has been answered. */
  answeredUpTo: number;
}

export interface Tap extends Change {
  stay: Stay;
  /** The number of the question that was asked at it. */
  question: number;
  /** The stay's first question, as it was at the tap. */
  firstQuestion: number;
  /** It was made after its user had gone. */
  stranger?: boolean;
  /** The page was told that it is undone. */
  refused?: boolean;
}

export class SiteTab {
  readonly page: Page;
  readonly #world: World;
  /** How long the token function takes. With 0 it gives no promise. */
  readonly #tokenMs: number;
  #stay: Stay = { user: "", firstQuestion: 1, answeredUpTo: 0 };
  #token = "";
  #questions = 0;

  constructor(browser: Browser, name: string, user: string, tokenMs = browser.world.pick([0, 0, 50, 800, 6000])) {
    this.#world = browser.world;
    this.#tokenMs = tokenMs;
    this.page = new Page(browser, name);
    this.page.logic.watchPage();
    for (const ref of ITEMS) this.#newButton(ref);
    this.page.logic.configure({ token: () => this.#askForToken() });
    this.signIn(user);
  }

  get isDeserted(): boolean {
    return !!this.#stay.gone;
  }

  get user(): string {
    return this.#stay.user;
  }

  signIn(user: string): void {
    this.#stay = { user, firstQuestion: this.#questions + 1, answeredUpTo: 0 };
    this.renewToken();
    this.page.logic.configure({});
  }

  /** The user goes to another tab, signs out there, and someone comes back to this one. The button is not told. */
  signOutElsewhere(): void {
    this.page.setHidden(true);
    this.#stay.gone = true;
    this.#world.note(`${this.page.name}: "${this.user}" signs out elsewhere`);
    this.show();
  }

  show(): void {
    if (this.page.hidden) this.#stay.firstQuestion = this.#questions + 1;
    this.page.setHidden(false);
  }

  /** The button is not told. */
  renewToken(lifeMs = this.#world.fails(0.5) ? this.#world.pick([0, 2000, 20_000]) : 86_400_000): void {
    this.#token = this.user && tokenFor(this.user, this.#world.now + lifeMs);
    this.#world.note(`${this.page.name}: a token for "${this.user}" that lasts ${lifeMs} ms and takes ${this.#tokenMs} ms`);
  }

  /** Returns nothing if there is no control to tap yet. */
  tap(ref: Ref, reaction: string): Tap | undefined {
    const { logic } = this.page;
    if (!logic.knownConfig()) return;
    const tap: Tap = {
      ...ref,
      user: this.user,
      at: this.#world.now,
      on: false,
      reaction,
      stay: this.#stay,
      question: this.#questions + 1,
      firstQuestion: this.#stay.firstQuestion,
    };
    // Each tap has a button of its own, so that an event tells which tap it is about.
    const [item, button] = this.#newButton(ref, ({ detail }) => {
      tap.refused ||= detail.waiting === false;
    });
    logic.press(item, button, TYPES[ref.type as Type].reactions.length > 1 ? reaction : undefined);
    tap.on = !!logic.shownState(item).held?.includes(reaction);
    tap.stranger = this.#stay.gone;
    this.#world.note(`${this.page.name}: "${this.user}" turns ${reaction} ${tap.on ? "on" : "off"}`);
    return tap;
  }

  shows(ref: Ref): { held?: string[]; count?: number; waiting: number } {
    const [item] = this.#newButton(ref);
    const { held, count } = this.page.logic.shownState(item);
    return { held: held?.toSorted(), count, waiting: this.page.logic.waitingClicks(item).length };
  }

  #newButton(ref: Ref, dispatchEvent = (_: CustomEvent<LikeError>): void => {}): [Item, Button] {
    const button = { isConnected: true, render: () => {}, dispatchEvent } as unknown as Button;
    return [this.page.logic.attach(button, ref), button];
  }

  #askForToken(): string | Promise<string> {
    const stay = this.#stay;
    const tokenWhenAsked = this.#token;
    const question = ++this.#questions;
    if (stay.gone || this.#world.fails(0.15)) {
      stay.failed = true;
      if (!stay.gone && this.#world.fails(0.33)) return new Promise(() => {});
      const error = Error("the login service is away");
      if (!this.#tokenMs) throw error;
      return new Promise((_, reject) => this.page.after(this.#world.pick([0, this.#tokenMs]), () => reject(error)));
    }
    const answer = (): string => {
      if (stay === this.#stay && question >= stay.firstQuestion) stay.answeredUpTo = Math.max(stay.answeredUpTo, question);
      // Some libraries name the user of the question's moment, and some the user of the answer's.
      return this.#world.faulty ? this.#world.pick([tokenWhenAsked, this.#token]) : this.#token;
    };
    if (!this.#tokenMs) return answer();
    return new Promise((give) => this.page.after(this.#tokenMs * this.#world.pick([0.5, 1]), () => give(answer())));
  }
}
