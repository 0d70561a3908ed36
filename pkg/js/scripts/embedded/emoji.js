// The service's table of emoji, from the same data as the picker's. Each line has an emoji in its
// fully qualified form, then its forms with skin tones, then its shortcodes, with a tab between the three.
import { readFile } from "node:fs/promises";

/** @typedef {{hexcode: string, type: number, group?: number, skins?: Emoji[]}} Emoji */

const COMPONENTS = 2;
const SHOWN_AS_TEXT = 0;

/** @param {string} name */
const read = async (name) => JSON.parse(await readFile(`node_modules/emojibase-data/en/${name}.json`, "utf8"));

/** @param {Emoji} emoji */
function qualified({ hexcode, type }) {
  const points = hexcode.split("-").map((hex) => Number.parseInt(hex, 16));
  return String.fromCodePoint(...points) + (points.length === 1 && type === SHOWN_AS_TEXT ? "\ufe0f" : "");
}

/** @type {Emoji[]} */
const all = await read("data");
// A skin tone or one letter of a flag is no emoji by itself.
const whole = all.filter(({ group }) => group !== undefined && group !== COMPONENTS);

// Where two sets use one shortcode, Slack's meaning comes first, and then GitHub's. Before both come
// the names by which GitHub's API gives reactions, which are in none of the sets.
const owners = new Map(Object.entries({ thumbs_up: "1F44D", thumbs_down: "1F44E", laugh: "1F604", hooray: "1F389" }));
for (const set of ["iamcal", "github", "emojibase"]) {
  for (const [hexcode, codes] of Object.entries(await read(`shortcodes/${set}`))) {
    for (const code of [codes].flat()) if (!owners.has(code)) owners.set(code, hexcode);
  }
}

const lines = whole.map((emoji) => {
  const codes = [...owners].filter(([, hexcode]) => hexcode === emoji.hexcode).map(([code]) => code);
  return `${qualified(emoji)}\t${(emoji.skins ?? []).map(qualified).join(" ")}\t${codes.join(" ")}\n`;
});

export default {
  "emoji/emoji.tsv": lines.join(""),
  "emoji/LICENSE": await readFile("node_modules/emojibase-data/LICENSE", "utf8"),
};
