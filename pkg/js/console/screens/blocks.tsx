/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Block } from "../../src/client/index.js";
import { ActionButton } from "../actions/actions.js";
import { unblock } from "../actions/catalogue.js";
import { usePages } from "../pages.js";
import { Card } from "../parts/card.js";
import { UserLink } from "../parts/ids.js";
import { Paged } from "../parts/loaded.js";
import { Screen } from "../parts/screen.js";
import { dateAndTime } from "../words.js";

export function BlocksScreen(): VNode {
  const blocks = usePages("blocks", async (client, cursor) => {
    const { users, next } = await client.admin.blocks({ limit: 50, cursor });
    return { entries: users, next };
  });
  return (
    <Screen title="Blocks">
      <Card
        title="Blocked accounts"
        hint="They cannot like anything, and their earlier likes do not count. The newest block is first."
      >
        <Paged pages={blocks} empty="Nobody is blocked. To block someone, open them by their id at the top of the page.">
          {(all) => (
            <ul class="records">
              {all.map((block) => (
                <li key={block.user}>
                  <div>
                    <UserLink user={block.user} />
                    <BlockTerms block={block} />
                  </div>
                  <ActionButton action={unblock([block.user])}>
                    Unblock<span class="unseen"> {block.user}</span>…
                  </ActionButton>
                </li>
              ))}
            </ul>
          )}
        </Paged>
      </Card>
    </Screen>
  );
}

export const hasEnded = ({ until }: Block): boolean => until !== undefined && new Date(until).getTime() <= Date.now();

export const BlockTerms = ({ block }: { block: Block }): VNode => (
  <>
    {block.reason && (
      <p class="reason" dir="auto">
        {block.reason}
      </p>
    )}
    <p class="hint">
      Blocked on {dateAndTime(block.blocked_at)}, {block.until ? `until ${dateAndTime(block.until)}` : "for good"}.
      {hasEnded(block) && " The block has ended, and their likes will count again shortly."}
    </p>
  </>
);
