// Refreshes the live buttons that are on screen, less often the longer nothing changes.
import { type Item, items } from "./items.js";
import { refresh } from "./reads.js";

const TICK_MS = 3000;
const LONGEST_PAUSE_TICKS = 20;

const onScreen = new Set<Element>();
let observer: IntersectionObserver | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let quietTicks = 0;
let nextReadTick = 0;
let lastSeen = "";

export function setLive(button: Element, live: boolean): void {
  observer ??= new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) onScreen[isIntersecting ? "add" : "delete"](target);
    timer ??= setTimeout(poll, TICK_MS);
  });
  observer.unobserve(button);
  onScreen.delete(button);
  if (live) observer.observe(button);
}

const isWatched = ({ buttons }: Item): boolean => [...buttons].some((button) => onScreen.has(button));

/** Looks for a change at each tick, so that the read which finds one is soon followed by the next. */
export function poll(): void {
  const watched = document.hidden ? [] : [...items.values()].filter(isWatched);
  const seen = JSON.stringify(watched.map((item) => item.state));
  if (seen !== lastSeen) quietTicks = nextReadTick = 0;
  lastSeen = seen;
  clearTimeout(timer);
  timer = undefined;
  // With nothing to see it stops, until the tab is shown or a live button scrolls in.
  if (!watched.length) return;
  timer = setTimeout(poll, TICK_MS);
  if (quietTicks++ < nextReadTick) return;
  nextReadTick += Math.min(quietTicks, LONGEST_PAUSE_TICKS);
  refresh(watched);
}
