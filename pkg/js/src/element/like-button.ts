import type { Count } from "../schema.js";
import { parse } from "./attempt.js";
import { type Control, controlFor, element, type Shown } from "./controls.js";
import { attach, buttonFor, detach, type Item, render, shownState, waitingClicks } from "./items.js";
import { layoutOf } from "./layout.js";
import { setLive } from "./live.js";
import { offer, operate } from "./menu.js";
import { configure, inBrowser } from "./page.js";
import { press } from "./press.js";
import { refresh } from "./reads.js";
import { settings } from "./settings.js";
import style from "./style.css";
import { knownConfig, type Rules, rulesOf } from "./types.js";

const sheets = inBrowser ? [new CSSStyleSheet()] : [];
sheets[0]?.replaceSync(style);

// A server that renders a page imports this too.
const Base = (inBrowser ? HTMLElement : Object) as typeof HTMLElement;

export class LikeButton extends Base {
  static observedAttributes = ["type", "item", "live", "state"];
  static configure = configure;

  #item?: Item;
  /** By the rules and the place that each was built for. */
  #controls = new Map<string, Control>();
  #placeholder = element("slot", {});
  #more = element("button", { part: "more", popovertarget: "menu" });
  // As popovers, these two take no room, and no card can clip them.
  #menu = element("span", { part: "reactions", role: "group", popover: "auto", id: "menu" });
  #message = element("span", { part: "message", role: "status", popover: "manual", dir: "auto" });
  #root = this.attachShadow({ mode: "open" });

  constructor() {
    super();
    this.#root.adoptedStyleSheets = sheets;
    this.#root.append(this.#placeholder, this.#more, this.#menu, this.#message);
    operate(this.#menu, this.#more);
    this.#more.onclick = () => this.#anchorAt(this.#more);
    this.#menu.ontoggle = ({ newState }) => {
      if (newState === "open" && this.#item) offer(this.#menu, rulesOf(this.#item.type), (reaction) => this.#choose(reaction));
    };
    // A refusal that has faded is over. That a click waits stays true.
    this.#message.onanimationend = () => {
      if (this.#item && !this.hasAttribute("waiting")) this.#item.notice = undefined;
      this.render();
    };
  }

  connectedCallback(): void {
    this.disconnectedCallback();
    const item = attach(this, { type: this.getAttribute("type") ?? "post", item: this.getAttribute("item") ?? "" });
    const given = parse<Count>(this.getAttribute("state"));
    // A reused element may still have another item's, and a read or a click is newer than the page.
    if (given?.type === item.type && given.item === item.item && item.state.count === undefined && !item.state.held) {
      item.state = given;
      item.locked = given.locked;
    }
    this.#item = item;
    refresh([]);
    setLive(this, this.hasAttribute("live"));
    render(item);
  }

  disconnectedCallback(): void {
    if (this.#item) detach(this, this.#item);
    this.#item = undefined;
    setLive(this, false);
  }

  attributeChangedCallback(): void {
    if (this.#item) this.connectedCallback();
  }

  render(): void {
    const item = this.#item;
    if (!item) return;
    const shown = { ...shownState(item), locked: item.locked, unsaved: waitingClicks(item).map((click) => click.reaction) };
    this.#arrange(rulesOf(item.type), shown);
    this.#more.ariaLabel = this.#menu.ariaLabel = settings.text.more;
    this.toggleAttribute("liked", !!shown.held?.length);
    this.toggleAttribute("waiting", !!shown.unsaved.length);
    this.toggleAttribute("locked", !!item.locked);
    this.#say(item.notice && buttonFor(item, item.notice.button) === this ? settings.text[item.notice.word] : "");
  }

  /** A control that is there stays where it is, so that none moves under a finger. */
  #arrange(rules: Rules, shown: Shown): void {
    // What a press would do is not known before the type is.
    const places = knownConfig() ? layoutOf(rules, shown) : [];
    const focused = this.#root.activeElement;
    const unused = new Map(this.#controls);
    const builtFor = JSON.stringify(rules);
    for (const place of places) {
      const [part, reaction] = place;
      const key = builtFor + place;
      const control =
        this.#controls.get(key) ??
        controlFor(place, rules, () => (part === "reaction" ? this.#choose(reaction) : this.#press(reaction, control.node)));
      if (!control.node.parentNode) part === "reaction" ? this.#menu.append(control.node) : this.#more.before(control.node);
      control.update(shown);
      this.#controls.set(key, control);
      unused.delete(key);
    }
    for (const [key, { node }] of unused) {
      node.remove();
      this.#controls.delete(key);
    }
    this.#placeholder.hidden = !!places.length;
    this.#more.hidden = !places.some(([part]) => part === "reaction");
    this.#more.textContent = this.#more.classList.toggle("add", !!(rules.any || rules.several)) ? "+" : "⋯";
    if (focused && !focused.isConnected) this.#focus();
  }

  /** Focuses the first control or, among chips that come and go, the one that adds another. */
  #focus(): void {
    this.#root.querySelector<HTMLElement>(this.#more.hidden ? "button" : "[part=button],[part=more]")?.focus();
  }

  #say(words: string): void {
    // Setting the same words again would announce them again.
    if (this.#message.textContent !== words) {
      this.#message.textContent = words;
      for (const fade of this.#message.getAnimations()) fade.currentTime = 0;
    }
    if (this.isConnected) this.#message.togglePopover?.(!!words);
  }

  /** The menu and the message appear beside this control. */
  #anchorAt(control: Element): void {
    for (const node of this.#root.children) node.classList.toggle("tapped", node === control);
  }

  #choose(reaction?: string): void {
    this.#press(reaction, this.#more);
    this.#focus();
  }

  #press(reaction: string | undefined, control: Element): void {
    this.#menu.togglePopover?.(false);
    this.#anchorAt(control);
    if (this.#item) press(this.#item, this, reaction);
  }
}
