import { readFile } from "node:fs/promises";
import { build, transform } from "esbuild";

/** Makes a style sheet a module whose default export is its minified text. @type {import("esbuild").Plugin} */
export const styleAsText = {
  name: "style-as-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path, "utf8"), { loader: "css", minify: true });
      return { contents: code.trim(), loader: "text" };
    });
  },
};

/** Returns one module that holds all that entry imports. @param {string} entry @param {import("esbuild").BuildOptions} options */
export async function bundle(entry, options = {}) {
  const { outputFiles = [] } = await build({
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    target: "es2022",
    charset: "utf8",
    write: false,
    plugins: [styleAsText],
    ...options,
  });
  return outputFiles[0].text;
}
