// The token is kept for this tab only, so that a reload does not sign the moderator out.
const STORAGE_KEY = "likes-console-token";

export function storedToken(): string | undefined {
  try {
    return sessionStorage.getItem(STORAGE_KEY) ?? undefined;
  } catch {
    return undefined;
  }
}

export function storeToken(token: string | undefined): void {
  try {
    if (token) sessionStorage.setItem(STORAGE_KEY, token);
    else sessionStorage.removeItem(STORAGE_KEY);
  } catch {
    // Where storage is refused, the token lasts until a reload.
  }
}

/** Replaces #token=JWT&next=ROUTE with the route, in the address bar and in the tab's history. A link that was cut short gives "". */
export function takeTokenFromAddress(): string | undefined {
  if (location.hash.startsWith("#/")) return undefined;
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has("token")) return undefined;
  history.replaceState(null, "", `#/${(fields.get("next") ?? "").replace(/^#?\/?/, "")}`);
  return tokenIn(fields.get("token") ?? "") ?? "";
}

/** The reverse of takeTokenFromAddress, for a link that is to be kept as a bookmark. */
export function putTokenInAddress(token: string): void {
  takeTokenFromAddress();
  history.replaceState(null, "", `#${new URLSearchParams({ token, next: location.hash.slice(1) || "/" })}`);
}

/** Finds the token in what was pasted, which may be a whole link. */
export const tokenIn = (text: string): string | undefined =>
  /(?:^|[#&]token=|\s)([\w-]+\.[\w-]+\.[\w-]+)(?:$|[&\s])/.exec(text)?.[1];

/** Whom the token names. It is only for show: the service decides what they may do. */
export function subjectOf(token: string): string | undefined {
  try {
    const bytes = atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    const { sub } = JSON.parse(new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))));
    return typeof sub === "string" ? sub : undefined;
  } catch {
    return undefined;
  }
}
