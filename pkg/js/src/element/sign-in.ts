// Who is signed in. Only this module asks the site for a token.
import { attempt } from "./attempt.js";
import { idOf } from "./clicks.js";
import { sleep } from "./environment.js";
import type { Page } from "./page.js";
import { FROM_META } from "./settings.js";

/** How long the site has to give a token. */
export const TOKEN_MS = 30_000;

const UNANSWERED = Symbol();

export interface Caller {
  /** The same for all of one user's tokens, and "" for someone who is not signed in. */
  who: string;
  bearer?: string;
  /** A read with this token got 401. */
  refused?: boolean;
}

function whoIs(token: string): string {
  const claims = attempt(() => JSON.parse(atob(token.split(".")[1].replace(/-/g, "+").replace(/_/g, "/"))));
  return JSON.stringify(claims?.sub ? [claims.iss, claims.sub] : { ...claims, exp: 0, iat: 0, nbf: 0, jti: 0 });
}

export class SignIn {
  /** The site's latest answer. There is none once it has said that the user may have changed. */
  caller?: Caller;
  /** Whose likes the page shows: the last caller's, also while the next is not known. */
  shown?: string;
  #questions = 0;
  /** The answer to an earlier question than this one no longer says who is here. */
  #oldestValid = 0;
  #hasSiteAnswered = false;

  constructor(private readonly page: Page) {}

  /** Whose a click would be. A page that shows a visitor only for want of a token has nobody on show yet. */
  get owner(): string | undefined {
    return this.#hasSiteAnswered ? this.shown : undefined;
  }

  forget(): void {
    this.#oldestValid = ++this.#questions;
    this.caller = undefined;
  }

  /** Asks for the token, and never fails. Unless the site gives a promise, all has followed from the answer before this returns. */
  async ask(): Promise<Caller | undefined> {
    const { clicks, environment, owners, settings } = this.page;
    const question = ++this.#questions;
    const rendered = environment.meta("token");
    // The page shows the user whom it was rendered for, however long a function takes to answer.
    if (rendered && this.shown === undefined) {
      this.shown = whoIs(rendered);
      this.#hasSiteAnswered = true;
    }
    const source = settings.token === FROM_META ? rendered : settings.token;
    // A page with no token may be about to configure one, so it has no say over the clicks of the page before.
    const isSilent = settings.token === FROM_META && !source;
    const madeBefore = clicks.unconfirmed.all().filter((click) => !isSilent || clicks.originOf(click));
    let token: unknown;
    try {
      token = typeof source === "function" ? source() : source;
      const isPromised = !!(token as Partial<PromiseLike<unknown>>)?.then;
      if (isPromised) token = await Promise.race([token, sleep(environment, TOKEN_MS).then(() => UNANSWERED)]);
    } catch {
      // To take that for "signed out" would give a user's click to a visitor, whose likes the next user claims.
      token = UNANSWERED;
    }
    if (token === UNANSWERED) return;
    const caller = token ? { who: whoIs(`${token}`), bearer: `Bearer ${token}` } : { who: "" };
    this.#hasSiteAnswered ||= !isSilent && question >= this.#oldestValid;
    const isNewUser = question >= this.#oldestValid && this.#show(caller, question);
    owners.judge(caller, madeBefore.map(idOf));
    if (isNewUser) this.page.resume();
    return caller;
  }

  /** Returns whether no caller was known, or another person was. */
  #show(caller: Caller, question: number): boolean {
    const { caller: before, shown } = this;
    this.#oldestValid = question;
    // The same token keeps what is known of it.
    if (!before || before.bearer !== caller.bearer) this.caller = caller;
    this.shown = caller.who;
    // What a visitor holds is about to be the user's, and can stay on show.
    if (shown !== undefined && shown !== caller.who) this.page.items.forgetUser(shown === "");
    return caller.who !== before?.who;
  }
}
