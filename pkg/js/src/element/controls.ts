// How each control looks, and what it is called.
import { attempt } from "./attempt.js";
import { isVote, type Place } from "./layout.js";
import type { Settings } from "./settings.js";
import { numberAt, type State } from "./state.js";
import type { Rules } from "./types.js";

const SHAPES = {
  heart: "M12 20.5 4.5 13A5.3 5.3 0 0 1 12 5.5a5.3 5.3 0 0 1 7.5 7.5z",
  bookmark: "M6 4h12v17l-6-4-6 4z",
  up: "m12 4 8 9h-5v7H9v-7H4z",
  down: "m12 20 8-9h-5V4H9v7H4z",
};

const EMOJI = /\p{ExtPict}|\p{EPres}|\u20e3/u;

type Shape = keyof typeof SHAPES;

export interface Shown extends State {
  /** Reactions whose clicks are not saved yet. */
  unsaved: string[];
  locked?: boolean;
}

/** A control is built once, so that it keeps the focus, and updated at each change. */
export interface Control {
  node: HTMLElement;
  update(shown: Shown, settings: Settings): void;
}

export function element(tag: string, attributes: Record<string, string>, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  for (const name in attributes) made.setAttribute(name, attributes[name]);
  made.append(...children);
  return made;
}

/** WebKit on a system with no locale gives "C" as the language, which is none. */
const format = (n: number | undefined, notation?: "compact"): string =>
  attempt(() => n?.toLocaleString(navigator.language, { notation })) ?? `${n ?? ""}`;

const maskOf = (shape: Shape, filled: boolean): string =>
  `url("data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'><path d='${SHAPES[shape]}' fill='${filled ? "red" : "none"}' stroke='red' stroke-width='2' stroke-linejoin='round'/></svg>")`;

function shapeOf(reaction: string, rules: Rules): Shape | undefined {
  const weight = numberAt(rules.weights, reaction);
  if (isVote(rules) && weight && !EMOJI.test(reaction)) return weight > 0 ? "up" : "down";
  if (reaction === "like" || reaction === "bookmark") return rules.private || reaction === "bookmark" ? "bookmark" : "heart";
}

function countFor([part, reaction = ""]: Place, { count, reactions }: State): number | undefined {
  if (part === "button") return count;
  if (part === "button chip" && count !== undefined) return numberAt(reactions, reaction);
}

/** Stands for one reaction or, given none, for whichever the user holds. */
function toggle(place: Place, rules: Rules): Control {
  const [part, reaction] = place;
  const icon = element("span", { part: "icon" });
  const count = element("span", { part: "count" });
  const node = element("button", { part }, icon, count);
  count.hidden = !!rules.private || countFor(place, { count: 0 }) === undefined;
  const update = (shown: Shown, settings: Settings): void => {
    const { held = [], unsaved } = shown;
    const name = reaction ?? held[0] ?? rules.reactions[0];
    const pressed = held.includes(name);
    const shape = shapeOf(name, rules);
    const words = settings.text[shape === "bookmark" ? shape : name] ?? name;
    const src = settings.images[name];
    icon.replaceChildren(src ? element("img", { src, alt: "" }) : (settings.icons[name] ?? (shape ? "" : name)));
    if (shape) icon.style.setProperty("--shape", maskOf(shape, pressed));
    count.textContent = format(countFor(place, shown), "compact");
    node.ariaPressed = `${pressed}`;
    // It is not disabled outright, so that it keeps the focus and a press can say why nothing happens.
    node.ariaDisabled = shown.locked ? "true" : null;
    node.title = shown.locked ? settings.text.locked : "";
    node.ariaLabel = `${words} ${format(countFor(place, shown))}`.trim();
    node.classList.toggle("waiting", reaction ? unsaved.includes(reaction) : !!unsaved.length);
  };
  return { node, update };
}

export function controlFor(place: Place, rules: Rules, press: () => void): Control {
  if (place[0] === "count score") {
    const node = element("span", { part: place[0], dir: "auto" });
    return { node, update: (shown) => node.replaceChildren(format(shown.score, "compact")) };
  }
  const control = toggle(place, rules);
  control.node.onclick = press;
  return control;
}
