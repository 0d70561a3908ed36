// Who is signed in. Only this module asks the page for a token.
import { attempt } from "./attempt.js";
import { sleep, TIMEOUT_MS } from "./service.js";
import { settings } from "./settings.js";

/** Some login libraries say "signed out" by throwing. One that names nobody and throws for this long means it. */
const THROWING_MS = 5000;

export interface Caller {
  /** The same for all of one user's tokens, and "" for someone who is not signed in. */
  who: string;
  bearer?: string;
  /** A read with this token got 401. */
  refused?: boolean;
}

export enum Status {
  /** The page has not answered since it loaded, or since it said that the user may have changed. */
  NotKnown,
  /** The token function threw or took too long. Its answer before that is still shown, but is given no new click. */
  CouldNotAsk,
  /** The same goes for its last answer once the user has been in another tab, where they may have signed out. */
  BeenAway,
  SignedOut,
  SignedIn,
}

export type SignIn =
  | { phase: Status.NotKnown; caller?: undefined }
  | { phase: Status.CouldNotAsk | Status.BeenAway; caller?: Caller }
  | { phase: Status.SignedOut | Status.SignedIn; caller: Caller };

export let signIn: SignIn = { phase: Status.NotKnown };

/** Whose likes the page shows: the last caller's, also while the next is not known. */
export let shownWho: string | undefined;

let onAnswer: (shownBefore: string | undefined, isNew: boolean) => void;
let questions = 0;
/** The answer to an earlier question than this one is out of date. */
let oldestValid = 0;
let firstThrewAt = 0;

/** The listener is called at each answer. A caller is new if none was known, or another person was. */
export function watchCaller(listener: typeof onAnswer): void {
  onAnswer = listener;
}

/** The user may have changed, so nothing that was asked until now says who is here. */
export function forgetCaller(): void {
  oldestValid = ++questions;
  signIn = { phase: Status.NotKnown };
  firstThrewAt = 0;
}

/** The user is back from elsewhere, so the last answer has to be confirmed. */
export function doubtCaller(): void {
  oldestValid = ++questions;
  signIn = { phase: Status.BeenAway, caller: signIn.caller };
}

/** Who is here, if that is known well enough to act in their name. */
export const confirmedCaller = (): Caller | undefined => (signIn.phase >= Status.SignedOut ? signIn.caller : undefined);

function whoIs(token: string): string {
  const claims = attempt(() => JSON.parse(atob(token.split(".")[1].replace(/-/g, "+").replace(/_/g, "/"))));
  return JSON.stringify(claims?.sub ? [claims.iss, claims.sub] : { ...claims, exp: 0, iat: 0, nbf: 0, jti: 0 });
}

/**
 * Asks for the token, and never fails. Unless the page gives a promise, signIn is up to date before this returns.
 * The result is whom this question's answer named, even if that is out of date.
 */
export async function identify(): Promise<Caller | undefined> {
  const question = ++questions;
  const unanswered = {};
  let token: unknown;
  try {
    token = typeof settings.token === "function" ? settings.token() : settings.token;
    if ((token as PromiseLike<unknown>)?.then) token = await Promise.race([token, sleep(TIMEOUT_MS).then(() => unanswered)]);
  } catch {
    firstThrewAt ||= Date.now();
    token = !signIn.caller?.who && navigator.onLine && Date.now() - firstThrewAt > THROWING_MS ? "" : unanswered;
  }
  if (token === unanswered) {
    if (question >= oldestValid) signIn = { phase: Status.CouldNotAsk, caller: signIn.caller };
    return;
  }
  const caller = token ? { who: whoIs(`${token}`), bearer: `Bearer ${token}` } : { who: "" };
  if (question >= oldestValid) {
    oldestValid = question;
    accept(caller);
  }
  return caller;
}

function accept(caller: Caller): void {
  const before = signIn.caller;
  const shownBefore = shownWho;
  // The same token keeps what is known of it.
  if (before && before.bearer === caller.bearer) caller = before;
  signIn = { phase: caller.who ? Status.SignedIn : Status.SignedOut, caller };
  shownWho = caller.who;
  onAnswer(shownBefore, caller.who !== before?.who);
}
