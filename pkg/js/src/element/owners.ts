// Whose a click is.
import { type Click, forget, keptClicks, slotOf } from "./clicks.js";
import { find, render } from "./items.js";
import { file, type Origin, origins, waitingOrigins } from "./origins.js";
import { refuse } from "./outcomes.js";
import { type Failure, failure } from "./service.js";
import { type Caller, signIn } from "./sign-in.js";
import { isValid, rulesOf } from "./types.js";

/** Half of what the default bot rules allow in a burst. */
const MAX_KEPT = 100;

/** Gives provisional clicks to whoever is signed in. If that is not known they wait, unless this is their last chance. */
export function assignClicks(lastChance?: boolean): void {
  for (const origin of waitingOrigins()) {
    if (!origin.provisional) continue;
    if (signIn.caller) assign(origin, signIn.caller);
    else if (lastChance) refuse(origin.click, failure("the user changed before a token came"));
  }
}

function assign(origin: Origin, by: Caller): void {
  const provisional = origin.click;
  const click = { ...provisional, who: by.who };
  forget(provisional);
  origins.delete(slotOf(provisional));
  // They may have clicked since, in another tab.
  if (!keptClicks().some((other) => slotOf(other) === slotOf(click) && other.time > click.time)) {
    const objection = objectionTo(click, provisional.who);
    origin.click = click;
    origin.by = by;
    origin.provisional = false;
    file(origin, !objection);
    if (objection) refuse(click, objection);
  }
  render(find(click));
}

/** A user's click does not become a visitor's: an unlike would seem saved, and undo nothing. */
function objectionTo(click: Click, firstTakenFor?: string): Failure | undefined {
  if (!isValid(click)) return failure("no such type or item", 404);
  if (!click.who && (firstTakenFor || !rulesOf(click.type).visitors)) return failure("nobody is signed in", 401);
  if (keptClicks().filter(({ who }) => who === click.who).length >= MAX_KEPT) return failure("too many clicks", 429);
}
