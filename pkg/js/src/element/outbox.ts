// When kept clicks are sent: one at a time, by one tab, and never before the service allows.

import { type Click, keptClicks } from "./clicks.js";
import { originOf, waitingOrigins } from "./origins.js";
import { postpone } from "./outcomes.js";
import { pauseSending, waitMs } from "./pause.js";
import { send, senderOf } from "./send.js";
import { backoffMs, type Failure, failure, sleep } from "./service.js";
import { confirmedCaller, identify, Status, signIn } from "./sign-in.js";
import { namesFrom } from "./storage.js";
import { claim } from "./visitor.js";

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

const sendable = (): Click[] => keptClicks().filter((click) => senderOf(click) && !originOf(click)?.debouncing);

function drainIn(ms: number): void {
  clearTimeout(timer);
  timer = setTimeout(drain, ms);
}

function retryAfter(error: Failure): void {
  for (const click of keptClicks()) if (!originOf(click)?.debouncing) postpone(click, error);
  if (error.retryAfterMs) pauseSending(error.retryAfterMs);
  drainIn(error.retryAfterMs || backoffMs(failures++));
}

export async function drain(): Promise<void> {
  wanted = true;
  if (draining) return;
  draining = true;
  while (wanted) {
    wanted = false;
    // Whatever is stored may need sending: a click, or a visitor's secret.
    if (namesFrom("").length) await sendAll().catch(retryAfter);
  }
  draining = false;
}

async function sendAll(): Promise<void> {
  await identify();
  if (signIn.phase === Status.CouldNotAsk) throw failure("no token");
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
  const caller = confirmedCaller();
  // A hidden tab may be that of a user who has signed out since, and someone else may be the visitor.
  if (caller?.who && !document.hidden && !keptClicks().some((click) => click.who === "")) await claim(caller);
}

/** The page may be about to end, so its own clicks go out now. Their dates keep them in order. */
export function flush(): void {
  const own = waitMs() ? [] : waitingOrigins();
  for (const { click } of own.slice(0, BURST)) send(click).then(drain, retryAfter);
}
