import { request as forward, type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { listen } from "./listen.js";
import type { Stack } from "./stack.js";

interface Answer {
  status: number;
  headers: OutgoingHttpHeaders;
  body: Buffer | string;
}

/** Stands between a request and the stack. With no answer, the connection is cut. */
export type Fault = (pass: () => Promise<Answer>) => Promise<Answer | undefined>;

export interface Exchange {
  /** Such as "PUT /v1/likes/post?item=X". */
  line: string;
  body: string;
  authorization?: string;
  arrivedAt: number;
  status?: number;
}

export const READS = /^(POST|GET) \/v1\/counts/;
export const WRITES = /^(PUT|DELETE) /;

export const cut: Fault = async () => undefined;

/** An answer of the gateway's, not the service's. */
export const gatewayError =
  (status: number, headers?: OutgoingHttpHeaders): Fault =>
  async () => ({
    status,
    headers: { "access-control-allow-origin": "*", "access-control-expose-headers": "retry-after", ...headers },
    body: '{"message":"from the gateway"}',
  });

export function gate(): { opened: Promise<void>; open(): void } {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

/** The way from a client to its stack, where a test puts faults. */
export class Network {
  url = "";
  close = (): void => {};
  readonly #exchanges: Exchange[] = [];
  readonly #faults = new Set<{ pattern: RegExp; fault: Fault; times: number }>();

  constructor(private readonly stack: Stack) {}

  async open(): Promise<void> {
    Object.assign(this, await listen((request, response) => this.#carry(request, response).catch(() => response.destroy())));
  }

  /** Returns the function that mends it. */
  inject(pattern: RegExp, fault: Fault, times = Number.POSITIVE_INFINITY): () => void {
    const entry = { pattern, fault, times };
    this.#faults.add(entry);
    return () => this.#faults.delete(entry);
  }

  /** Takes out every fault. */
  mend(): void {
    this.#faults.clear();
  }

  /** Holds up the next such request, before the service sees it, until the returned function is called. */
  holdRequest(pattern: RegExp): () => void {
    const { opened, open } = gate();
    this.inject(pattern, (pass) => opened.then(pass), 1);
    return open;
  }

  /** Holds up the service's answer to the next such request. */
  holdAnswer(pattern: RegExp): () => void {
    const { opened, open } = gate();
    this.inject(pattern, async (pass) => (await Promise.all([pass(), opened]))[0], 1);
    return open;
  }

  seen(pattern: RegExp): Exchange[] {
    return this.#exchanges.filter(({ line }) => pattern.test(line));
  }

  /** The service's statuses so far. */
  statuses(pattern: RegExp): (number | undefined)[] {
    return this.seen(pattern).map(({ status }) => status);
  }

  async #carry(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(request);
    const exchange: Exchange = { line: `${request.method} ${request.url}`, body: `${body}`, arrivedAt: Date.now() };
    exchange.authorization = request.headers.authorization;
    this.#exchanges.push(exchange);
    const pass = async (): Promise<Answer> => {
      const answer = await new Promise<IncomingMessage>((resolve, reject) => {
        const { method, headers } = request;
        forward(this.stack.url + request.url, { method, headers }, resolve)
          .on("error", reject)
          .end(body);
      });
      exchange.status = answer.statusCode;
      return { status: answer.statusCode ?? 0, headers: answer.headers, body: await buffer(answer) };
    };
    const injected = [...this.#faults].find(({ pattern, times }) => times > 0 && pattern.test(exchange.line));
    if (injected) injected.times--;
    const answer = await (injected ? injected.fault(pass) : pass());
    // A browser repeats by itself a request that was cut on a connection which it had used before.
    if (answer) response.writeHead(answer.status, { ...answer.headers, connection: "close" }).end(answer.body);
    else response.destroy();
  }
}
