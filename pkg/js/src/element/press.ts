// Turns a press into a kept click.
import type { Click } from "./clicks.js";
import { type Item, render, shownState } from "./items.js";
import { file, type Origin } from "./origins.js";
import { drain } from "./outbox.js";
import { postpone } from "./outcomes.js";
import { assignClicks } from "./owners.js";
import { refresh } from "./reads.js";
import { clockOffsetMs, failure, sleep } from "./service.js";
import { identify, Status, signIn } from "./sign-in.js";
import { rulesOf } from "./types.js";

const DEBOUNCE_MS = 500;

/** Toggles a reaction or, with none, the like as a whole. */
export async function press(item: Item, button: Node, chosen?: string): Promise<void> {
  if (item.locked) {
    item.notice = { word: "locked", button };
    render(item);
    // It may have been unlocked since it was read.
    return refresh([item]);
  }
  const asked = identify();
  const quiet = sleep(DEBOUNCE_MS);
  const origin: Origin = {
    click: clickOn(item, chosen),
    button,
    takenFor: signIn.caller?.who,
    asked,
    debouncing: true,
    tries: 0,
  };
  item.notice = undefined;
  // Until it has an owner it stays in this page, and replaces no click that has one.
  file(origin, false);
  render(item);
  await asked;
  assignClicks();
  if (signIn.phase === Status.CouldNotAsk) postpone(origin.click, failure("no token"));
  // A new token may read what the last could not.
  refresh([]);
  await quiet;
  origin.debouncing = false;
  drain();
}

function clickOn(item: Item, chosen?: string): Click {
  const { reactions, several } = rulesOf(item.type);
  const { held = [] } = shownState(item);
  const couldReplace = (!item.state.held || !signIn.caller) && reactions.length > 1;
  const on = chosen ? !held.includes(chosen) : !held.length;
  const reaction = chosen ?? (on && !couldReplace ? reactions[0] : "");
  return { type: item.type, item: item.item, time: Date.now(), offset: clockOffsetMs, on, reaction, several };
}
