// The way to likes dev.
import { configure } from "/v1/like-button.js";
import { Client, LikesError, type Ref } from "../src/client/index.js";
import { CUSTOM_EMOJI, USERS } from "./content.js";

const TIMEOUT_MS = 20_000;
const RING_TIMEOUT_MS = 120_000;

const userTokens = new Map<string, string>();

async function ask<Answer>(path: string, method = "GET", timeoutMs = TIMEOUT_MS): Promise<Answer> {
  const response = await fetch(`/dev/${path}`, { method, signal: AbortSignal.timeout(timeoutMs) });
  const answer = await response.json();
  if (!response.ok) throw new LikesError(response.status, answer.detail);
  return answer;
}

const fetchToken = async (query: Record<string, string>): Promise<string> =>
  (await ask<{ token: string }>(`token?${new URLSearchParams(query)}`)).token;

/** A restart changes the key. Everyone's token is kept, so that the user can change while likes dev is away. */
export async function renewTokens(): Promise<void> {
  await Promise.all(USERS.map(async (user) => userTokens.set(user, await fetchToken({ user }))));
}

/** Has the buttons read again, as this user. They learn who that is at once, and after that get tokens that are sure to be valid. */
export function configureButtons(user: string): void {
  let kept = userTokens.get(user);
  const token = (): string | Promise<string> => {
    const answer = user && (kept ?? fetchToken({ user }));
    kept = undefined;
    return answer;
  };
  configure({ token, images: CUSTOM_EMOJI });
}

/** The page plays the site's backend too. It does not retry, because it asks again each second. */
export const connect = async (role: "admin" | "backend" = "admin"): Promise<Client> =>
  new Client({ url: "", token: await fetchToken({ user: "demo", [role]: "1" }), attempts: 1, timeoutMs: TIMEOUT_MS });

/** Has a group of accounts like the same items, and returns the one to investigate. */
export const plantRing = (): Promise<Ref> => ask("ring", "POST", RING_TIMEOUT_MS);

export const causeOf = (error: unknown): string => (error instanceof LikesError ? error.detail : "likes dev does not answer");
