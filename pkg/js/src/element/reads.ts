// Items that need a read share one, and it is repeated until it has told all.
import type { Count } from "../schema.js";
import { readCacheable, readCounts, takeBatch } from "./counts.js";
import { type Item, items, render, renderAll, waitingClicks } from "./items.js";
import { backoffMs, type Failure, sleep } from "./service.js";
import { type Caller, identify, shownWho, signIn } from "./sign-in.js";
import { holding } from "./state.js";
import { isValid, knownConfig, loadConfig, rulesOf } from "./types.js";
import { authorizationOf, formerVisitor } from "./visitor.js";

/** Counts wait no longer for a token. */
const TOKEN_WAIT_MS = 2000;
/** How long a click may be missing from a cached answer, or from any if it was only queued. */
const LAG_MS = 30_000;

let timer: ReturnType<typeof setTimeout> | undefined;
let retries = 0;
let notBefore = 0;

const wasJustSaved = ({ savedAt = 0 }: Item): boolean => Date.now() - savedAt < LAG_MS;

/** Reads these items, and any that an earlier read has left unfinished. */
export function refresh(wanted: Iterable<Item> = items.values()): void {
  for (const item of wanted) item.stale = true;
  readIn(0);
}

function readIn(ms: number): void {
  clearTimeout(timer);
  // A hidden tab tries again once it is shown.
  timer = setTimeout(() => (ms && document.hidden) || readAll(), Math.max(ms, notBefore - Date.now()));
}

function retry({ retryAfterMs }: Partial<Failure>): void {
  if (retryAfterMs) notBefore = Date.now() + retryAfterMs;
  readIn(backoffMs(retries++));
}

function readAll(): void {
  const known = knownConfig();
  if (items.size) loadConfig().then(() => knownConfig() !== known && renderAll(), retry);
  if ([...items.values()].some((item) => item.stale || item.partial)) readUnfinished().catch(retry);
}

async function readUnfinished(): Promise<void> {
  await Promise.race([identify(), sleep(TOKEN_WAIT_MS)]);
  const reader = signIn.caller?.refused ? undefined : signIn.caller;
  // In one order, the same items make the same address for everyone.
  const all = [...items.keys()].sort().map((key) => items.get(key) as Item);
  const wanted = all.filter((item) => item.stale || (reader && item.partial));
  for (const item of wanted) item.stale = item.partial = false;
  try {
    await read(wanted, reader).catch((error: Failure) => {
      if (error.status !== 401 || !reader) throw error;
      reader.refused = true;
      return read(wanted);
    });
  } catch (error) {
    for (const item of wanted) item.stale = true;
    throw error;
  }
  if (all.some((item) => item.partial)) retry({});
  else retries = 0;
}

async function read(wanted: Item[], reader?: Caller): Promise<void> {
  const left = wanted.filter(isValid);
  while (left.length) await readBatch(left, reader);
}

/** Without a reader there are counts, but what the user holds stays unknown. */
async function readBatch(left: Item[], reader?: Caller): Promise<void> {
  const authorization = reader && authorizationOf(reader);
  const cacheable = !authorization && !left.some(wasJustSaved);
  const batch = takeBatch(left, cacheable);
  const states = batch.map((item) => item.state);
  // The visitor's go first, so that a like which moves meanwhile is in one of the answers.
  const visitor = reader?.who && formerVisitor(reader);
  const unclaimed = visitor ? await readCounts(batch, visitor) : [];
  const counts = await (cacheable ? readCacheable(batch) : readCounts(batch, authorization));
  batch.forEach((item, i) => {
    // A click was answered meanwhile, or the user changed.
    if (item.state !== states[i] || (reader && reader.who !== shownWho)) refresh([item]);
    else take(item, counts[i], reader, unclaimed[i]?.held);
  });
}

function take(item: Item, count: Count, reader?: Caller, unclaimed?: string[]): void {
  const rules = rulesOf(item.type);
  const before = item.state.held;
  let { held = [] } = count;
  if (unclaimed && !item.savedClickTime) held = [...new Set([...(rules.several ? held : []), ...unclaimed])];
  // Totals alone do not tell whether a waiting click is in them.
  if (reader || !before || !waitingClicks(item).length) item.state = { ...count, held: reader ? held : before };
  if (before && item.queued && wasJustSaved(item)) item.state = holding(item.state, before, rules);
  item.readAt = Date.now();
  item.partial = !reader || !!unclaimed;
  item.locked = count.locked;
  const word = item.notice?.word;
  if (word === "locked" ? !item.locked : word === "signIn" && reader?.who) item.notice = undefined;
  render(item);
}
