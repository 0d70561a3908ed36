// Turns a press into a kept click.

import { type Click, forget, isKept, keep, keptClicks, slotOf } from "./clicks.js";
import { type Item, render, shownState } from "./items.js";
import { drain } from "./outbox.js";
import { type Origin, origins, postpone, refuse } from "./outcomes.js";
import { refresh } from "./reads.js";
import { clockOffsetMs, type Failure, failure, sleep } from "./service.js";
import { caller, identify } from "./sign-in.js";
import { config, isValid, rulesOf } from "./types.js";

const DEBOUNCE_MS = 500;
/** Half of what the default bot rules allow in a burst. */
const MAX_KEPT = 100;

/** Toggles a reaction or, with none, the like as a whole. */
export async function press(item: Item, button: Node, chosen?: string): Promise<void> {
  if (item.locked) {
    item.notice = { word: "locked", button };
    render(item);
    // It may have been unlocked since it was read.
    return refresh([item]);
  }
  const identified = identify();
  const quiet = sleep(DEBOUNCE_MS);
  const origin: Origin = { button, by: caller, debouncing: true };
  // A token may be slow and the page soon gone, so the click is at first that of the user on show.
  let click = clickOn(item, chosen);
  item.notice = undefined;
  file(click, origin, !!click.who);
  render(item);
  try {
    origin.by = await identified;
  } catch (error) {
    (click.who ? postpone : refuse)(click, error as Failure);
  }
  if (!origin.by || !isKept(click)) return;

  // It is filed again under the user that the token names, unless they have clicked since.
  forget(click);
  origins.delete(slotOf(click));
  const userOnShow = click.who;
  click = { ...click, who: origin.by.who };
  if (keptClicks().some((other) => slotOf(other) === slotOf(click) && other.time > click.time)) return;
  const objection = objectionTo(click, userOnShow);
  file(click, origin, !objection);
  render(item);
  if (objection) return refuse(click, objection);
  await quiet;
  origin.debouncing = false;
  drain();
}

function clickOn(item: Item, chosen?: string): Click {
  const { reactions, several } = rulesOf(item.type);
  const { held = [] } = shownState(item);
  const couldReplace = !config || (!item.state.held && reactions.length > 1);
  const on = chosen ? !held.includes(chosen) : !held.length;
  const reaction = chosen ?? (on && !couldReplace ? reactions[0] : "");
  return { who: caller?.who, type: item.type, item: item.item, time: Date.now(), offset: clockOffsetMs, on, reaction, several };
}

function file(click: Click, origin: Origin, lasting: boolean): void {
  keep(click, lasting);
  origins.set(slotOf(click), origin);
}

/** A user's click does not become a visitor's: an unlike would seem saved, and undo nothing. */
function objectionTo(click: Click, userOnShow?: string): Failure | undefined {
  if (!isValid(click)) return failure("no such type or item", 404);
  if (!click.who && (userOnShow || (config && !rulesOf(click.type).visitors))) return failure("nobody is signed in", 401);
  if (keptClicks().filter(({ who }) => who === click.who).length >= MAX_KEPT) return failure("too many clicks", 429);
}
