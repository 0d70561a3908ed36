import { minify } from "terser";
import { bundle } from "../bundler.js";

// The button's own property names. None may be in a request, in storage, in an event, in a message to another tab or in the picker.
const INTERNAL = `bearer button buttons by caller debouncing node notice partial phase provisional queued readAt refused render reported
  retryAfterMs savedAt savedClickTime stale state tries unsaved update word`;

const mangleProps = new RegExp(`^(${INTERNAL.split(/\s+/).join("|")})$`);

// Terser takes a further 3% off what esbuild leaves.
const button = await minify(await bundle("src/served.ts", { minifySyntax: true, mangleProps }), {
  module: true,
  ecma: 2020,
  compress: { passes: 3, inline: 1, hoist_funs: true, sequences: false, unsafe_arrows: true, pure_getters: true, unsafe: true },
});

export default { "api/web/files/like-button.js": `${button.code}\n` };
