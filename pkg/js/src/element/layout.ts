// Which controls a button has.
import { numberAt, type State } from "./state.js";
import type { Rules } from "./types.js";

/** A type with more reactions shows only those in use. */
const LONGEST_ROW = 6;

/** A control's parts, and the reaction that it stands for. A "reaction" is in the menu. */
export type Place = [
  part: "button" | "button chip" | "button up" | "button down" | "count score" | "reaction",
  reaction?: string,
];

export const isVote = ({ reactions, weights, several }: Rules): boolean =>
  !several && reactions.length === 2 && weights[reactions[0]] * weights[reactions[1]] < 0;

const placesOf = (part: Place[0], reactions: string[]): Place[] => reactions.map((name) => [part, name]);

export function layoutOf(rules: Rules, { reactions: totals = {}, held = [] }: State): Place[] {
  const { reactions, weights, several, any } = rules;
  const menu = placesOf("reaction", reactions);
  // A reaction that is held has a chip even once it is no longer offered, so that it can be taken off.
  const chips = (names: string[]): Place[] => placesOf("button chip", [...new Set([...names, ...held])]);
  if (any || (several && reactions.length > LONGEST_ROW)) {
    return [...chips((any ? Object.keys(totals).sort() : reactions).filter((name) => numberAt(totals, name))), ...menu];
  }
  if (several) return chips(reactions);
  if (isVote(rules)) {
    const [up, down] = [...reactions].sort((a, b) => weights[b] - weights[a]);
    const retired = held.filter((name) => !reactions.includes(name));
    return [["button up", up], ["count score"], ["button down", down], ...placesOf("button chip", retired)];
  }
  return [["button"], ...(reactions.length > 1 ? menu : [])];
}
