import type * as api from "../schema.js";
import { Admin } from "./admin.js";
import { walk } from "./paging.js";
import { type ClientOptions, request, requestAsUser } from "./transport.js";

const MAX_FEED_ITEMS = 100;

/** An operation's query parameters, less those that a method takes in another way. */
type QueryOf<Operation extends keyof api.operations, Omitted extends string = never> = Omit<
  NonNullable<api.operations[Operation]["parameters"]["query"]>,
  "item" | "user" | "at" | Omitted
>;
type Paging = "limit" | "cursor";

/** When the person tapped, up to 7 days ago. Of two changes the later one stands. */
type Dated = { at?: Date | string };

/** The state that stands. It has no changed, count or score if the write is queued but the earlier state was not known. */
export type Written = api.Queued & Partial<api.Result>;

const typed = (line: string, type: string): string => `${line}/${encodeURIComponent(type)}`;

/** Calls a Likes stack. A request that meets a network error, 429, 502, 503 or 504 is retried, unless it is an undoing. */
export class Client {
  readonly #options: ClientOptions;
  readonly admin: Admin;

  constructor(options: ClientOptions) {
    if (typeof options?.url !== "string") throw new TypeError("a Client needs the stack's address: new Client({ url })");
    this.#options = options;
    this.admin = new Admin(options);
  }

  /** A client with other options, such as a signal for one call. */
  with(changes: Partial<ClientOptions>): Client {
    return new Client({ ...this.#options, ...changes });
  }

  /** A client that acts as a user. Its token needs the scope likes/act or likes/admin. */
  as(user: string): Client {
    // An id that is missing must be refused, and not dropped.
    return this.with({ user: user ?? "" });
  }

  /** A client without a token that likes as a visitor, on the types that take them. */
  asVisitor(secret: string): Client {
    return this.with({ token: undefined, user: undefined, visitor: secret });
  }

  /** Sets the user's reaction or, where they may hold several, adds it. */
  like({ type, item }: api.Ref, options?: QueryOf<"like"> & Dated): Promise<Written> {
    return requestAsUser(this.#options, typed("PUT likes", type), { ...options, item });
  }

  /** Withdraws all that the user holds or, where they may hold several, the reaction named. */
  unlike({ type, item }: api.Ref, options?: QueryOf<"unlike"> & Dated): Promise<Written> {
    return requestAsUser(this.#options, typed("DELETE likes", type), { ...options, item });
  }

  /** Registers an item, and sets its author, its parent, its date or its circle. An empty circle makes it public. */
  describe({ type, item }: api.Ref, names?: QueryOf<"nameAuthor">): Promise<api.Authorship> {
    return request(this.#options, typed("PUT items", type), { ...names, item });
  }

  /** What is stored of an item. It needs a backend's or a moderator's token. */
  item({ type, item }: api.Ref): Promise<api.Item> {
    return request(this.#options, typed("GET items", type), { item });
  }

  /** Lets a user see a circle's items. Like the other calls on circles, it needs a backend's token. */
  addMember(circle: string, user: string): Promise<api.Membership> {
    return request(this.#options, "PUT circles", { circle, user });
  }

  removeMember(circle: string, user: string): Promise<api.Membership> {
    return request(this.#options, "DELETE circles", { circle, user });
  }

  /** A page of the circles that a user is in. It may be short and still have a next. */
  circles(user: string, options?: QueryOf<"circles">): Promise<api.CirclesPage> {
    return request(this.#options, "GET circles", { ...options, user });
  }

  allCircles(user: string): AsyncGenerator<string> {
    return walk(
      (page) => this.circles(user, page),
      (page) => page.circles,
    );
  }

  /** Makes a visitor's likes the user's, and returns the job's id. */
  async claim(secret: string): Promise<string> {
    return (await requestAsUser<api.Started>(this.#options, "POST claims", {}, { visitor: secret })).job;
  }

  async count({ type, item }: api.Ref): Promise<api.Count> {
    return (await requestAsUser<api.Counts>(this.#options, typed("GET counts", type), { item })).items[0];
  }

  /** Reads any number of items, in the order asked. */
  async counts(refs: api.Ref[], options?: Omit<api.Feed, "items">): Promise<api.Count[]> {
    const all: api.Count[] = [];
    for (let first = 0; first < refs.length; first += MAX_FEED_ITEMS) {
      const items = refs.slice(first, first + MAX_FEED_ITEMS).map(({ type, item }) => ({ type, item }));
      all.push(...(await requestAsUser<api.Counts>(this.#options, "POST counts", {}, { ...options, items })).items);
    }
    return all;
  }

  /** A page of what the user likes, newest first. */
  likes(type: string, options?: QueryOf<"likes">): Promise<api.LikesPage> {
    return requestAsUser(this.#options, typed("GET likes", type), options);
  }

  allLikes(type: string, options?: QueryOf<"likes", Paging>): AsyncGenerator<api.Like> {
    return walk(
      (page) => this.likes(type, { ...options, ...page }),
      (page) => page.items,
    );
  }

  /** A page of who likes an item, newest first. */
  async likers({ type, item }: api.Ref, options?: QueryOf<"likers">): Promise<api.LikersPage> {
    // With no among= at all, the service would list everyone.
    if (options?.among?.length === 0) return { total: 0, users: [] };
    return requestAsUser(this.#options, typed("GET likers", type), { ...options, item });
  }

  allLikers(ref: api.Ref, options?: QueryOf<"likers", Paging>): AsyncGenerator<api.Liker> {
    return walk(
      // With among there is one page, and a limit is refused.
      (page) => this.likers(ref, options?.among ? options : { ...options, ...page }),
      (page) => page.users,
    );
  }

  /** A page of the items that the user wrote. A moderator or a backend names the author with of. */
  received(type: string, options?: QueryOf<"received">): Promise<api.ReceivedPage> {
    return requestAsUser(this.#options, typed("GET received", type), options);
  }

  allReceived(type: string, options?: QueryOf<"received", Paging>): AsyncGenerator<api.Received> {
    return walk(
      (page) => this.received(type, { ...options, ...page }),
      (page) => page.items,
    );
  }

  /** A page of a ranking, best first. */
  top(type: string, options?: QueryOf<"top">): Promise<api.Top> {
    return requestAsUser(this.#options, typed("GET top", type), options);
  }

  allTop(type: string, options?: QueryOf<"top", Paging>): AsyncGenerator<api.Ranked> {
    return walk(
      (page) => this.top(type, { ...options, ...page }),
      (page) => page.items,
    );
  }

  /** A page of a type's best authors. */
  authors(type: string, options?: QueryOf<"authors">): Promise<api.AuthorsPage> {
    return requestAsUser(this.#options, typed("GET authors", type), options);
  }

  allAuthors(type: string): AsyncGenerator<api.Author> {
    return walk(
      (page) => this.authors(type, page),
      (page) => page.authors,
    );
  }

  /** The score by day of an item, of an author's items, or of the whole type. */
  history(type: string, options?: QueryOf<"history"> & { item?: string }): Promise<api.History> {
    return requestAsUser(this.#options, typed("GET history", type), options);
  }

  /** A page of what has been liked of the user's, latest first. It may be short and still have a next. */
  inbox(options?: QueryOf<"inbox">): Promise<api.InboxPage> {
    return requestAsUser(this.#options, "GET inbox", options);
  }

  allInbox(): AsyncGenerator<api.InboxEntry> {
    return walk(
      (page) => this.inbox(page),
      (page) => page.entries,
    );
  }

  /** Marks the entries up to a time as seen. Give it the at of the latest one that was shown, so that none is missed. */
  async markSeen(until: Date | string): Promise<void> {
    await requestAsUser(this.#options, "PUT inbox/seen", { until });
  }

  /** This month's spending. It needs a viewer's or an admin's token. */
  async budget(): Promise<api.Budget> {
    return (await request<api.Spending>(this.#options, "GET status")).budget;
  }

  config(): Promise<api.Config> {
    return request(this.#options, "GET config");
  }
}

/** Makes up the secret of someone who is not signed in. Whoever has it is that visitor. */
export const newVisitorSecret = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
