// <like-button type="post" item="42">. docs/button.md is its manual.
import { configure, inBrowser, watchPage } from "./browser.js";
import { LikeButton } from "./like-button.js";
import type { LikeChange, LikeError } from "./outcomes.js";

export type { Settings } from "./settings.js";
export { configure, LikeButton, type LikeChange, type LikeError };

declare global {
  interface HTMLElementTagNameMap {
    "like-button": LikeButton;
  }
  interface GlobalEventHandlersEventMap {
    "like-change": CustomEvent<LikeChange>;
    "like-error": CustomEvent<LikeError>;
  }
}

if (inBrowser && !customElements.get("like-button")) {
  watchPage();
  customElements.define("like-button", LikeButton);
}
