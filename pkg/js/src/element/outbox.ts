// When kept clicks are sent: one at a time, by one tab, and never before the service allows.

import { claim } from "./claim.js";
import { type Click, keptClicks, slotOf } from "./clicks.js";
import { origins, postpone } from "./outcomes.js";
import { MAX_WAIT_MS, send, senderOf } from "./send.js";
import { backoffMs, type Failure, sleep } from "./service.js";
import { caller, identify, visitorSecret } from "./sign-in.js";
import { load, remove, save } from "./storage.js";

const NOT_BEFORE = "not-before";
/** The default limit takes this many at once. */
const BURST = 10;
const SENDS_PER_PAUSE = 5;
/** A page that Firefox has put in its back/forward cache may hold the lock for good. */
const LOCK_WAIT_MS = 2000;

let timer: ReturnType<typeof setTimeout> | undefined;
let draining = false;
let wanted = false;
let failures = 0;
let sends = 0;

/** What is left of a Retry-After, which binds other tabs and the next page too. */
function waitMs(): number {
  const left = Number(load(NOT_BEFORE)) - Date.now();
  if (left > 0 && left <= MAX_WAIT_MS) return left;
  remove(NOT_BEFORE);
  return 0;
}

const sendable = (): Click[] => keptClicks().filter((click) => senderOf(click) && !origins.get(slotOf(click))?.debouncing);

function drainIn(ms: number): void {
  clearTimeout(timer);
  timer = setTimeout(drain, ms);
}

function retryAfter(error: Failure): void {
  for (const click of sendable()) postpone(click, error);
  if (error.retryAfterMs) save(NOT_BEFORE, `${Date.now() + error.retryAfterMs}`);
  drainIn(error.retryAfterMs || backoffMs(failures++));
}

export async function drain(): Promise<void> {
  wanted = true;
  if (draining) return;
  draining = true;
  while (wanted) {
    wanted = false;
    if (keptClicks().length || visitorSecret()) await sendAll().catch(retryAfter);
  }
  draining = false;
}

async function sendAll(): Promise<void> {
  await identify();
  let turn: Promise<void> | undefined;
  const takeTurn = (): Promise<void> => (turn ??= sendInTurn());
  // Only a secure page with storage has locks. Without them two tabs may both send a click, which changes nothing.
  await navigator.locks?.request("like-button", { signal: AbortSignal.timeout(LOCK_WAIT_MS) }, takeTurn).catch(() => {});
  await takeTurn();
}

async function sendInTurn(): Promise<void> {
  const clicks = sendable();
  // Each failure lets another click go first, so that none can hold up the rest.
  clicks.push(...clicks.splice(0, failures % clicks.length));
  for (const click of clicks) {
    if (waitMs()) return drainIn(waitMs());
    const began = Date.now();
    await send(click);
    failures = 0;
    // A backlog sent at an even pace would look like a bot's.
    if (++sends % SENDS_PER_PAUSE === 0) await sleep(Math.min(Date.now() - began, 3000));
  }
  if (caller?.who && !keptClicks().some((click) => click.who === "")) await claim(caller);
}

/** The page may be about to end, so its own clicks go out now. Their dates keep them in order. */
export function flush(): void {
  const own = waitMs() ? [] : keptClicks().filter((click) => origins.has(slotOf(click)));
  for (const click of own.slice(0, BURST)) send(click).then(drain, retryAfter);
}
