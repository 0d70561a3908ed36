// Which emoji a search finds first. The library gives its matches in Unicode's order, and finds no emoji that is pasted.
import type Database from "emoji-picker-element/database.js";
import type { Emoji } from "emoji-picker-element/shared.js";

/** The service counts every skin tone as the plain emoji. */
const TONE_WORDS = /\b(light|medium|dark|skin|tone)\b/g;
const TONES = /\p{Emoji_Modifier}/gu;

const wordsIn = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[\s_:,-]+/g, " ")
    .trim();

/** The least is for an emoji whose name is what was typed. */
function distance(emoji: Emoji, typed: string): number {
  const names = ["annotation" in emoji ? emoji.annotation : "", ...(emoji.shortcodes ?? [])].map(wordsIn);
  if (names[0] === typed) return 0;
  if (names.includes(typed)) return 1;
  return names.some((name) => name.startsWith(typed)) ? 2 : 3;
}

export function putBestFirst(database: Database): void {
  const match = database.getEmojiBySearchQuery.bind(database);
  const ranked = async (typed: string): Promise<Emoji[]> =>
    typed ? (await match(typed)).sort((a, b) => distance(a, wordsIn(typed)) - distance(b, wordsIn(typed))) : [];

  database.getEmojiBySearchQuery = async (query) => {
    const plain = query.trim().replace(TONES, "");
    // The data has a variation selector after some emoji that need none.
    for (const form of plain ? [plain, `${plain}\ufe0f`] : []) {
      const pasted = await database.getEmojiByUnicodeOrName(form);
      if (pasted) return [pasted];
    }
    const found = await ranked(plain);
    return found.length > 0 ? found : ranked(wordsIn(wordsIn(plain).replace(TONE_WORDS, "")));
  };
}
