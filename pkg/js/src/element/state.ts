// What an item's likes are, and what a click makes of them.
import type { Count } from "../schema.js";
import type { Click } from "./clicks.js";
import type { Rules } from "./types.js";

/** The totals include held. What is not known is absent. */
export type State = Pick<Count, "count" | "score" | "reactions" | "held">;

/** Under a name such as "constructor", JSON's object has something that is no number. */
export const numberAt = (table: Record<string, number> | undefined, reaction: string): number => Number(table?.[reaction]) || 0;

/** Moves the totals as they would move if the user held these reactions. */
export function holding(state: State, held: string[], { weights }: Rules): State {
  let { count, score = 0 } = state;
  if (count === undefined) return { held };
  const reactions = { ...state.reactions };
  // Until it is known what the user held, they may be in any total that is not 0, and must not be counted twice.
  const before = state.held ?? held.filter((name) => numberAt(reactions, name));
  for (const name of new Set([...before, ...held])) {
    const step = Number(held.includes(name)) - Number(before.includes(name));
    reactions[name] = Math.max(numberAt(reactions, name) + step, 0);
    score += step * numberAt(weights, name);
  }
  return { held, count: Math.max(count + Number(!before.length) - Number(!held.length), 0), score, reactions };
}

export function afterClick(state: State, { on, reaction, several }: Click, rules: Rules): State {
  const others = several ? (state.held ?? []).filter((name) => name !== reaction) : [];
  return holding(state, on ? [...others, reaction || state.held?.[0] || rules.reactions[0]] : others, rules);
}
