// Requests to the stack, and what their answers tell of its clock.
import type { Problem } from "../schema.js";
import { base } from "./settings.js";

export const TIMEOUT_MS = 15_000;

/** How far the service's clock is ahead of the browser's. 0 until an answer has told. */
export let clockOffsetMs = 0;

export interface Failure extends Error {
  /** Absent where there was no answer. */
  status?: number;
  retryAfterMs?: number;
  code?: Problem["code"];
}

export const failure = (message: string, status?: number, retryAfterMs?: number, code?: Failure["code"]): Failure =>
  Object.assign(Error(message), { status, retryAfterMs, code });

export const sleep = (ms: number): Promise<void> => new Promise((done) => setTimeout(done, ms));

/** The pause after a number of failures in a row. Chance keeps a crowd of pages from coming back at once. */
export const backoffMs = (failures: number): number => Math.min(500 * 2 ** failures, 30_000) * (0.5 + Math.random());

/** Takes an earlier page's word until an answer has told, and returns the offset that stands. */
export const assumeClock = (offsetMs: number): number => (clockOffsetMs ||= offsetMs);

/** Keeps the least offset that fits, so that no click is dated ahead of the service. */
function setClock(serviceTime: number, sentAt: number): void {
  const least = serviceTime - Date.now();
  const most = serviceTime - sentAt;
  if (!clockOffsetMs || clockOffsetMs < least || clockOffsetMs > most) clockOffsetMs = least;
}

/** Returns the body of a success, and throws a Failure for all else. */
export async function call<Answer>(path: string, authorization?: string, init?: RequestInit): Promise<Answer> {
  const sentAt = Date.now();
  const response = await fetch(base() + path, {
    ...init,
    headers: authorization ? { authorization } : {},
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const serviceTime = Number(response.headers.get("x-likes-time"));
  // A plain GET may come from a cache, with an old time.
  if (init && serviceTime) setClock(serviceTime, sentAt);
  if (response.ok) return response.json();
  // The gateway and a CDN answer in words of their own.
  const problem = await response.json().catch(() => {});
  throw failure(problem?.detail, response.status, Number(response.headers.get("retry-after")) * 1000, problem?.code);
}
