// The secret of someone who likes without signing in, and how their likes become a user's.
import type { Page } from "./page.js";
import type { Failure } from "./service.js";
import type { Caller } from "./sign-in.js";

export const SECRET = "visitor";
/** A claim is a queued job, which a quiet stack may leave for 20 seconds. */
const CLAIM_MS = 120_000;

const asVisitor = (secret?: string | null): string | undefined => (secret ? `Visitor ${secret}` : undefined);

const claimName = ({ who }: Caller): string => `claim ${who}`;

export class Visitor {
  constructor(private readonly page: Page) {}

  get #secret(): string | null | undefined {
    return this.page.browserStore.load(SECRET);
  }

  ensureSecret(): void {
    if (!this.#secret) this.page.browserStore.save(SECRET, crypto.getRandomValues(new BigUint64Array(3)).join("-"));
  }

  authorizationOf({ bearer }: Caller): string | undefined {
    return bearer ?? asVisitor(this.#secret);
  }

  /** The authorization that reads what is about to be this user's. */
  formerOf(user: Caller): string | undefined {
    return asVisitor(this.#secret ?? this.#claimOf(user)[0]);
  }

  /** Makes what was liked here as a visitor the user's. */
  async claim(user: Caller): Promise<void> {
    const { browserStore, environment, service } = this.page;
    const [earlier, takenAt] = this.#claimOf(user);
    const visitor = (!takenAt && earlier) || this.#secret;
    if (!visitor) return;
    // The secret is set aside first, so that no tab goes on to change likes that are no longer the visitor's.
    browserStore.save(claimName(user), visitor);
    if (visitor === this.#secret) browserStore.remove(SECRET);
    try {
      await service.call("claims", user.bearer, { method: "POST", body: JSON.stringify({ visitor }) });
      browserStore.save(claimName(user), `${visitor} ${environment.now()}`);
    } catch (error) {
      const { status } = error as Failure;
      if (!status || status >= 500 || status === 429 || status === 401) throw error;
      // Asking again would not change a refusal. The next read shows what the user holds without the claim.
      browserStore.remove(claimName(user));
    }
  }

  /** A user's claim that may still be under way. It has a time once the service has taken it. */
  #claimOf(user: Caller): [secret?: string, takenAt?: string] {
    const { browserStore, environment } = this.page;
    const [secret, takenAt] = browserStore.load(claimName(user))?.split(" ") ?? [];
    const isOver = environment.now() - Number(takenAt) > CLAIM_MS;
    if (isOver) browserStore.remove(claimName(user));
    return isOver ? [] : [secret, takenAt];
  }
}
