// Whose a click is.
//
// A click belongs to the user who was on show when it was made or, if nobody was yet, to the user of the first token that
// comes within 30 seconds. A token that is asked for after the click confirms it, and any that names someone else first undoes it.
// Say that Ann is on show, and Bob signs in in another window and clicks here. The token names Bob, so neither gets the click.
import { type Click, idOf, type Origin, slotOf } from "./clicks.js";
import type { Item } from "./items.js";
import type { Page } from "./page.js";
import { type Failure, failure } from "./service.js";
import { type Caller, TOKEN_MS } from "./sign-in.js";

/** A timer can fire a little before the clock says that its time is up. */
const TIMER_ERROR_MS = 100;
const DEBOUNCE_MS = 500;
/** A click that is not saved after this long says so. */
const SLOW_MS = 3000;
/** Half of what the default bot rules allow in a burst. */
const MAX_KEPT = 100;

export class Owners {
  constructor(private readonly page: Page) {}

  /** Toggles a reaction or, with none, the like as a whole. */
  async press(item: Item, button: EventTarget, chosen?: string): Promise<void> {
    const { clicks, environment, items, outbox, outcomes, reads, signIn } = this.page;
    items.update(item, { notice: item.locked ? { word: "locked", button } : undefined });
    // It may have been unlocked since it was read.
    if (item.locked) return reads.refresh([item]);

    const click = this.#clickOn(item, chosen);
    const origin: Origin = { button, phase: "new", tries: 0 };
    clicks.setOrigin(click, origin);
    clicks.unconfirmed.add(click);
    if (click.who === undefined) this.watchDeadline();
    environment.after(SLOW_MS, () => outcomes.tellOfDelay(item, origin));
    environment.after(DEBOUNCE_MS, () => {
      if (origin.phase === "new") origin.phase = "due";
      outbox.drain();
    });
    const caller = await signIn.ask();
    if (!caller) outcomes.postpone(click, failure("no token"));
    // A new token may read what the last could not.
    reads.refresh([]);
  }

  /** Decides on clicks by a token. It can confirm only those that were made before it was asked for. */
  judge(caller: Caller, idsMadeBefore: string[]): void {
    const { clicks, outcomes } = this.page;
    this.#undoOwnerless();
    for (const click of clicks.unconfirmed.all()) {
      const canConfirm = idsMadeBefore.includes(idOf(click));
      if (!clicks.unconfirmed.has(click) || !(canConfirm || clicks.originOf(click))) continue;
      const objection = this.#objectionTo(click, caller);
      if (objection) outcomes.undo(click, objection);
      else if (canConfirm) this.#confirm(click, caller);
      else clicks.unconfirmed.add({ ...click, who: caller.who });
    }
  }

  watchDeadline(): void {
    this.page.environment.after(TOKEN_MS + TIMER_ERROR_MS, () => this.#undoOwnerless());
  }

  #undoOwnerless(): void {
    for (const click of this.page.clicks.unconfirmed.all()) {
      const isLate = this.page.environment.now() - click.time >= TOKEN_MS;
      if (click.who === undefined && isLate) this.page.outcomes.undo(click, failure("no token came"));
    }
  }

  #objectionTo(click: Click, { who }: Caller): Failure | undefined {
    const { clicks, types } = this.page;
    if (!types.isValid(click)) return failure("invalid type or item", 404);
    // Until the type is known, it may take visitors.
    if (!who && (click.who || (types.isKnown && !types.rulesOf(click.type).visitors))) return failure("no token", 401);
    if ((click.who ?? who) !== who) return failure("the user has changed");
    const slot = slotOf({ ...click, who });
    const others = clicks.confirmed.all().filter((other) => other.who === who && slotOf(other) !== slot);
    if (others.length >= MAX_KEPT) return failure("too many likes", 429);
  }

  #confirm(made: Click, by: Caller): void {
    const { clicks, outbox, outcomes } = this.page;
    const click = { ...made, who: by.who };
    const origin = clicks.originOf(click);
    const other = clicks.confirmed.inPlaceOf(click);
    if (other && other.time > click.time) {
      // They have clicked since, in another tab. That click now stands for this one too, and must not be given up.
      outcomes.countTry(other);
      clicks.setOrigin(click, undefined);
    } else {
      if (other) clicks.setOrigin(other, undefined);
      clicks.setOrigin(click, origin && Object.assign(origin, { by, tries: other ? 1 : 0 }));
      clicks.confirmed.add(click);
    }
    clicks.unconfirmed.delete(made);
    if (origin?.phase !== "new") outbox.drain();
  }

  #clickOn(item: Item, chosen?: string): Click {
    const { environment, items, service, signIn, types } = this.page;
    const { reactions, several } = types.rulesOf(item.type);
    const { held = [] } = items.shownState(item);
    const on = chosen ? !held.includes(chosen) : !held.length;
    const couldReplace = (!item.state.held || !signIn.caller) && reactions.length > 1;
    const given = couldReplace || !types.isKnown ? "" : reactions[0];
    // A type that is not known yet may take several, of which only the one on show is to go.
    const taken = types.isKnown ? "" : held[0];
    const reaction = chosen ?? (on ? given : taken);
    const time = environment.now();
    return { who: signIn.owner, type: item.type, item: item.item, time, offset: service.clockOffsetMs, on, reaction, several };
  }
}
