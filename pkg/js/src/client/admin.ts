import type * as api from "../schema.js";
import { LikesError } from "./errors.js";
import { walk } from "./paging.js";
import { type ClientOptions, pause, type Query, request, requestAsUser } from "./transport.js";

const LATEST_ROW_FORMAT = 4;

/** Picks some of an item's likes. It needs at least one criterion, and all that are given must match. */
export type Criteria = Pick<api.Removal, "users" | "network" | "visitors" | "reaction"> & {
  since?: Date | string;
  until?: Date | string;
};

/** The id lets a removal be repeated, and is made up if there is none. The others keep it from taking more than was counted. */
export type RemovalOptions = Pick<api.Removal, "id" | "expect" | "as_of">;

export type AuditFilter = Omit<NonNullable<api.operations["audit"]["parameters"]["query"]>, "limit" | "cursor">;

/** The routes for admins, of which moderators and backends may use some. Those that start a job return its id. */
export class Admin {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  /** Without until, the block lasts until unblock. It shortens one that stands only with replace. */
  block(user: string, reason?: string, options?: { until?: Date | string; replace?: boolean }): Promise<string> {
    return this.#startInAct("PUT blocks", { user, reason, until: options?.until, replace: options?.replace });
  }

  unblock(user: string, reason?: string): Promise<string> {
    return this.#startInAct("DELETE blocks", { user, reason });
  }

  /** Refuses a user's likes of one author's items. Their earlier likes stay. */
  blockForAuthor(author: string, user: string, reason?: string): Promise<string> {
    return this.#startInAct("PUT author-blocks", { author, user, reason });
  }

  unblockForAuthor(author: string, user: string, reason?: string): Promise<string> {
    return this.#startInAct("DELETE author-blocks", { author, user, reason });
  }

  /** A page of the blocks that one author has made, or of those of one user, newest first. */
  authorBlocks(options: api.operations["authorBlocks"]["parameters"]["query"]): Promise<api.AuthorBlocksPage> {
    return request(this.#options, "GET author-blocks", options);
  }

  /** Refuses an item's likes and unlikes. */
  lock({ type, item }: api.Ref, reason?: string): Promise<string> {
    return this.#startInAct(`PUT items/${encodeURIComponent(type)}`, { item, locked: true, reason });
  }

  unlock({ type, item }: api.Ref, reason?: string): Promise<string> {
    return this.#startInAct(`PUT items/${encodeURIComponent(type)}`, { item, locked: false, reason });
  }

  /** Lets nobody see an item, and keeps its likes. */
  hide({ type, item }: api.Ref, reason?: string): Promise<string> {
    return this.#startInAct(`PUT items/${encodeURIComponent(type)}`, { item, hidden: true, reason });
  }

  unhide({ type, item }: api.Ref, reason?: string): Promise<string> {
    return this.#startInAct(`PUT items/${encodeURIComponent(type)}`, { item, hidden: false, reason });
  }

  /** Gives one user or, with type, one item all that another has. It cannot be undone. */
  async merge(merge: api.Merge): Promise<string> {
    return (await request<api.Started>(this.#options, "POST merges", {}, merge)).job;
  }

  /** Keeps the matching people's likes of an item out of every count, until restore. */
  async remove(ref: api.Ref, criteria: Criteria, reason: string, options?: RemovalOptions): Promise<string> {
    const id = options?.id ?? crypto.getRandomValues(new BigUint64Array(2)).join("-");
    const removal = { ...removalOf(ref, criteria), ...options, id, reason, act: this.#options.act };
    return (await request<api.Started>(this.#options, "POST removals", {}, removal)).job;
  }

  /** A dry run of remove. */
  async match(ref: api.Ref, criteria: Criteria): Promise<api.Matched> {
    return request(this.#options, "POST removals", {}, { ...removalOf(ref, criteria), dry_run: true });
  }

  /** The criteria of the removal that a job made. users leaves out those who have been erased, or never liked the item. */
  removal(job: string): Promise<api.Removal> {
    return request(this.#options, "GET removals", { job });
  }

  /** Undoes the removal that a job made. */
  restore(job: string, reason?: string): Promise<string> {
    return this.#startInAct("DELETE removals", { job, reason });
  }

  /** Looks for groups that move together among the last 500 likes to arrive on an item, or in a period. It changes nothing. */
  investigate({ type, item }: api.Ref, { since, until }: Pick<Criteria, "since" | "until"> = {}): Promise<api.Investigation> {
    return request(this.#options, `GET investigate/${encodeURIComponent(type)}`, { item, since, until });
  }

  /** The rising items in which a scheduled investigation found a group, the newest finding first. */
  async suspects(): Promise<api.Suspect[]> {
    return (await request<api.Suspects>(this.#options, "GET suspects")).items;
  }

  /** A page of the audit trail, newest first. It may be short and still have a next. */
  audit(options?: api.operations["audit"]["parameters"]["query"]): Promise<api.AuditPage> {
    return requestAsUser(this.#options, "GET audit", options);
  }

  allAudit(filter?: AuditFilter): AsyncGenerator<api.AuditEntry> {
    return walk(
      (page) => this.audit({ ...filter, ...page }),
      (page) => page.entries,
    );
  }

  /** Puts back what stood before an act. If a part has been changed since, it fails as "changed", or with rest leaves that part. */
  async undo(act: string, reason?: string, options?: { rest?: boolean }): Promise<string> {
    // A retry after a lost answer would find the act changed, by its own first try.
    const once = { ...this.#options, attempts: 1 };
    return (await request<api.Started>(once, "POST undo", { act, reason, rest: options?.rest })).job;
  }

  erase(user: string, reason?: string): Promise<string> {
    return this.#start("DELETE users", { user, reason });
  }

  deleteItem({ type, item }: api.Ref, reason?: string): Promise<string> {
    return this.#start(`DELETE items/${encodeURIComponent(type)}`, { item, reason });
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

  /** A page of the blocked users, newest first. With of, it has that user or nobody. */
  blocks(options?: api.operations["blocks"]["parameters"]["query"]): Promise<api.BlocksPage> {
    return request(this.#options, "GET blocks", options);
  }

  allBlocks(): AsyncGenerator<api.Block> {
    return walk(
      (page) => this.blocks(page),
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
  exportItem({ type, item }: api.Ref): AsyncGenerator<api.Row> {
    return this.#export({ type, item });
  }

  status(): Promise<api.Status> {
    return request(this.#options, "GET status");
  }

  inspect({ type, item }: api.Ref): Promise<api.Inspection> {
    return request(this.#options, `GET inspect/${encodeURIComponent(type)}`, { item });
  }

  #export(query: Record<string, string | undefined>): AsyncGenerator<api.Row> {
    return walk(
      ({ cursor }) => requestAsUser<api.ExportPage>(this.#options, "GET export", { ...query, cursor, format: LATEST_ROW_FORMAT }),
      (page) => page.rows,
    );
  }

  #startInAct(line: string, query: Query): Promise<string> {
    return this.#start(line, { ...query, act: this.#options.act });
  }

  async #start(line: string, query: Query): Promise<string> {
    return (await request<api.Started>(this.#options, line, query)).job;
  }
}

function removalOf({ type, item }: api.Ref, criteria: Criteria): object {
  for (const [name, value] of Object.entries(criteria)) {
    // JSON would write it as null, and the removal would then take in more than was meant.
    if (value instanceof Date && Number.isNaN(value.getTime())) throw new LikesError(400, `${name} is not a valid date`);
  }
  return { ...criteria, type, item };
}
