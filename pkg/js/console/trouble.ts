import { LikesError } from "../src/client/index.js";

export const statusOf = (error: unknown): number | undefined => (error instanceof LikesError ? error.status : undefined);

export const isForbidden = (error: unknown): boolean => statusOf(error) === 403;

/** The service said no, so nothing was done. After any other error, a write may have gone through. */
export const isRefusal = (error: unknown): boolean => error instanceof LikesError && error.status < 500;

/** A refusal that asking again would not change. */
export const isFinal = (error: unknown): boolean => isRefusal(error) && statusOf(error) !== 429;

/** Says what went wrong. The service's own words are for operators, unless they explain a refusal. */
export function explain(error: unknown): string {
  if (error instanceof DOMException && error.name === "AbortError") return "You stopped waiting for the service.";
  if (!(error instanceof LikesError)) return "The service did not answer. Check your connection.";
  if (error.status === 429) return "The service is getting too many requests. Wait a moment.";
  if (isRefusal(error)) return `${isForbidden(error) ? "Not allowed" : "Refused"}: ${error.detail}.`;
  const cause = error.temporary ? "The service cannot answer just now." : "Something went wrong in the service.";
  return error.requestId ? `${cause} If it lasts, tell an admin of request ${error.requestId}.` : cause;
}

/** As explain, for a screen whose request is made from its address. */
export const explainAddress = (error: unknown): string =>
  statusOf(error) === 400 ? "This address names nothing that can be shown. It may have been cut short." : explain(error);
