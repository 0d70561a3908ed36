// A click is a dated fact, kept in the browser until the service has answered it.
import type { Ref } from "../schema.js";
import { parse } from "./attempt.js";
import type { Page } from "./page.js";
import type { Caller } from "./sign-in.js";
import type { Store } from "./storage.js";

/** The service takes no older one. */
const MAX_AGE_MS = 7 * 24 * 3600_000;
const PREFIX = "click ";

export interface Click extends Ref {
  /** The Caller's who was on show. Absent if nobody was yet. */
  who?: string;
  /** By the browser's clock. */
  time: number;
  /** How many ms the service's clock was known to be ahead, for a later page that has had no answer yet. */
  offset: number;
  on: boolean;
  /** "" on a like that was made before the item was read: it must not replace what the user holds. */
  reaction: string;
  /** It leaves the user's other reactions as they are. */
  several?: boolean;
}

/** What only the page of a click knows of it. */
export interface Origin {
  button: EventTarget;
  /** A further click may still replace one that is "new". The site has been told that one is "delayed". */
  phase: "new" | "due" | "delayed";
  /** The token that confirmed it, which can send it after its user has gone. */
  by?: Caller;
  /** How often any tab has sent it. A click that it replaced counts as once. */
  tries: number;
}

/** A confirmed click replaces an earlier one in the same slot. */
export const slotOf = ({ who, type, item, several, reaction }: Click): string =>
  PREFIX + JSON.stringify([who, type, item, several ? reaction : ""]);

/** It stays the same when the click gets its owner. */
export const idOf = (click: Click): string => `${slotOf({ ...click, who: "" })} ${click.time}`;

/** The clicks in one store. */
class Kept {
  constructor(
    private readonly page: Page,
    private readonly store: Store,
    private readonly nameOf: (click: Click) => string,
  ) {}

  /** The one that is kept in the place of this one. */
  inPlaceOf(click: Click): Click | undefined {
    return parse(this.store.load(this.nameOf(click)));
  }

  has(click: Click): boolean {
    return this.store.load(this.nameOf(click)) === JSON.stringify(click);
  }

  add(click: Click): void {
    this.store.save(this.nameOf(click), JSON.stringify(click));
    this.page.items.render(click);
  }

  delete(click: Click): void {
    if (this.has(click)) this.store.remove(this.nameOf(click));
    this.page.items.render(click);
  }

  /** Everyone's, oldest first. What is too old, or is no click, is dropped. */
  all(): Click[] {
    const clicks: Click[] = [];
    for (const name of this.store.namesFrom(PREFIX)) {
      const click = parse<Click>(this.store.load(name));
      if (click && this.page.environment.now() - click.time < MAX_AGE_MS && this.nameOf(click) === name) clicks.push(click);
      else this.store.remove(name);
    }
    return clicks.sort(oldestFirst);
  }
}

const oldestFirst = (a: Click, b: Click): number => a.time - b.time;

export class Clicks {
  /** These wait for a token, and only their own tab knows of them. */
  readonly unconfirmed: Kept;
  /** These wait for the service, and any tab of their user's may send them. */
  readonly confirmed: Kept;
  readonly #origins = new Map<string, Origin>();

  constructor(page: Page) {
    this.unconfirmed = new Kept(page, page.tabStore, idOf);
    this.confirmed = new Kept(page, page.browserStore, slotOf);
  }

  all(): Click[] {
    return [...this.confirmed.all(), ...this.unconfirmed.all()].sort(oldestFirst);
  }

  /** Absent for a click from another tab or an earlier page. */
  originOf(click: Click): Origin | undefined {
    return this.#origins.get(idOf(click));
  }

  setOrigin(click: Click, origin: Origin | undefined): void {
    if (origin) this.#origins.set(idOf(click), origin);
    else this.#origins.delete(idOf(click));
  }
}
