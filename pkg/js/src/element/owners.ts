// Whose a click is.
import { type Click, forget, isKept, keptClicks, keptIn, slotOf } from "./clicks.js";
import { find, render } from "./items.js";
import { file, type Origin, origins, waitingOrigins } from "./origins.js";
import { countTry, refuse } from "./outcomes.js";
import { type Failure, failure } from "./service.js";
import { type Caller, confirmedCaller, identify } from "./sign-in.js";
import { isValid, rulesOf } from "./types.js";

/** Half of what the default bot rules allow in a burst. */
const MAX_KEPT = 100;

export const unowned = (): Origin[] => waitingOrigins().filter(({ click, doubted }) => click.who === undefined && !doubted);

/** Gives clicks that have no owner to whoever is signed in. Until that is confirmed, they wait. */
export function assignClicks(): void {
  const caller = confirmedCaller();
  if (caller) for (const origin of unowned()) assign(origin, caller);
}

/**
 * Decides on a click that had no owner when the user may have changed. It stands if the answers from before and after both name
 * the user who was on show. With none on show that is enough only at start-up, as a slow token function may give the next user for both.
 */
export async function reconsider(origin: Origin, startingUp: boolean): Promise<void> {
  origin.doubted = true;
  const before = (startingUp || origin.takenFor) && (await origin.asked);
  const after = before && before.who === (origin.takenFor ?? before.who) && (await identify());
  if (!isKept(origin.click)) return;
  if (after && after.who === before.who) assign(origin, after);
  else refuse(origin.click, failure("user changed"));
}

function assign(origin: Origin, by: Caller): void {
  const click = { ...origin.click, who: by.who };
  forget(origin.click);
  origins.delete(slotOf(origin.click));
  // They may have clicked since, in another tab. That click then stands for this one too, and must not be given up.
  const other = keptIn(slotOf(click));
  if (other && other.time > click.time) {
    countTry(other);
  } else {
    const objection = objectionTo(click, origin.takenFor);
    origin.click = click;
    origin.by = by;
    file(origin, !objection);
    if (objection) refuse(click, objection);
  }
  render(find(click));
}

/** A user's click does not become a visitor's: an unlike would seem saved, and undo nothing. */
function objectionTo(click: Click, takenFor?: string): Failure | undefined {
  if (!isValid(click)) return failure("invalid type or item", 404);
  if (!click.who && (takenFor || !rulesOf(click.type).visitors)) return failure("no token", 401);
  const others = keptClicks().filter((other) => other.who === click.who && slotOf(other) !== slotOf(click));
  if (others.length >= MAX_KEPT) return failure("too many likes", 429);
}
