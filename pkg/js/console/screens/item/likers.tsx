/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Count, Investigation, Ref } from "../../../src/client/index.js";
import type { Load } from "../../load.js";
import { usePages } from "../../pages.js";
import { Bar, Card, Empty } from "../../parts/card.js";
import { Id, UserLink } from "../../parts/ids.js";
import { LikeSummary } from "../../parts/like-summary.js";
import { Loaded, Paged } from "../../parts/loaded.js";
import { figure } from "../../words.js";
import { PickButton, type Picking } from "./findings.js";
import { pickAccount, pickReaction } from "./picks.js";

export function Likers({ target, found, ...picking }: Picking & { target: Ref; found?: Investigation }): VNode {
  const likers = usePages("likers", async (client, cursor) => {
    const { users, next } = await client.likers(target, { limit: cursor ? 50 : 10, cursor });
    return { entries: users, next };
  });
  const suspected = new Set(found?.groups.flatMap(({ users }) => users));
  const looked = new Map(found?.likes.map((like) => [like.user, like]));
  return (
    <Card title="Likers" hint="Newest first. A backdated like shows when it arrived. Visitors are not listed.">
      <Paged pages={likers} empty="No account likes this.">
        {(all) => (
          <ul class="rows">
            {all.map(({ user, held, liked_at }) => (
              <li key={user}>
                <UserLink user={user} type={target.type} />
                {suspected.has(user) && <span class="badge alarm">in a group</span>}
                {looked.get(user)?.newcomer && <span class="badge">newcomer</span>}
                {looked.get(user)?.backdated && <span class="badge">backdated</span>}
                <LikeSummary held={held} at={looked.get(user)?.at ?? liked_at} />
                {found && (
                  <PickButton pick={pickAccount(found, user)} {...picking}>
                    Pick<span class="unseen"> account {user}</span>
                  </PickButton>
                )}
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

export const Reactions = ({
  count,
  found,
  picked,
  onPick,
}: Partial<Picking> & { count: Load<Count>; found?: Investigation }): VNode => (
  <Card title="Reactions">
    <Loaded load={count}>
      {({ reactions = {} }) => {
        const ranked = Object.entries(reactions).sort(([, a], [, b]) => b - a);
        if (ranked.length === 0) return <Empty>No reactions.</Empty>;
        return (
          <ol class={found ? "bars with-buttons" : "bars"}>
            {ranked.map(([reaction, people]) => (
              <li key={reaction}>
                <Id text={reaction} />
                <Bar value={people} most={ranked[0][1]} />
                <b>{figure(people)}</b>
                {found && onPick && (
                  <PickButton pick={pickReaction(found, reaction)} picked={picked} onPick={onPick}>
                    Pick<span class="unseen"> reaction {reaction}</span>
                  </PickButton>
                )}
              </li>
            ))}
          </ol>
        );
      }}
    </Loaded>
  </Card>
);
