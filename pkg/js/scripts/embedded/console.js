import { readFile } from "node:fs/promises";
import { bundle } from "../bundler.js";

/** Minifying drops the libraries' notices, which their licences ask us to keep. @param {string[]} libraries */
async function noticesOf(...libraries) {
  const licences = await Promise.all(libraries.map((name) => readFile(`node_modules/${name}/LICENSE`, "utf8")));
  return libraries.map((name, i) => `/*! ${name}\n\n${licences[i].replaceAll("\r", "").trim()}\n*/`).join("\n");
}

export default {
  "api/web/files/console.html": await readFile("console/index.html", "utf8"),
  "api/web/files/console.js": await bundle("console/main.tsx", {
    minify: true,
    footer: { js: await noticesOf("preact", "uplot") },
  }),
  "api/web/files/console.css": await bundle("console/styles/index.css", {
    minify: true,
    plugins: [],
    target: ["chrome116", "firefox124", "safari17.4"],
    footer: { css: await noticesOf("uplot") },
  }),
};
