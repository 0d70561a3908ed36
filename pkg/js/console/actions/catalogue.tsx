/** @jsxImportSource preact */
// Everything that the console can change, with the words in which it asks.
import type { VNode } from "preact";
import type { Criteria, Matched, Ref } from "../../src/client/index.js";
import { Chips, Id } from "../parts/ids.js";
import { counted, likesOf } from "../words.js";
import type { Action } from "./action.js";
import { filterUsers, holdStill, isAsAgreed, keepOnly, wouldLengthen } from "./rechecks.js";

const accounts = (users: string[]): string => (users.length === 1 ? "this account" : counted(users.length, "account"));
const recordOf = (users: string[]): Action["record"] => (users.length === 1 ? { user: users[0] } : {});

const Names = ({ ids }: { ids: string[] }): VNode => <Chips ids={ids}>{(id) => <Id text={id} />}</Chips>;

const Item = ({ type, item }: Ref): VNode => (
  <>
    {type} <Id text={item} />
  </>
);

export const block = (users: string[], caveat?: string): Action => ({
  question: `Block ${accounts(users)}?`,
  consequences: (
    <>
      <Names ids={users} />
      <p>
        While the block lasts they cannot like anything, and none of their likes count, on any item. You can undo this from the
        audit trail. {caveat}
      </p>
    </>
  ),
  confirm: "Block",
  gravity: "reversible",
  asksForEnd: true,
  steps: users.map(
    (user) =>
      (admin, { reason, until }) =>
        admin.block(user, reason, { until }),
  ),
  async recheck(admin, answers) {
    const kept = await filterUsers(users, (user) => wouldLengthen(admin, user, answers));
    return keepOnly(kept, users, "already blocked for as long or longer", (kept) => block(kept, caveat));
  },
  doing: `Blocking ${counted(users.length, "account")}`,
  done: `Blocked ${counted(users.length, "account")}. Their likes no longer count.`,
  record: recordOf(users),
});

export const unblock = (users: string[], caveat?: string): Action => ({
  question: `Unblock ${accounts(users)}?`,
  consequences: (
    <>
      <Names ids={users} />
      <p>They can like again, and their earlier likes count again, except those that were removed. {caveat}</p>
    </>
  ),
  confirm: "Unblock",
  gravity: "undoing",
  steps: users.map(
    (user) =>
      (admin, { reason }) =>
        admin.unblock(user, reason),
  ),
  doing: `Unblocking ${counted(users.length, "account")}`,
  done: `Unblocked ${counted(users.length, "account")}.`,
  record: recordOf(users),
});

export const erase = (user: string): Action => ({
  question: "Erase this user?",
  consequences: (
    <>
      <Names ids={[user]} />
      <p>
        All their likes are deleted, they stop being the author of their items, and their id leaves the audit trail. A block
        stays. If they asked for a copy of their data, export it first.
      </p>
    </>
  ),
  confirm: "Erase for good",
  gravity: "irreversible",
  steps: [(admin, { reason }) => admin.erase(user, reason)],
  doing: "Erasing the user",
  done: "Erased the user.",
  record: {},
});

/** whose says which likes, as in "from one network". */
export const remove = (target: Ref, criteria: Criteria, count: Matched, whose: string): Action => ({
  question: `Remove ${likesOf(count)}?`,
  consequences: (
    <>
      <p>
        The likes {whose} stop counting on <Item {...target} />, even if those people like it again. Their other likes stay, and
        nobody is blocked.
      </p>
      <p>You can undo this from the audit trail.</p>
    </>
  ),
  confirm: "Remove",
  gravity: "reversible",
  unrepeatable: true,
  steps: [(admin, { reason }) => admin.remove(target, criteria, reason)],
  async recheck(admin) {
    const now = await admin.match(target, criteria);
    if (isAsAgreed(count, now)) return undefined;
    if (now.matched === 0 && !now.more) return { note: "None of these likes count any more, so there is nothing to remove." };
    const [held, heldCount] = await holdStill(admin, target, criteria, now);
    return {
      note: `The pick has changed from ${likesOf(count)} to ${likesOf(heldCount)}. Nothing is removed until you confirm again.`,
      instead: remove(target, held, heldCount, whose),
      asksAgain: true,
    };
  },
  doing: "Removing the likes",
  done: `Removed the likes ${whose}.`,
  record: { item: target.item },
});

export const removeFromAll = (type: string, items: string[], users: string[]): Action => ({
  question: `Remove this group’s likes from ${counted(items.length, "item")}?`,
  consequences: (
    <>
      <Names ids={items} />
      <p>
        The likes of {accounts(users)} stop counting on these items, even if they like them again. Their other likes stay, and
        nobody is blocked.
      </p>
      <p>You can undo this from the audit trail, for each item by itself.</p>
    </>
  ),
  confirm: "Remove",
  gravity: "reversible",
  unrepeatable: true,
  steps: items.map(
    (item) =>
      (admin, { reason }) =>
        admin.remove({ type, item }, { users }, reason),
  ),
  doing: "Removing the likes",
  done: `Removed the group’s likes from ${counted(items.length, "item")}.`,
  record: {},
});

export const restore = (target: Ref, removal: string): Action => ({
  question: "Put these likes back?",
  consequences: (
    <p>
      The likes that this removal took from <Item {...target} /> count again, except those that a block or another removal also
      keeps out.
    </p>
  ),
  confirm: "Put back",
  gravity: "undoing",
  steps: [(admin, { reason }) => admin.restore(removal, reason)],
  doing: "Putting the likes back",
  done: "The likes count again.",
  // The trail files an undoing under the job of the removal.
  record: { item: target.item, job: removal },
});

export const lock = (target: Ref): Action => ({
  question: "Lock this item?",
  consequences: (
    <p>
      Nobody can like or unlike <Item {...target} /> until it is unlocked. The likes that it has still count.
    </p>
  ),
  confirm: "Lock",
  gravity: "reversible",
  steps: [(admin, { reason }) => admin.lock(target, reason)],
  doing: "Locking the item",
  done: "Locked the item.",
  record: { item: target.item },
});

export const unlock = (target: Ref): Action => ({
  question: "Unlock this item?",
  consequences: (
    <p>
      People can like and unlike <Item {...target} /> again.
    </p>
  ),
  confirm: "Unlock",
  gravity: "undoing",
  steps: [(admin, { reason }) => admin.unlock(target, reason)],
  doing: "Unlocking the item",
  done: "Unlocked the item.",
  record: { item: target.item },
});

export const setAuthorBlock = (author: string, user: string, blocked: boolean): Action => ({
  question: blocked ? "Put the author’s block back?" : "Lift the author’s block?",
  consequences: (
    <p>
      <Id text={user} /> can {blocked ? "no longer" : "again"} like the items of <Id text={author} />.
    </p>
  ),
  confirm: blocked ? "Block" : "Unblock",
  gravity: "undoing",
  steps: [(admin, { reason }) => admin[blocked ? "blockForAuthor" : "unblockForAuthor"](author, user, reason)],
  doing: "Changing the author’s block",
  done: blocked ? "Put the author’s block back." : "Lifted the author’s block.",
  record: { user },
});
