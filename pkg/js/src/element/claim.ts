import { refresh } from "./reads.js";
import { call } from "./service.js";
import { type Caller, forgetVisitorSecret, visitorSecret } from "./sign-in.js";

/** A claim is a queued job, which a quiet stack may leave for 20 seconds. */
const REREAD_AFTER_MS = [1000, 5000, 25_000];

/** Makes what was liked here as a visitor the user's. */
export async function claim(user: Caller): Promise<void> {
  const visitor = visitorSecret();
  if (!visitor) return;
  await call("claims", user.bearer, { method: "POST", body: JSON.stringify({ visitor }) });
  forgetVisitorSecret();
  for (const ms of REREAD_AFTER_MS) setTimeout(() => refresh(), ms);
}
