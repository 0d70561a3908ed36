import type { Action } from "../../actions/action.js";
import { lock, restore, setAuthorBlock, unlock } from "../../actions/catalogue.js";
import { type Deed, standsIn } from "./deeds.js";
import { undoOfBlocks } from "./undo-blocks.js";

const CHANGED = "This has been changed since, so it was left alone. The full audit trail has the newer record.";

/** The action that undoes a deed, if there is one that this caller may take. */
export function undoOf(deed: Deed, isAdmin?: boolean): Action | undefined {
  if (!deed.stands) return undefined;
  if (deed.action === "block" || deed.action === "unblock") return undoOfBlocks(deed);
  const opposite = oppositeOf(deed, isAdmin);
  const filter = deed.item ? { item: deed.item } : { user: deed.user };
  return (
    opposite && {
      ...opposite,
      // The trail on screen may be filtered or old, and so lack what was done later.
      recheck: async (admin) => ((await standsIn(admin.allAudit(filter), deed)) ? undefined : { note: CHANGED }),
    }
  );
}

function oppositeOf({ action, type, item, user, author, job }: Deed, isAdmin?: boolean): Action | undefined {
  const target = type && item ? { type, item } : undefined;
  switch (action) {
    case "remove":
      return target && job ? restore(target, job) : undefined;
    case "lock":
      return target && unlock(target);
    case "unlock":
      return target && lock(target);
    case "author_block":
    case "author_unblock":
      return isAdmin && author && user ? setAuthorBlock(author, user, action === "author_unblock") : undefined;
    default:
      return undefined;
  }
}
