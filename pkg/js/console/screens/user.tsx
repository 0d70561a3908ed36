/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Client, LikesPage } from "../../src/client/index.js";
import { ActionButton } from "../actions/actions.js";
import { block, erase, unblock } from "../actions/catalogue.js";
import { ExportButton } from "../actions/export.js";
import { type Load, useLoad } from "../load.js";
import { usePages } from "../pages.js";
import { Card, Warning } from "../parts/card.js";
import { ItemLink } from "../parts/ids.js";
import { LikeSummary } from "../parts/like-summary.js";
import { Loaded, Paged } from "../parts/loaded.js";
import { Screen } from "../parts/screen.js";
import { Tabs } from "../parts/tabs.js";
import { addresses } from "../routes.js";
import { useStack } from "../session.js";
import { counted, figure, unknownId } from "../words.js";
import { Moderation } from "./audit/trail.js";
import { BlockTerms, hasEnded } from "./blocks.js";

export function UserScreen({ user, type }: { user: string; type?: string }): VNode {
  const { isAdmin } = useStack();
  const traces = useTraces(user);
  const blocks = useLoad("block", (client) => client.admin.blocks({ of: user }));
  const current = blocks.value?.users[0];
  const isBlocked = current && !hasEnded(current);
  const isUnknown = blocks.value && !current && traces.value?.every(({ likes, wrote }) => !likes && !wrote);
  const warning = isUnknown ? unknownId("user", user) : undefined;
  const actions = (
    <>
      {blocks.value && (
        <ActionButton action={{ ...(isBlocked ? unblock : block)([user]), warning }}>
          {isBlocked ? "Unblock…" : "Block…"}
        </ActionButton>
      )}
      {isAdmin && <ExportButton user={user} />}
      {isAdmin && <ActionButton action={{ ...erase(user), warning }}>Erase…</ActionButton>}
    </>
  );
  return (
    <Screen kind="user" title={user} badge={isBlocked && <span class="badge alarm">Blocked</span>} actions={actions}>
      <div class="column">
        <Warning>{warning}</Warning>
        {(current || blocks.error !== undefined) && (
          <Card title="Block">
            <Loaded load={blocks}>{() => (current ? <BlockTerms block={current} /> : <p>Not blocked.</p>)}</Loaded>
          </Card>
        )}
        <Activity user={user} traces={traces} askedType={type} />
        <Moderation filter={{ user }} />
      </div>
    </Screen>
  );
}

/** An admin reads the list as that user, which is the only way to a private type's. */
function likesOf(
  client: Client,
  user: string,
  type: string,
  isAdmin: boolean,
  page: { limit?: number; cursor?: string },
): Promise<LikesPage> {
  return isAdmin ? client.as(user).likes(type, page) : client.likes(type, { ...page, of: user });
}

/** What is known of a user in one type. */
interface Trace {
  type: string;
  likes: number;
  wrote: boolean;
}

/** It has the types that the caller may read. */
function useTraces(user: string): Load<Trace[]> {
  const { types, isPrivate, isAdmin } = useStack();
  const readable = types.filter((type) => isAdmin || !isPrivate(type));
  const traceIn = async (client: Client, type: string): Promise<Trace> => {
    const { total } = await likesOf(client, user, type, isAdmin, { limit: 1 });
    const wrote = !total && !isPrivate(type) && (await client.received(type, { of: user, limit: 1 })).items.length > 0;
    return { type, likes: total, wrote };
  };
  return useLoad(`${isAdmin} ${readable}`, (client) => Promise.all(readable.map((type) => traceIn(client, type))));
}

/** One type at a time. Unless the address names one, it is the first of which the user likes anything. */
function Activity({ user, traces, askedType }: { user: string; traces: Load<Trace[]>; askedType?: string }): VNode {
  const { types } = useStack();
  return (
    <Loaded load={traces}>
      {(traces) => {
        const totals = new Map(traces.map(({ type, likes }) => [type, likes]));
        const shown = askedType ?? (traces.find(({ likes }) => likes) ?? traces[0])?.type ?? types[0];
        const choices = types.map((type): [string, VNode] => [
          type,
          <>
            {type} <small>{totals.has(type) ? figure(totals.get(type) ?? 0) : "private"}</small>
          </>,
        ]);
        return (
          <div class="column">
            <Tabs label="Type of item" choices={choices} chosen={shown} addressOf={(type) => addresses.user(user, type)} />
            <div class="columns">
              <Liked user={user} type={shown} />
              <Written user={user} type={shown} />
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

function Liked({ user, type }: { user: string; type: string }): VNode {
  const { isAdmin } = useStack();
  const likes = usePages(type, async (client, cursor) => {
    const { items, next } = await likesOf(client, user, type, isAdmin, { cursor });
    return { entries: items, next };
  });
  return (
    <Card
      title="What they like"
      hint="Newest first, by the times that they gave, which may be backdated. Likes that were blocked or removed are listed too."
    >
      <Paged pages={likes} empty="They like nothing of this type.">
        {(all) => (
          <ul class="rows">
            {all.map(({ item, held, liked_at }) => (
              <li key={item}>
                <ItemLink type={type} item={item} />
                <LikeSummary held={held} at={liked_at} />
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

function Written({ user, type }: { user: string; type: string }): VNode {
  const written = usePages(type, async (client, cursor) => {
    const { items, next } = await client.received(type, { of: user, cursor });
    return { entries: items, next };
  });
  return (
    <Card title="What they wrote">
      <Paged pages={written} empty="They wrote nothing of this type.">
        {(all) => (
          <ul class="rows">
            {all.map(({ item, count, unlikes }) => (
              <li key={item}>
                <ItemLink type={type} item={item} />
                <span class="hint end">
                  {counted(count, "like")}
                  {unlikes > 0 && `, ${figure(unlikes)} withdrawn`}
                </span>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}
