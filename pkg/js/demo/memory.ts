// What a reload remembers. Where storage is refused, that is nothing.

export interface AddedPost {
  item: string;
  author: string;
}

const KEY = "likes-demo";

function recall<T>(storage: () => Storage): Partial<T> {
  try {
    return JSON.parse(storage().getItem(KEY) ?? "{}");
  } catch {
    return {};
  }
}

function remember(storage: () => Storage, value: object): void {
  try {
    storage().setItem(KEY, JSON.stringify(value));
  } catch {}
}

/** Each tab has its own user. "" is signed out. */
export let user = recall<{ user: string }>(() => sessionStorage).user ?? "ada";

export function setUser(name: string): void {
  user = name;
  remember(() => sessionStorage, { user });
}

/** All tabs share these, so they are read anew each time. */
export const addedPosts = (): AddedPost[] => recall<{ added: AddedPost[] }>(() => localStorage).added ?? [];

export function forgetPost(item: string): void {
  remember(() => localStorage, { added: addedPosts().filter((post) => post.item !== item) });
}

export function rememberPost(post: AddedPost): void {
  forgetPost(post.item);
  remember(() => localStorage, { added: [...addedPosts(), post] });
}
