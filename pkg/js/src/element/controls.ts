// The controls of each kind of like.
import { settings } from "./settings.js";
import { peopleWith, type State } from "./state.js";
import type { Rules } from "./types.js";

const SHAPES = {
  heart: "M12 20.5 4.5 13A5.3 5.3 0 0 1 12 5.5a5.3 5.3 0 0 1 7.5 7.5z",
  bookmark: "M6 4h12v17l-6-4-6 4z",
  up: "m12 4 8 9h-5v7H9v-7H4z",
  down: "m12 20 8-9h-5V4H9v7H4z",
};

type Shape = keyof typeof SHAPES;

export interface Shown extends State {
  /** Reactions whose clicks are not saved yet. */
  waiting: string[];
  locked?: boolean;
}

/** A control is built once, so that it keeps the focus, and updated at each change. */
export interface Control {
  node: HTMLElement;
  update(shown: Shown): void;
}

type Press = (reaction?: string) => void;

export function element(tag: string, attributes: Record<string, string>, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  for (const name in attributes) made.setAttribute(name, attributes[name]);
  made.append(...children);
  return made;
}

const format = (n: number | undefined, notation?: "compact"): string => n?.toLocaleString(navigator.language, { notation }) ?? "";

const maskOf = (shape: Shape, filled: boolean): string =>
  `url("data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'><path d='${SHAPES[shape]}' fill='${filled ? "red" : "none"}' stroke='red' stroke-width='2' stroke-linejoin='round'/></svg>")`;

function shapeOf(reaction: string, rules: Rules): Shape | undefined {
  if (isVote(rules)) return rules.weights[reaction] > 0 ? "up" : "down";
  if (reaction === "like" || reaction === "bookmark") return rules.private || reaction === "bookmark" ? "bookmark" : "heart";
}

const isVote = ({ reactions, weights, several }: Rules): boolean =>
  !several && reactions.length === 2 && weights[reactions[0]] * weights[reactions[1]] < 0;

/** Stands for one reaction or, given none, for whichever the user holds. */
function toggle(
  part: string,
  rules: Rules,
  press: Press,
  reaction?: string,
  countOf?: (shown: Shown) => number | undefined,
): Control {
  const icon = element("span", { part: "icon" });
  const count = element("span", { part: "count" });
  const node = element("button", { part }, icon, count);
  count.hidden = !countOf || !!rules.private;
  node.onclick = () => press(reaction);
  const update = (shown: Shown): void => {
    const { held = [], waiting } = shown;
    const name = reaction ?? held[0] ?? rules.reactions[0];
    const pressed = held.includes(name);
    const shape = shapeOf(name, rules);
    const words = settings.text[shape === "bookmark" ? shape : name] ?? name;
    icon.textContent = settings.icons[name] ?? (shape ? "" : name);
    if (shape) icon.style.setProperty("--shape", maskOf(shape, pressed));
    count.textContent = format(countOf?.(shown), "compact");
    node.ariaPressed = `${pressed}`;
    // It is not disabled outright, so that it keeps the focus and a press can say why nothing happens.
    node.ariaDisabled = shown.locked ? "true" : null;
    node.title = shown.locked ? settings.text.locked : "";
    node.ariaLabel = `${words} ${format(countOf?.(shown))}`.trim();
    node.classList.toggle("waiting", reaction ? waiting.includes(reaction) : !!waiting.length);
  };
  return { node, update };
}

function score(): Control {
  const node = element("span", { part: "count score" });
  return { node, update: (shown) => node.replaceChildren(format(shown.score, "compact")) };
}

/** The controls that are always on show. */
export function controlsFor(rules: Rules, press: Press): Control[] {
  if (rules.several) {
    return rules.reactions.map((name) =>
      toggle("button chip", rules, press, name, (shown) => shown.reactions && peopleWith(shown, name)),
    );
  }
  if (isVote(rules)) {
    const [up, down] = [...rules.reactions].sort((a, b) => rules.weights[b] - rules.weights[a]);
    return [toggle("button up", rules, press, up), score(), toggle("button down", rules, press, down)];
  }
  return [toggle("button", rules, press, undefined, (shown) => shown.count)];
}

/** The reactions that only the menu offers. */
export const choicesFor = (rules: Rules, press: Press): Control[] =>
  rules.several || isVote(rules) || rules.reactions.length < 2
    ? []
    : rules.reactions.map((name) => toggle("reaction", rules, press, name));
