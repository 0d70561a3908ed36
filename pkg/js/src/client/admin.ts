import type * as api from "../schema.js";
import { walk } from "./paging.js";
import { type ClientOptions, pause, request } from "./transport.js";

const LATEST_ROW_FORMAT = 3;

/** The routes that need the scope likes/admin. Those that start a job return its id. */
export class Admin {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  block(user: string, reason?: string): Promise<string> {
    return this.#start("PUT blocks", { user, reason });
  }

  unblock(user: string): Promise<string> {
    return this.#start("DELETE blocks", { user });
  }

  erase(user: string): Promise<string> {
    return this.#start("DELETE users", { user });
  }

  deleteItem({ type, item }: api.Ref): Promise<string> {
    return this.#start(`DELETE items/${encodeURIComponent(type)}`, { item });
  }

  job(id: string): Promise<api.Job> {
    return request(this.#options, `GET jobs/${encodeURIComponent(id)}`);
  }

  /** Returns once a job is done. */
  async wait(id: string): Promise<api.Job> {
    for (let pauseMs = 25; ; pauseMs = Math.min(2 * pauseMs, 1000)) {
      const job = await this.job(id);
      if (job.done) return job;
      await pause(pauseMs, this.#options.signal);
    }
  }

  allBlocks(): AsyncGenerator<api.Block> {
    return walk(
      (page) => request<api.BlocksPage>(this.#options, "GET blocks", page),
      (page) => page.users,
    );
  }

  /** Queues up to 1,000 rows. */
  import(rows: api.Row[]): Promise<api.Imported> {
    return request(this.#options, "POST import", {}, { likes: rows });
  }

  /** Walks all that the stack holds, or one user's data. It is no snapshot. */
  export(user?: string): AsyncGenerator<api.Row> {
    return this.#export({ user });
  }

  /** Walks one item's likes, with its author, parent and totals. */
  async *exportItem({ type, item }: api.Ref): AsyncGenerator<api.Row> {
    for await (const row of this.#export({ type, item })) {
      // An older stack passes over both parameters, and gives everything.
      if (row.type !== type || row.item !== item) throw new Error("the stack is of a release that cannot export one item");
      yield row;
    }
  }

  status(): Promise<api.Status> {
    return request(this.#options, "GET status");
  }

  inspect({ type, item }: api.Ref): Promise<api.Inspection> {
    return request(this.#options, `GET inspect/${encodeURIComponent(type)}`, { item });
  }

  #export(query: Record<string, string | undefined>): AsyncGenerator<api.Row> {
    return walk(
      ({ cursor }) => request<api.ExportPage>(this.#options, "GET export", { ...query, cursor, format: LATEST_ROW_FORMAT }),
      (page) => page.rows,
    );
  }

  async #start(line: string, query: Record<string, string | undefined>): Promise<string> {
    return (await request<api.Started>(this.#options, line, query)).job;
  }
}
