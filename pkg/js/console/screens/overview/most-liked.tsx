/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Ranked } from "../../../src/client/index.js";
import { usePages } from "../../pages.js";
import { Bar, Card } from "../../parts/card.js";
import { Id, PageLink } from "../../parts/ids.js";
import { Paged } from "../../parts/loaded.js";
import { Tabs } from "../../parts/tabs.js";
import { addresses, type OverviewView } from "../../routes.js";
import { useStack } from "../../session.js";
import { statusOf } from "../../trouble.js";
import { figure } from "../../words.js";

const WINDOWS = { hour: "Hour", day: "Day", week: "Week", month: "Month", all: "All time" };
const [FIRST_PAGE, LATER_PAGE] = [10, 50];

const explainAs = (error: unknown): string | undefined =>
  statusOf(error) === 503 ? "This ranking is not available just now. It may be being rebuilt." : undefined;

export function MostLiked({ type, view }: { type: string; view: OverviewView }): VNode {
  const window = (Object.keys(WINDOWS).find((window) => window === view.window) ?? "week") as keyof typeof WINDOWS;
  const [partialKey, setPartialKey] = useState<string>();
  const key = `${type} ${window}`;
  const top = usePages(key, async (client, cursor) => {
    const { items, next, partial } = await client.top(type, { window, cursor, limit: cursor ? LATER_PAGE : FIRST_PAGE });
    setPartialKey(partial ? key : undefined);
    return { entries: items, next };
  });
  const tabs = (
    <Tabs
      label="Period"
      choices={Object.entries(WINDOWS)}
      chosen={window}
      addressOf={(window) => addresses.overview({ ...view, window })}
    />
  );
  return (
    <Card title="Most liked" aside={tabs} hint={partialKey === key && "This list may lack items until tomorrow."}>
      <Paged pages={top} empty="Nothing was liked in this time." moreLabel="Show more" explainAs={explainAs}>
        {(items) => (
          <ol class="bars ranking">
            {items.map((ranked) => (
              <Row key={ranked.item} type={type} ranked={ranked} most={items[0].score} />
            ))}
          </ol>
        )}
      </Paged>
    </Card>
  );
}

function Row({ type, ranked: { item, score }, most }: { type: string; ranked: Ranked; most: number }): VNode {
  const id = <Id text={item} />;
  return (
    <li>
      {useStack().pageOf(item) ? <PageLink item={item}>{id}</PageLink> : id}
      <Bar value={score} most={most} />
      <b>{figure(score)}</b>
      <a class="hint" href={addresses.item({ type, item })} aria-label={`Details of ${item}`}>
        Details
      </a>
    </li>
  );
}
