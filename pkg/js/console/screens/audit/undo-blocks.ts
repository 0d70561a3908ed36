// Undoing a block or an unblock puts back the block that stood before it, with that block's own end.
import type { Admin, AuditEntry } from "../../../src/client/index.js";
import type { Action } from "../../actions/action.js";
import { block, unblock } from "../../actions/catalogue.js";
import { filterUsers, keepOnly } from "../../actions/rechecks.js";
import { counted } from "../../words.js";
import { type Deed, entryBefore, standsIn } from "./deeds.js";

type Terms = Pick<AuditEntry, "reason" | "until">;

/** The block that would stand now but for the deed. The trail lacks one that was imported, or is older than it. */
async function blockBefore(admin: Admin, deed: Deed, user: string): Promise<Terms | undefined> {
  const before = await entryBefore(admin.allAudit({ user }), deed, user);
  const hasEnded = before?.until && Date.parse(before.until) <= Date.now();
  return before?.action === "block" && !hasEnded ? before : undefined;
}

function putBack(deed: Deed, users: string[]): Action {
  const opposite =
    deed.action === "block"
      ? unblock(users, "Where this only changed an earlier block in this trail, that one is put back.")
      : block(users, "It ends when the block that was lifted would have.");
  return {
    ...opposite,
    asksForEnd: false,
    recheck: undefined,
    steps: users.map((user) => async (admin, { reason }) => {
      const terms = await blockBefore(admin, deed, user);
      if (!terms) return admin.unblock(user, reason);
      return admin.block(user, reason || terms.reason, { until: terms.until ? new Date(terms.until) : undefined });
    }),
    done: `Undid the ${deed.action} of ${counted(users.length, "account")}.`,
  };
}

export function undoOfBlocks(deed: Deed): Action | undefined {
  const users = deed.standingUsers;
  const hasRunOut = deed.action === "unblock" && deed.until;
  if (users.length === 0 || hasRunOut) return undefined;
  const canBeUndone = async (admin: Admin, user: string): Promise<boolean> =>
    (await standsIn(admin.allAudit({ user }), deed, user)) &&
    (deed.action === "block" || !!(await blockBefore(admin, deed, user)));
  return {
    ...putBack(deed, users),
    async recheck(admin) {
      const kept = await filterUsers(users, (user) => canBeUndone(admin, user));
      return keepOnly(kept, users, "whose block has been changed since, has run out or is not in the trail", (kept) =>
        putBack(deed, kept),
      );
    },
  };
}
