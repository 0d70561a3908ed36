// Requests to the stack, and what their answers tell of its clock.
import type { Problem } from "../schema.js";
import type { Page } from "./page.js";

const TIMEOUT_MS = 15_000;

export interface Failure extends Error {
  /** Absent where there was no answer. */
  status?: number;
  retryAfterMs?: number;
  code?: Problem["code"];
}

export const failure = (message: string, status?: number, retryAfterMs?: number, code?: Failure["code"]): Failure =>
  Object.assign(Error(message), { status, retryAfterMs, code });

export class Service {
  /** How far the service's clock is ahead of the browser's. 0 until an answer, or an earlier page, has told. */
  clockOffsetMs = 0;

  constructor(private readonly page: Page) {}

  /** Returns the body of a success, and throws a Failure for all else. */
  async call<Answer>(path: string, authorization?: string, init?: RequestInit): Promise<Answer> {
    const { environment, base } = this.page;
    const sentAt = environment.now();
    const response = await environment.fetch(
      base + path,
      { ...init, headers: authorization ? { authorization } : {} },
      TIMEOUT_MS,
    );
    const serviceTime = Number(response.headers.get("x-likes-time"));
    // A plain GET may come from a cache, with an old time.
    if (init && serviceTime) this.#setClock(serviceTime - environment.now(), serviceTime - sentAt);
    if (response.ok) return response.json();
    // The gateway and a CDN answer in words of their own.
    const problem = await response.json().catch(() => {});
    throw failure(problem?.detail, response.status, Number(response.headers.get("retry-after")) * 1000, problem?.code);
  }

  /** Keeps the least offset that fits, so that no click is dated ahead of the service. */
  #setClock(leastMs: number, mostMs: number): void {
    const fits = this.clockOffsetMs && leastMs <= this.clockOffsetMs && this.clockOffsetMs <= mostMs;
    if (!fits) this.clockOffsetMs = leastMs;
  }
}
