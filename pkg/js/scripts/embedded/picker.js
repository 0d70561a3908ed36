import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { bundle, styleAsText } from "../bundler.js";

const NOTICE = `/*! Includes emoji-picker-element, under another element name, and loads emoji-picker-element-data, without skin tones:
Copyright 2020 Nolan Lawson, under the Apache License 2.0 (https://www.apache.org/licenses/LICENSE-2.0).
That data is made from Emojibase, which is made from Unicode's data (https://www.unicode.org/license.txt). Emojibase's licence:

${await readFile("node_modules/emojibase-data/LICENSE", "utf8")}*/`;

/** @type {{skins?: unknown, group: number}[]} */
const emoji = JSON.parse(await readFile("node_modules/emoji-picker-element-data/en/emojibase/data.json", "utf8"));
// A skin tone or a hair colour is no emoji by itself.
const COMPONENTS = 2;
const data = JSON.stringify(emoji.filter(({ group }) => group !== COMPONENTS).map(({ skins: _, ...plain }) => plain));

/** A chat may have its own copy of the library, and only one can define <emoji-picker>. @type {import("esbuild").Plugin} */
const ownElementName = {
  name: "own-element-name",
  setup(bundler) {
    bundler.onLoad({ filter: /emoji-picker-element\/picker\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replaceAll("'emoji-picker'", "'like-picker'"),
    }));
  },
};

export default {
  "api/web/files/like-emoji.json": data,
  "api/web/files/like-picker.js": await bundle("src/picker/index.ts", {
    minify: true,
    banner: { js: NOTICE },
    define: { DATA_VERSION: JSON.stringify(createHash("sha256").update(data).digest("hex").slice(0, 12)) },
    inject: ["src/picker/data.ts"],
    plugins: [styleAsText, ownElementName],
  }),
};
