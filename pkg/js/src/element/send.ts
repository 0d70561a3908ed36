// One try at handing a click to the service.

import { type Click, isKept, slotOf } from "./clicks.js";
import { type Answer, origins, refuse, settle } from "./outcomes.js";
import { readCounts } from "./reads.js";
import { assumeClock, call, clockOffsetMs, type Failure, failure } from "./service.js";
import { authorizationOf, type Caller, caller, ensureVisitorSecret } from "./sign-in.js";
import { loadConfig, rulesOf } from "./types.js";

/** A click whose date was out by more is sent again. */
const CLOCK_TOLERANCE_MS = 1000;
/** A limit that lasts longer is a refusal. */
export const MAX_WAIT_MS = 120_000;
/** A token that is refused later than this may just have expired while the click waited. */
const FRESH_MS = 15_000;

const inFlight = new Set<string>();

/** A click goes out as whoever made it, or not at all. */
export function senderOf(click: Click): Caller | undefined {
  if (click.who === "") return { who: "" };
  return click.who === caller?.who ? caller : origins.get(slotOf(click))?.by;
}

/** Throws the Failure if the click is to be sent again. */
export async function send(click: Click): Promise<void> {
  const id = JSON.stringify(click);
  const sender = senderOf(click);
  if (!sender || !isKept(click) || inFlight.has(id)) return;
  inFlight.add(id);
  try {
    settle({ click, answer: await deliver(click, sender) });
  } catch (error) {
    if (isTemporary(error as Failure, click)) throw error;
    refuse(click, error as Failure);
  } finally {
    inFlight.delete(id);
  }
}

function isTemporary({ status = 0, retryAfterMs = 0 }: Failure, { who, time }: Click): boolean {
  if (status === 429) return retryAfterMs <= MAX_WAIT_MS;
  if (status === 401) return !!who && Date.now() - time > FRESH_MS;
  return !status || status >= 500;
}

async function deliver(click: Click, sender: Caller): Promise<Answer> {
  if (!sender.who) {
    await loadConfig();
    if (!rulesOf(click.type).visitors) throw failure("nobody is signed in", 401);
    ensureVisitorSecret();
  }
  const authorization = authorizationOf(sender);
  if (click.on && !click.reaction) {
    const [now] = await readCounts([click], authorization);
    if (now.liked) return { ...now, changed: false };
  }
  const usedOffsetMs = assumeClock(click.offset);
  const answer = write(click, authorization);
  await answer.catch(() => {});
  return Math.abs(clockOffsetMs - usedOffsetMs) > CLOCK_TOLERANCE_MS ? write(click, authorization) : answer;
}

function write({ type, item, on, reaction, time }: Click, authorization?: string): Promise<Answer> {
  const at = new Date(Math.min(time, Date.now()) + clockOffsetMs).toISOString();
  const query = new URLSearchParams({ item, at, ...(reaction && { reaction }) });
  return call(`likes/${encodeURIComponent(type)}?${query}`, authorization, { method: on ? "PUT" : "DELETE", keepalive: true });
}
