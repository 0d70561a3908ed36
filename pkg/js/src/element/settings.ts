type MaybeToken = string | null | undefined;

export interface Settings {
  /** The stack's address. */
  api: string;
  /** A JWT, or a function that gives the one of whoever is signed in now. */
  token: MaybeToken | (() => MaybeToken | Promise<MaybeToken>);
  /** Text or emoji by reaction. */
  icons: Record<string, string>;
  /** A picture's address by reaction. The picker offers those with a custom name, such as ":parrot:". */
  images: Record<string, string>;
  /** The button's words, and each reaction's name. */
  text: Record<string, string>;
}

/** Stands for the token until the site has given one to configure. */
export const FROM_META = (): undefined => undefined;

const words = {
  like: "Like",
  bookmark: "Bookmark",
  up: "Vote up",
  down: "Vote down",
  more: "More reactions",
  searchLabel: "Search",
  failed: "Not saved. Try again.",
  signIn: "Sign in first.",
  // These six are named as the service's codes are.
  self: "You cannot like what you posted.",
  unknown_item: "This cannot be liked yet.",
  locked: "Likes are closed here.",
  blocked: "This account is blocked.",
  blocked_by_author: "The author does not accept your likes.",
  full: "No room for more reactions.",
  invalid: "This cannot be liked.",
  capped: "Too many likes for now.",
  limited: "Too fast. Saving soon.",
  offline: "Offline. Saving later.",
  waiting: "Still saving…",
};

export type Word = keyof typeof words;

/** A reaction may be named "constructor", which a plain object seems to have. */
const table = (entries: object): Record<string, string> => ({ __proto__: null as never, ...entries });

export const defaultSettings = (): Settings => ({
  api: "/",
  token: FROM_META,
  icons: table({ love: "😍", haha: "😂", wow: "😮", sad: "😢", angry: "😠" }),
  images: table({}),
  text: table(words),
});
