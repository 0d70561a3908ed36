// The answers, best first.
import type { Client } from "../src/client/index.js";
import { cards } from "./cards.js";
import { QUESTION } from "./content.js";
import { byId } from "./dom.js";

const list = byId("answers");

const SECOND_TAP_MS = 1500;

/** Nothing may move under a mouse that is about to click, or a finger that may tap again. :hover would stay true after a touch. */
let underMouse = false;
let touchedAt = 0;

list.onpointermove = list.onpointerdown = ({ pointerType }) => {
  underMouse = pointerType === "mouse";
  if (!underMouse) touchedAt = Date.now();
};
list.onpointerleave = list.onkeydown = () => {
  underMouse = false;
};

export async function rankAnswers(backend: Client, type: string): Promise<void> {
  const { items } = await backend.top(type, { window: "all", parent: QUESTION });
  const ranked = items.flatMap(({ item }) => cards.find((card) => card.section === "answers" && card.item === item)?.node ?? []);
  if (underMouse || Date.now() - touchedAt < SECOND_TAP_MS || ranked.every((node, i) => list.children[i] === node)) return;
  // A node that moves loses the focus, so the others move around the one that has it.
  const focused = ranked.findIndex((node) => node.contains(document.activeElement));
  if (focused < 0) return list.prepend(...ranked);
  list.prepend(...ranked.slice(0, focused));
  ranked[focused].after(...ranked.slice(focused + 1));
}
