import { minify } from "terser";
import { bundle } from "../bundler.js";

// The button's own property names. None may be in a request, in storage, in an event, in a message to another tab or in the picker.
const INTERNAL = `asked bearer button buttons by caller debouncing doubted node notice partial phase queued readAt refused render
  reported retryAfterMs savedAt savedClickTime stale state takenFor tries unsaved update word`;

const mangleProps = new RegExp(`^(${INTERNAL.split(/\s+/).join("|")})$`);

// Names that are spelt with a few common letters compress better than the shortest names do.
const LETTERS = "eaoinstrpdcgl";

/** @param {number} n @returns {string} */
const nameOf = (n) => LETTERS[n % LETTERS.length] + (n < LETTERS.length ? "" : nameOf(Math.floor(n / LETTERS.length) - 1));

// Terser takes a further 3% off what esbuild leaves.
const { code = "" } = await minify(await bundle("src/served.ts", { minifySyntax: true, mangleProps }), {
  module: true,
  ecma: 2020,
  mangle: false,
  compress: {
    unsafe_math: true,
    passes: 3,
    inline: 1,
    hoist_funs: true,
    sequences: false,
    unsafe_arrows: true,
    pure_getters: true,
    unsafe: true,
  },
});
const button = await minify(code, { module: true, ecma: 2020, compress: false, mangle: { nth_identifier: { get: nameOf } } });

export default { "api/web/files/like-button.js": `${button.code}\n` };
