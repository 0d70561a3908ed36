import { type Control, choicesFor, controlsFor, element } from "./controls.js";
import { attach, detach, type Item, shownState, waitingClicks } from "./items.js";
import { setLive } from "./live.js";
import { configure, inBrowser } from "./page.js";
import { press } from "./press.js";
import { refresh } from "./reads.js";
import { settings } from "./settings.js";
import style from "./style.css";
import { type Rules, rulesOf } from "./types.js";

const sheets = inBrowser ? [new CSSStyleSheet()] : [];
sheets[0]?.replaceSync(style);

// A server that renders a page imports this too.
const Base = (inBrowser ? HTMLElement : Object) as typeof HTMLElement;

export class LikeButton extends Base {
  static observedAttributes = ["type", "item", "live"];
  static configure = configure;

  #item?: Item;
  #builtFor?: string;
  #controls: Control[] = [];
  #more = element("button", { part: "more", popovertarget: "menu" }, "⋯");
  // As popovers, these two take no room, and no card can clip them.
  #menu = element("span", { part: "reactions", role: "group", popover: "auto", id: "menu" });
  #message = element("span", { part: "message", role: "status", popover: "manual" });
  #root = this.attachShadow({ mode: "open" });

  constructor() {
    super();
    this.#root.adoptedStyleSheets = sheets;
    // Chromium does not give the focus back by itself in a shadow root.
    this.#menu.onbeforetoggle = () => {
      if (this.#menu.matches(":focus-within")) this.#more.focus();
    };
  }

  connectedCallback(): void {
    this.disconnectedCallback();
    this.#item = attach(this, { type: this.getAttribute("type") ?? "post", item: this.getAttribute("item") ?? "" });
    if (!this.#item.state.held) refresh([this.#item]);
    setLive(this, this.hasAttribute("live"));
    this.render();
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
    const shown = { ...shownState(item), locked: item.locked, waiting: waitingClicks(item).map((click) => click.reaction) };
    const message = item.notice?.button === this ? settings.text[item.notice.word] : "";
    this.#build(rulesOf(item.type));
    for (const control of this.#controls) control.update(shown);
    this.#more.ariaLabel = settings.text.more;
    this.#menu.ariaLabel = settings.text.more;
    // Setting the same words again would announce them again.
    if (this.#message.textContent !== message) this.#message.textContent = message;
    this.toggleAttribute("liked", !!shown.held?.length);
    this.toggleAttribute("waiting", !!shown.waiting.length);
    this.toggleAttribute("locked", !!item.locked);
    if (this.isConnected) this.#message.togglePopover?.(!!message);
  }

  #build(rules: Rules): void {
    if (this.#builtFor === JSON.stringify(rules)) return;
    this.#builtFor = JSON.stringify(rules);
    const focused = this.#root.activeElement;
    const controls = controlsFor(rules, (reaction) => this.#press(reaction));
    const choices = choicesFor(rules, (reaction) => {
      controls[0].node.focus();
      this.#press(reaction);
    });
    this.#controls = [...controls, ...choices];
    this.#more.hidden = !choices.length;
    this.#menu.replaceChildren(...choices.map((choice) => choice.node));
    this.#root.replaceChildren(...controls.map((control) => control.node), this.#more, this.#menu, this.#message);
    if (focused) controls[0].node.focus();
  }

  #press(reaction?: string): void {
    this.#menu.togglePopover?.(false);
    if (this.#item) press(this.#item, this, reaction);
  }
}
