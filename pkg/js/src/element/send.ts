// One try at handing a click to the service.
import { type Click, isKept } from "./clicks.js";
import { readCounts } from "./counts.js";
import { originOf } from "./origins.js";
import { type Answer, countTry, refuse, settle } from "./outcomes.js";
import { MAX_WAIT_MS, pauseSending } from "./pause.js";
import { assumeClock, call, clockOffsetMs, type Failure, failure, sleep } from "./service.js";
import { type Caller, signIn } from "./sign-in.js";
import { loadConfig, rulesOf } from "./types.js";
import { authorizationOf, ensureSecret } from "./visitor.js";

/** A click whose date was out by more is sent again. */
const CLOCK_TOLERANCE_MS = 1000;
/** Word from another tab comes sooner than this. */
const NEWS_MS = 100;
/** A token that is refused later than this may just have expired while the click waited. */
const FRESH_MS = 15_000;

const inFlight = new Set<string>();

/** A click goes out as whoever made it, or not at all. */
export function senderOf(click: Click): Caller | undefined {
  if (click.who === "") return { who: "" };
  return click.who === signIn.caller?.who ? signIn.caller : originOf(click)?.by;
}

/** Throws the Failure if the click is to be sent again soon. */
export async function send(click: Click): Promise<void> {
  const id = JSON.stringify(click);
  const sender = senderOf(click);
  if (!sender || !isKept(click) || inFlight.has(id)) return;
  inFlight.add(id);
  countTry(click);
  try {
    settle({ click, answer: await deliver(click, sender) });
  } catch (error) {
    await fail(click, error as Failure);
  } finally {
    inFlight.delete(id);
  }
}

async function fail(click: Click, error: Failure): Promise<void> {
  const { status, retryAfterMs = 0 } = error;
  if (status === 401 && click.who) {
    // That is about this tab's token. Only the click's own tab may give up, and only if no other try can have stored it.
    const origin = originOf(click);
    if (origin) {
      origin.by = undefined;
      // Another tab may be starting a try in this instant. The pause holds back any later one while word of that comes.
      pauseSending(2 * NEWS_MS);
      await sleep(NEWS_MS);
    }
    // The click of a user who has gone waits for their return.
    if (click.who !== signIn.caller?.who) return;
    if (origin?.tries !== 1 || Date.now() - click.time > FRESH_MS) throw error;
  }
  if (!status || status >= 500 || (status === 429 && retryAfterMs <= MAX_WAIT_MS)) throw error;
  refuse(click, error);
}

async function deliver(click: Click, sender: Caller): Promise<Answer> {
  if (!sender.who) {
    await loadConfig();
    if (!rulesOf(click.type).visitors) throw failure("no token", 401);
    ensureSecret();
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
