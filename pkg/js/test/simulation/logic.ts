// The button without its controls: what a simulated tab runs.
export { attach, shownState, waitingClicks } from "../../src/element/items.js";
export { configure, watchPage } from "../../src/element/page.js";
export { press } from "../../src/element/press.js";
export { knownConfig } from "../../src/element/types.js";
