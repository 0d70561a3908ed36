import { attempt } from "./attempt.js";

/** The item of a button that names none: "/blog/café" for https://example.com/blog/caf%C3%A9/index.html?from=feed#top. */
export function pageItem(): string {
  const canonical = document.querySelector<HTMLLinkElement>("link[rel~=canonical i]")?.href;
  const path = new URL(canonical || location.href).pathname.replace(/\/+(index\.html?)?$/, "") || "/";
  return attempt(() => decodeURI(path)) ?? path;
}
