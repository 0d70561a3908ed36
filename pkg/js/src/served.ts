// The script at /v1/like-button.js: the element, pointed at the stack that serves it.
import { page } from "./element/browser.js";

export * from "./element/index.js";

page.settings.api = new URL("..", import.meta.url).href;
