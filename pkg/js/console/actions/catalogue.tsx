/** @jsxImportSource preact */
// Everything that the console can change, with the words in which it asks.
import type { VNode } from "preact";
import type { Criteria, Job, Recount, Ref } from "../../src/client/index.js";
import { Chips, Id } from "../parts/ids.js";
import { counted, likesOf } from "../words.js";
import type { Action } from "./action.js";

const accounts = (users: string[]): string => (users.length === 1 ? "this account" : counted(users.length, "account"));
export const likesMovedBy = (jobs: Job[]): string =>
  counted(
    jobs.reduce((sum, job) => sum + job.likes, 0),
    "like",
  );

const recordOf = (users: string[]): Action["record"] => (users.length === 1 ? { user: users[0] } : {});

export const Names = ({ ids }: { ids: string[] }): VNode => <Chips ids={ids}>{(id) => <Id text={id} />}</Chips>;

export const Item = ({ type, item }: Ref): VNode => (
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
  doing: `Blocking ${counted(users.length, "account")}`,
  done(jobs) {
    const left = jobs.filter((job) => job.unchanged).length;
    const blocked = `Blocked ${counted(jobs.length - left, "account")}, which took ${likesMovedBy(jobs)} out of the counts.`;
    return left > 0 ? `${blocked} Left alone ${counted(left, "account")} already blocked for longer.` : blocked;
  },
  record: recordOf(users),
});

export const unblock = (users: string[]): Action => ({
  question: `Unblock ${accounts(users)}?`,
  consequences: (
    <>
      <Names ids={users} />
      <p>They can like again, and their earlier likes count again, except those that were removed.</p>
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
  done: (jobs) => `Unblocked ${counted(jobs.length, "account")}, which put back ${likesMovedBy(jobs)}.`,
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
  done: () => "Erased the user.",
  record: {},
});

/** whose says which likes, as in "from one network". */
export const remove = (target: Ref, criteria: Criteria, count: Recount, whose: string): Action => ({
  question: `Remove ${likesOf(count)}?`,
  consequences: (
    <>
      <p>
        The likes {whose} stop counting on <Item {...target} />, with all that those people hold of it, even if they like it
        again. Their likes of other items stay, and nobody is blocked.
      </p>
      <p>You can undo this from the audit trail.</p>
    </>
  ),
  confirm: "Remove",
  gravity: "reversible",
  steps: [(admin, { reason, id }) => admin.remove(target, criteria, reason, { id, expect: count.matched, as_of: count.as_of })],
  whenChanged(now) {
    if (now.matched === 0 && !now.more) return { note: "None of these likes count any more, so there is nothing to remove." };
    return {
      note: `The pick has changed from ${likesOf(count)} to ${likesOf(now)}. Nothing is removed until you confirm again.`,
      instead: remove(target, criteria, now, whose),
    };
  },
  doing: "Removing the likes",
  done: (jobs) => `Removed the likes ${whose}, which took ${likesMovedBy(jobs)} out of the count.`,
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
      <p>You can undo this from the audit trail.</p>
    </>
  ),
  confirm: "Remove",
  gravity: "reversible",
  steps: items.map(
    (item) =>
      (admin, { reason, id }) =>
        admin.remove({ type, item }, { users }, reason, { id }),
  ),
  doing: "Removing the likes",
  done: (jobs) =>
    `Removed the group’s likes from ${counted(items.length, "item")}, which took ${likesMovedBy(jobs)} out of the counts.`,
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
  done: (jobs) => `Put back ${likesMovedBy(jobs)}.`,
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
  done: () => "Locked the item.",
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
  done: () => "Unlocked the item.",
  record: { item: target.item },
});

export const hide = (target: Ref): Action => ({
  question: "Hide this item?",
  consequences: (
    <p>
      To everyone but moderators, <Item {...target} /> reads as if nobody had liked it. It takes no likes, and leaves every
      ranking and its author’s total. Its likes are kept.
    </p>
  ),
  confirm: "Hide",
  gravity: "reversible",
  steps: [(admin, { reason }) => admin.hide(target, reason)],
  doing: "Hiding the item",
  done: () => "Hid the item.",
  record: { item: target.item },
});

export const unhide = (target: Ref): Action => ({
  question: "Show this item again?",
  consequences: (
    <p>
      Those who could see <Item {...target} /> see it again, with all its likes.
    </p>
  ),
  confirm: "Show",
  gravity: "undoing",
  steps: [(admin, { reason }) => admin.unhide(target, reason)],
  doing: "Showing the item",
  done: () => "The item is shown again.",
  record: { item: target.item },
});
