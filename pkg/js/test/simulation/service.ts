// The service as its reference describes it: of a user's changes, the one with the latest date stands.
import type { Count, Ref } from "../../src/schema.js";
import type { World } from "./world.js";

export const TYPES = {
  post: { reactions: ["like"], weights: { like: 1 }, several: false },
  answer: { reactions: ["up", "down"], weights: { up: 1, down: -1 }, several: false },
  message: { reactions: ["👍", "🎉"], weights: { "👍": 1, "🎉": 1 }, several: true },
};

export type Type = keyof typeof TYPES;

export const USERS = ["ann", "bob"];

export interface Change extends Ref {
  user: string;
  at: number;
  on: boolean;
  reaction: string;
}

export const tokenFor = (user: string, expiresAt: number): string => `e30.${btoa(JSON.stringify({ sub: user, expiresAt }))}.`;

/** What a user holds of an item after these changes. */
export function heldAfter(changes: Change[], user: string, { type, item }: Ref): string[] {
  const own = changes.filter((change) => change.user === user && change.type === type && change.item === item);
  let held: string[] = [];
  for (const { on, reaction } of own.sort((a, b) => a.at - b.at)) {
    held = TYPES[type as Type].several ? held.filter((name) => name !== reaction) : [];
    if (on) held.push(reaction);
  }
  return held.sort();
}

export class Service {
  readonly changes: Change[] = [];

  constructor(private readonly world: World) {}

  count({ type, item }: Ref, user?: string): Count {
    const holdings = USERS.map((name) => heldAfter(this.changes, name, { type, item }));
    const reactions: Record<string, number> = {};
    for (const name of holdings.flat()) reactions[name] = (reactions[name] ?? 0) + 1;
    const held = user ? holdings[USERS.indexOf(user)] : [];
    const own = { ...(user && { liked: !!held.length }), ...(held.length && { held }) };
    return { type, item, count: holdings.filter((names) => names.length).length, reactions, ...own };
  }

  answer(address: string, { method = "GET", headers, body }: RequestInit): [status: number, body?: unknown] {
    const { pathname, searchParams } = new URL(address, "http://stack");
    const [, , route, type] = pathname.split("/");
    const token = (headers as Record<string, string>).authorization;
    const claims = token && JSON.parse(atob(token.split(".")[1]));
    if (claims?.expiresAt <= this.world.now) return [401];
    if (route === "config") return [200, { types: Object.keys(TYPES), by_type: TYPES }];
    if (route === "counts") {
      const refs: Ref[] = body ? JSON.parse(`${body}`).items : searchParams.getAll("item").map((item) => ({ type, item }));
      return [200, { items: refs.map((ref) => this.count(ref, claims?.sub)) }];
    }
    if (!claims) return [401];
    const { item, at, reaction = "" } = Object.fromEntries(searchParams);
    this.changes.push({ type, item, user: claims.sub, at: Date.parse(at), on: method === "PUT", reaction });
    return [200, { ...this.count({ type, item }, claims.sub), changed: true }];
  }
}
