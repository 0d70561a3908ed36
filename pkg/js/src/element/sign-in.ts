// Who is clicking.
import { attempt } from "./attempt.js";
import { failure, sleep } from "./service.js";
import { settings } from "./settings.js";
import { load, remove, save } from "./storage.js";

const TOKEN_TIMEOUT_MS = 5000;
const SECRET = "visitor";

export interface Caller {
  /** The same for all of one user's tokens, and "" for someone who is not signed in. */
  who: string;
  bearer?: string;
}

/** Whoever the token last named. Unknown until it has been asked for. */
export let caller: Caller | undefined;

/** Whose likes the page shows: the last caller, also while the next is not known. */
export let shownWho: string | undefined;

let onChange: (replaced: boolean) => void;
let configuration = 0;

export function watchCaller(changed: typeof onChange): void {
  onChange = changed;
}

/** From now on, what an earlier token function gives says nothing of who is here. */
export function forgetCaller(): void {
  caller = undefined;
  configuration++;
}

function whoIs(token: string): string {
  const claims = attempt(() => JSON.parse(atob(token.split(".")[1].replace(/-/g, "+").replace(/_/g, "/"))));
  return JSON.stringify(claims?.sub ? [claims.iss, claims.sub] : { ...claims, exp: 0, iat: 0, nbf: 0, jti: 0 });
}

/** Asks for the token. Unless that gives a promise, caller is up to date before this returns. */
export async function identify(): Promise<Caller> {
  const askedUnder = configuration;
  const late = failure("no token yet");
  let token: unknown;
  try {
    token = typeof settings.token === "function" ? settings.token() : settings.token;
    if (token && typeof token !== "string") token = await Promise.race([token, sleep(TOKEN_TIMEOUT_MS).then(() => late)]);
  } catch {
    // Login libraries throw both for "signed out" and for "no network".
    token = navigator.onLine ? "" : late;
  }
  if (token === late) throw late;
  const found: Caller = token ? { who: whoIs(`${token}`), bearer: `Bearer ${token}` } : { who: "" };
  if (askedUnder === configuration) {
    const before = shownWho;
    caller = found;
    shownWho = found.who;
    if (shownWho !== before) onChange(before !== undefined);
  }
  return found;
}

export const visitorSecret = (): string | null | undefined => load(SECRET);

export function ensureVisitorSecret(): void {
  if (!visitorSecret()) save(SECRET, crypto.getRandomValues(new BigUint64Array(3)).join("-"));
}

export const forgetVisitorSecret = (): void => remove(SECRET);

export const authorizationOf = ({ bearer }: Caller): string | undefined =>
  bearer ?? (visitorSecret() ? `Visitor ${visitorSecret()}` : undefined);
