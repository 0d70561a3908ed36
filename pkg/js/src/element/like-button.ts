import type { Count } from "../schema.js";
import { parse } from "./attempt.js";
import { configure, inBrowser, page } from "./browser.js";
import { element, type Shown } from "./controls.js";
import { buttonFor, type Item } from "./items.js";
import { layoutOf, type Place } from "./layout.js";
import { offer, operate } from "./menu.js";
import { pageItem } from "./page-item.js";
import { Row } from "./row.js";
import style from "./style.css";

const sheets = inBrowser ? [new CSSStyleSheet()] : [];
sheets[0]?.replaceSync(style);

const liveButtons = inBrowser
  ? new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) page.live.setOnScreen(target, isIntersecting);
    })
  : undefined;

const Base = (inBrowser ? HTMLElement : Object) as typeof HTMLElement;

export class LikeButton extends Base {
  static observedAttributes = ["type", "item", "live", "state"];
  static configure = configure;

  #item?: Item;
  #placeholder = element("slot", {});
  #more = element("button", { part: "more", popovertarget: "menu" });
  // As popovers, these two take no room, and no card can clip them.
  #menu = element("span", { part: "reactions", role: "group", popover: "auto", id: "menu", tabindex: "-1" });
  #message = element("span", { part: "message", role: "status", popover: "manual", dir: "auto" });
  #row = new Row(
    this.#more,
    this.#menu,
    (place, control) => this.#pressAt(place, control),
    () => this.render(),
  );
  #root = this.attachShadow({ mode: "open" });

  constructor() {
    super();
    this.#root.adoptedStyleSheets = sheets;
    this.#root.append(this.#placeholder, this.#more, this.#menu, this.#message);
    this.#root.addEventListener("click", (event) => this.#keepFromLink(event));
    operate(this.#menu, this.#more);
    this.#more.onclick = () => this.#anchorAt(this.#more);
    this.#menu.ontoggle = ({ newState }) => newState === "open" && this.#offer();
    // A refusal that has faded is over. That a click waits stays true.
    this.#message.onanimationend = () => this.hasAttribute("waiting") || page.items.update(this.#item, { notice: undefined });
  }

  connectedCallback(): void {
    const before = this.#item;
    this.disconnectedCallback();
    const item = page.items.attach(this, {
      type: this.getAttribute("type") ?? "post",
      item: this.getAttribute("item") ?? pageItem(),
    });
    this.#item = item;
    if (item !== before) this.#row.stopLingering();
    if (this.hasAttribute("live")) liveButtons?.observe(this);
    const given = parse<Count>(this.getAttribute("state"));
    // A reused element may still have another item's, and a read or a click is newer than the page.
    const isNews = given?.type === item.type && given.item === item.item && item.state.count === undefined && !item.state.held;
    page.items.update(item, isNews ? { state: given, locked: given.locked } : {});
  }

  disconnectedCallback(): void {
    if (this.#item) page.items.detach(this, this.#item);
    this.#item = undefined;
    liveButtons?.unobserve(this);
    page.live.setOnScreen(this, false);
  }

  attributeChangedCallback(): void {
    if (this.#item) this.connectedCallback();
  }

  render(): void {
    const item = this.#item;
    if (!item) return;
    const { items, settings } = page;
    const unsaved = items.waitingClicks(item).map((click) => click.reaction);
    const shown = { ...items.shownState(item), locked: item.locked, unsaved };
    this.#arrange(item, shown);
    this.#more.ariaLabel = settings.text.more;
    this.#menu.ariaLabel = settings.text.more;
    this.toggleAttribute("liked", !!shown.held?.length);
    this.toggleAttribute("waiting", !!unsaved.length);
    this.toggleAttribute("locked", !!item.locked);
    this.#say(item.notice && buttonFor(item, item.notice.button) === this ? settings.text[item.notice.word] : "");
  }

  #arrange(item: Item, shown: Shown): void {
    const rules = page.types.rulesOf(item.type);
    const places = page.types.isSettled ? layoutOf(rules, shown) : [];
    const focused = this.#root.activeElement;
    this.#row.arrange(item, rules, places, shown);
    const addsChips = !!(rules.any || rules.several);
    this.#placeholder.hidden = !!places.length;
    this.#more.hidden = !places.some(([part]) => part === "reaction");
    this.#more.classList.toggle("add", addsChips);
    this.#more.textContent = addsChips ? "+" : "⋯";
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

  /** In a card that is a link, a click is the button's alone. */
  #keepFromLink(event: Event): void {
    if (!event.composedPath().some((node) => node instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    event.stopPropagation();
    // That has also kept the browser from opening the menu.
    if (event.target === this.#more) this.#menu.togglePopover();
  }

  #offer(): void {
    if (!this.#item) return;
    const { held = [] } = page.items.shownState(this.#item);
    offer(this.#menu, page.types.rulesOf(this.#item.type), held, (reaction) => this.#pressAt(["reaction", reaction], this.#more));
  }

  #pressAt([part, reaction]: Place, control: HTMLElement): void {
    const isFromMenu = part === "reaction";
    this.#menu.togglePopover?.(false);
    this.#anchorAt(isFromMenu ? this.#more : control);
    // A site may have gone to another page without loading it, and kept the button.
    if (!this.hasAttribute("item") && this.#item?.item !== pageItem()) this.attributeChangedCallback();
    this.#row.linger();
    if (this.#item) page.owners.press(this.#item, this, reaction);
    if (isFromMenu) this.#focus();
  }
}
