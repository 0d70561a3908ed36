/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { AuditEntry, AuditFilter } from "../../../src/client/index.js";
import { ActionButton } from "../../actions/actions.js";
import { usePages } from "../../pages.js";
import { Card } from "../../parts/card.js";
import { Chips, Id, ItemLink, UserLink } from "../../parts/ids.js";
import { Paged } from "../../parts/loaded.js";
import { When } from "../../parts/when.js";
import { addresses } from "../../routes.js";
import { counted, dateAndTime } from "../../words.js";
import { type Act, actsOf, usersOf, withWholeActs } from "./acts.js";
import { undoOf } from "./undo.js";
import { WhoseLikes } from "./whose.js";

const VERBS: Record<AuditEntry["action"], string> = {
  block: "Blocked",
  unblock: "Unblocked",
  erase: "Erased a user",
  delete: "Deleted all likes of",
  lock: "Locked",
  unlock: "Unlocked",
  remove: "Removed likes of",
  restore: "Put back likes of",
  author_block: "Blocked",
  author_unblock: "Unblocked",
  hide: "Hid",
  unhide: "Showed again",
  user_merge: "Merged",
  item_merge: "Merged",
  circles: "Changed circles",
  import: "Imported likes",
  export: "Exported data",
  act: "Liked on behalf of users",
};
const OWN_ACTORS = new Map([
  ["(bot rules)", "the bot rules"],
  ["(reconcile)", "the service itself"],
]);
const OUTCOMES = { started: "In progress", failed: "Not confirmed", unchanged: "Changed nothing", done: undefined };

interface TrailProps {
  filter: AuditFilter;
  /** The service filters by an item's id, which items of several types may share. */
  type?: string;
  markedJob?: string;
  empty: string;
}

export function Trail({ filter, type, markedJob, empty }: TrailProps): VNode {
  // A new mark is a new record, which the entries that are already here would lack.
  const pages = usePages(addresses.audit({ ...filter, job: markedJob }), async (client, cursor) => {
    const { entries, next } = await client.admin.audit({ ...filter, limit: 100, cursor });
    const shown = entries.filter((entry) => !type || entry.type === type);
    const isWholeTrail = !next && !cursor && !Object.values(filter).some(Boolean);
    return { entries: isWholeTrail ? shown : await withWholeActs(client.admin, shown), next };
  });
  return (
    <Paged pages={pages} empty={empty}>
      {(entries) => (
        <ol class="records">
          {actsOf(entries).map((act) => (
            <Record key={`${act[0].at} ${act[0].action} ${act[0].job}`} act={act} isMarked={isOfJob(act, markedJob)} />
          ))}
        </ol>
      )}
    </Paged>
  );
}

/** The part of the trail that is about one item or user. */
export const Moderation = ({ filter, type }: Pick<TrailProps, "filter" | "type">): VNode => (
  <Card
    title="Moderation"
    hint={filter.user && "A removal of several accounts’ likes is listed under its item, and not here."}
    aside={<a href={addresses.audit(filter)}>Open in the audit trail</a>}
  >
    <Trail
      filter={filter}
      type={type}
      empty={filter.user ? "Nothing has been done to this user alone." : "No moderator has done anything here."}
    />
  </Card>
);

const isOfJob = (act: Act, job?: string): boolean => !!job && act.some((entry) => entry.job === job || entry.act === job);

function Record({ act, isMarked }: { act: Act; isMarked: boolean }): VNode {
  const [{ action, at, by, reason, until, job }] = act;
  const { outcome } = act.find((entry) => entry.outcome !== "done") ?? act[0];
  const users = usersOf(act);
  const likes = act.reduce((sum, entry) => sum + (entry.likes ?? 0), 0);
  const stands = act.some((entry) => entry.stands);
  const undo = undoOf(act);
  const isReplaced = !stands && outcome === "done" && ["remove", "lock", "hide", "block"].includes(action);
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isMarked) row.current?.scrollIntoView({ block: "nearest" });
  }, [isMarked]);
  return (
    <li ref={row} aria-current={isMarked || undefined}>
      <div>
        <p>
          <b>{VERBS[action] ?? action}</b> <Subject act={act} />{" "}
          {likes > 0 && <span class="badge">{counted(likes, "like")}</span>}{" "}
          {until && action === "block" && <span class="badge">until {dateAndTime(until)}</span>}{" "}
          {OUTCOMES[outcome] && <span class="badge alarm">{OUTCOMES[outcome]}</span>}
        </p>
        {act.length > 1 && users.length > 1 && !act[0].item && <Chips ids={users}>{(user) => <UserLink user={user} />}</Chips>}
        {reason && (
          <p class="reason" dir="auto">
            {reason}
          </p>
        )}
        <p class="hint">
          <When at={at} /> {by && <>by {OWN_ACTORS.get(by) ?? <Id text={by} />}</>}
        </p>
        {action === "remove" && stands && job && <WhoseLikes job={job} />}
      </div>
      {undo && <ActionButton action={undo}>Undo…</ActionButton>}
      {isReplaced && <span class="badge">{action === "remove" ? "Undone" : "Changed since"}</span>}
      {["erase", "delete", "user_merge", "item_merge"].includes(action) && <span class="badge">Cannot be undone</span>}
    </li>
  );
}

function Subject({ act }: { act: Act }): VNode | null {
  const [{ action, type, item, user, author, into }] = act;
  if (act.length > 1) return <>{counted(act.length, item ? "item" : "account")}</>;
  const person = user ? <UserLink user={user} /> : <>a user who has been erased</>;
  if (type && item) {
    return (
      <>
        {type} <ItemLink type={type} item={item} /> {user && <>by {person}</>}
        {into && (
          <>
            into <ItemLink type={type} item={into} />
          </>
        )}
      </>
    );
  }
  if (action === "user_merge") {
    return (
      <>
        {person} into {into ? <UserLink user={into} /> : "a user who has been erased"}
      </>
    );
  }
  if (action.startsWith("author_")) {
    return (
      <>
        {person} for the items of {author ? <UserLink user={author} /> : "an author who has been erased"}
      </>
    );
  }
  return action.endsWith("block") ? person : null;
}
