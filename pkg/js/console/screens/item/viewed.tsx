/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Ref } from "../../../src/client/index.js";
import { useLoad } from "../../load.js";
import { HistoryCard } from "../../parts/history.js";
import { PageLink } from "../../parts/ids.js";
import { Screen } from "../../parts/screen.js";
import { counted } from "../../words.js";
import { Reactions } from "./likers.js";

/** An item as a viewer sees it. */
export function ViewedItemScreen({ target }: { target: Ref }): VNode {
  const count = useLoad("count", (client) => client.count(target));
  const likes = count.value?.count;
  const badge = (
    <>
      {likes !== undefined && <span class="badge">{counted(likes, "like")}</span>}
      <PageLink item={target.item}>Open the page</PageLink>
    </>
  );
  return (
    <Screen kind={target.type} title={target.item} badge={badge}>
      <div class="columns">
        <HistoryCard {...target} />
        <Reactions count={count} />
      </div>
    </Screen>
  );
}
