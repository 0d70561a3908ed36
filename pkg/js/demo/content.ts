// What the demo shows, and the type that each kind of like gets.
import type { Config, TypeConfig } from "../src/client/index.js";

export interface Entry {
  item: string;
  text: string;
  author: string;
  /** How many readers hold each of the type's reactions at the start. */
  readers?: number[];
  /** Those reactions, where the type takes any emoji. */
  emoji?: string[];
}

export const USERS = ["ada", "grace", "linus"];
export const READERS = ["noor", "kenji", "maya", "tomas", "ines", "olu", "freya", "ravi", "lena"];
export const QUESTION = "keeping-bread";

const BOAT = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
  <path d="M13 1v14h9z" fill="#f59e0b"/><path d="M11 5v10H3z" fill="#ef4444"/><path d="M1 17h22l-4 6H5z" fill="#3b82f6"/></svg>`;

export const CUSTOM_EMOJI = { ":shipit:": `data:image/svg+xml,${encodeURIComponent(BOAT)}` };

export const CONTENT = {
  posts: [
    { item: "sourdough", text: "My first sourdough rose, at last", author: "ada", readers: [7] },
    { item: "night-train", text: "Eleven hours on the night train to Narvik", author: "grace", readers: [9] },
    { item: "tide-pools", text: "What lives in a tide pool in December", author: "linus", readers: [4] },
    { item: "old-synth", text: "Mending a synthesizer from 1982", author: "ada", readers: [2] },
  ],
  messages: [
    {
      item: "shipped",
      text: "The release is out!",
      author: "grace",
      readers: [4, 7, 2, 3],
      emoji: ["👍", "🎉", "❤️", ":shipit:"],
    },
    { item: "lunch", text: "Lunch on the roof at one?", author: "linus", readers: [3, 1], emoji: ["🌮", "👀"] },
  ],
  answers: [
    { item: "linen", text: "Wrap it in linen, cut side down.", author: "linus", readers: [8, 1] },
    { item: "freezer", text: "Slice it, and freeze the slices.", author: "ada", readers: [6] },
    { item: "fridge", text: "Keep it in the fridge.", author: "grace", readers: [1, 3] },
  ],
  articles: [{ item: "lighthouses", text: "The last lighthouse keepers", author: "grace", readers: [5, 2] }],
} satisfies Record<string, Entry[]>;

export type Section = keyof typeof CONTENT;

/** A section is absent if the stack has no type that is liked in its way. */
export type Types = Partial<Record<Section | "bookmarks", string>> & { posts: string };

export function typesOf(config: Config): Types {
  const first = (fits: (type: TypeConfig) => boolean): string | undefined =>
    config.types.find((name) => fits(config.by_type[name]));
  const votes = (type: TypeConfig): boolean => Object.values(type.weights).some((weight) => weight < 0);
  return {
    posts: first((type) => !type.private && !type.several && !votes(type)) ?? config.types[0],
    messages: first((type) => !type.private && type.several),
    answers: first((type) => !type.private && votes(type)),
    articles: first((type) => !type.private && type.visitors),
    bookmarks: first((type) => type.private),
  };
}
