import type { Action } from "../../actions/action.js";
import { block, lock, restore, setAuthorBlock, unblock, unlock } from "../../actions/catalogue.js";
import { filterUsers, keepOnly } from "../../actions/rechecks.js";
import { type Deed, standsIn } from "./deeds.js";

const CHANGED = "This has been changed since, so it was left alone. The full audit trail has the newer record.";

/** The action that undoes a deed, if there is one that this caller may take. */
export function undoOf(deed: Deed, isAdmin?: boolean): Action | undefined {
  if (!deed.stands) return undefined;
  if (deed.action === "block") return undoForUsers(deed, unblock);
  if (deed.action === "unblock") return undoForUsers(deed, block);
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

function undoForUsers(deed: Deed, act: (users: string[]) => Action): Action | undefined {
  const users = deed.standingUsers;
  if (users.length === 0) return undefined;
  return {
    ...act(users),
    async recheck(admin, answers) {
      const kept = await filterUsers(users, (user) => standsIn(admin.allAudit({ user }), deed, user));
      return keepOnly(kept, users, "whose block has been changed since", act) ?? act(users).recheck?.(admin, answers);
    },
  };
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
