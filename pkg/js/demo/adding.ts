// The form that adds a post.
import { LikesError } from "../src/client/index.js";
import { addOwnPost, cards } from "./cards.js";
import { USERS } from "./content.js";
import { byId, fill } from "./dom.js";
import { rememberPost, user } from "./memory.js";
import { refreshSoon, types } from "./refresh.js";
import { causeOf, connect } from "./stack.js";

async function addPost(item: string): Promise<void> {
  if (!item) throw new LikesError(400, "an id needs more than spaces");
  if (!types) throw Error("the page has not loaded");
  // This also has the service judge the id, before it joins a read that it could spoil.
  const known = await (await connect()).admin.inspect({ type: types.posts, item });
  if (cards.some((card) => card.section === "posts" && card.item === item)) {
    throw new LikesError(409, "it is in the feed already");
  }
  const post = { item, author: known.author ?? (user || USERS[0]) };
  rememberPost(post);
  addOwnPost(post, types);
  refreshSoon();
}

export async function submitPost(event: Event): Promise<void> {
  event.preventDefault();
  const input = byId<HTMLInputElement>("id");
  const typed = input.value;
  if (!typed) return;
  // Emptied at once, the field gives a second click nothing to add, and is free for the next id.
  input.value = "";
  fill(byId("refusal"));
  try {
    await addPost(typed.trim());
  } catch (error) {
    input.value ||= typed;
    fill(byId("refusal"), `Not added: ${causeOf(error)}.`);
  }
}
