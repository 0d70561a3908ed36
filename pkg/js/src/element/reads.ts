// Items that need a read share one, and it is repeated until it succeeds.
import type { Count, Counts, Ref } from "../schema.js";
import { type Item, items, render, renderAll } from "./items.js";
import { backoffMs, call, type Failure } from "./service.js";
import { authorizationOf, caller, identify } from "./sign-in.js";
import { holding } from "./state.js";
import { config, isValid, loadConfig, rulesOf } from "./types.js";

const BATCH = 100;

const stale = new Set<Item>();
let timer: ReturnType<typeof setTimeout> | undefined;
let failures = 0;

export async function readCounts(refs: Ref[], authorization?: string): Promise<Count[]> {
  const body = JSON.stringify({ items: refs.map(({ type, item }) => ({ type, item })) });
  return (await call<Counts>("counts", authorization, { method: "POST", body })).items;
}

/** Reads these items, and any that a failed read has left. */
export function refresh(wanted: Iterable<Item> = items.values()): void {
  for (const item of wanted) stale.add(item);
  clearTimeout(timer);
  timer = setTimeout(readStale);
}

async function readStale(): Promise<void> {
  const wanted = [...stale].filter((item) => item.buttons.size);
  stale.clear();
  if (!wanted.length) return;
  const known = config;
  try {
    await Promise.all([loadConfig().then(() => config !== known && renderAll()), read(wanted.filter(isValid))]);
    failures = 0;
  } catch (error) {
    for (const item of wanted) stale.add(item);
    clearTimeout(timer);
    // A hidden tab tries again once it is shown.
    timer = setTimeout(() => document.hidden || readStale(), (error as Failure).retryAfterMs || backoffMs(failures++));
  }
}

async function read(wanted: Item[]): Promise<void> {
  const reader = await identify().catch(() => undefined);
  let authorization = reader && authorizationOf(reader);
  while (wanted.length) {
    const batch = wanted.splice(0, BATCH);
    const states = batch.map((item) => item.state);
    const counts = await readCounts(batch, authorization).catch((error: Failure) => {
      if (error.status !== 401) throw error;
      authorization = undefined;
      return readCounts(batch);
    });
    // Without their token there are counts, but what a user holds stays unknown.
    const anonymous = !authorization && reader?.who !== "";
    batch.forEach((item, i) => {
      // A click was answered meanwhile, or the user changed.
      if (item.state !== states[i]) refresh([item]);
      else take(item, counts[i], anonymous);
    });
  }
  if (!reader && !caller) throw Error("no token yet");
}

function take(item: Item, count: Count, anonymous: boolean): void {
  const { held } = item.state;
  item.state = { ...count, held: anonymous ? held : (count.held ?? []) };
  item.locked = count.locked;
  if (!item.locked && item.notice?.word === "locked") item.notice = undefined;
  if (held && Date.now() < item.queuedUntil) item.state = holding(item.state, held, rulesOf(item.type));
  render(item);
}
