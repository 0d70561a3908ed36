/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useLoad } from "../load.js";
import { Bar, Card } from "../parts/card.js";
import { ItemLink } from "../parts/ids.js";
import { Loaded } from "../parts/loaded.js";
import { addresses } from "../routes.js";
import { useStack } from "../session.js";
import { statusOf } from "../trouble.js";
import { figure } from "../words.js";

const WINDOWS = ["hour", "day"] as const;
const ITEMS_PER_TYPE = 5;
const EXPLANATIONS: Record<number, string> = {
  403: "Moderators may not see this ranking. You can still open an item by its id.",
  503: "This ranking is not available just now. It may be being rebuilt.",
};

export type RisingWindow = (typeof WINDOWS)[number];

export function Rising({ window }: { window: RisingWindow }): VNode {
  const { types, isPrivate } = useStack();
  const privateTypes = types.filter(isPrivate);
  const windows = (
    <nav class="tabs" aria-label="Period">
      {WINDOWS.map((each) => (
        <a key={each} href={addresses.overview(each)} aria-current={each === window}>
          Last {each}
        </a>
      ))}
    </nav>
  );
  return (
    <Card title="Rising" aside={windows} hint={`The score that items gained in the last ${window}.`}>
      {types
        .filter((type) => !isPrivate(type))
        .map((type) => (
          <Ranking key={type} type={type} window={window} />
        ))}
      {privateTypes.length > 0 && <p class="hint footnote">Private, and so not shown: {privateTypes.join(", ")}.</p>}
    </Card>
  );
}

function Ranking({ type, window }: { type: string; window: RisingWindow }): VNode {
  const top = useLoad(window, (client) => client.top(type, { window, limit: ITEMS_PER_TYPE }));
  return (
    <div class="ranking">
      <h3>{type}</h3>
      <Loaded load={top} explainAs={(error) => EXPLANATIONS[statusOf(error) ?? 0]}>
        {({ items }) =>
          items.length === 0 ? (
            <p class="hint still">Nothing rose</p>
          ) : (
            <ol class="bars">
              {items.map(({ item, score }) => (
                <li key={item}>
                  <ItemLink type={type} item={item} />
                  <Bar value={score} most={items[0].score} />
                  <b>+{figure(score)}</b>
                </li>
              ))}
            </ol>
          )
        }
      </Loaded>
    </div>
  );
}
