import type { Action } from "../../actions/action.js";
import { block, lock, restore, setAuthorBlock, unblock, unlock } from "../../actions/catalogue.js";
import type { Deed } from "./deeds.js";

/** The action that undoes a deed, if there is one that this caller may take. */
export function undoOf(
  { action, stands, standingUsers, type, item, user, author, job }: Deed,
  isAdmin?: boolean,
): Action | undefined {
  if (!stands) return undefined;
  const target = type && item ? { type, item } : undefined;
  switch (action) {
    case "remove":
      return target && job ? restore(target, job) : undefined;
    case "lock":
      return target && unlock(target);
    case "unlock":
      return target && lock(target);
    case "block":
      return standingUsers.length > 0 ? unblock(standingUsers) : undefined;
    case "unblock":
      return standingUsers.length > 0 ? block(standingUsers) : undefined;
    case "author_block":
    case "author_unblock":
      return isAdmin && author && user ? setAuthorBlock(author, user, action === "author_unblock") : undefined;
    default:
      return undefined;
  }
}
