import { minify } from "terser";
import { bundle } from "../bundler.js";

// Terser takes a little more off what esbuild leaves.
const { code } = await minify(await bundle("src/served.ts", { minify: true }), { module: true, ecma: 2020 });

export default { "api/web/files/like-button.js": `${code}\n` };
