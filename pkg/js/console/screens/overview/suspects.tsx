/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Suspect } from "../../../src/client/index.js";
import { useLoad } from "../../load.js";
import { Card, Empty } from "../../parts/card.js";
import { ItemLink } from "../../parts/ids.js";
import { Loaded } from "../../parts/loaded.js";
import { Ago } from "../../parts/when.js";

export function Suspects(): VNode {
  const suspects = useLoad("suspects", (client) => client.admin.suspects());
  return (
    <Card
      title="Suspects"
      hint="Rising items on which a group of accounts moves together. That is a suspicion, not a verdict: real fans can look the same."
    >
      <Loaded load={suspects}>{(all) => <List suspects={all} />}</Loaded>
    </Card>
  );
}

function List({ suspects }: { suspects: Suspect[] }): VNode {
  if (suspects.length === 0) return <Empty>No suspects. To look into any item, open it by its id at the top of the page.</Empty>;
  return (
    <ul class="suspects">
      {suspects.map(({ type, item, reason, found_at }) => (
        <li key={`${type} ${item}`}>
          <div class="line">
            <ItemLink type={type} item={item} />
            <span class="badge">{type}</span>
            <span class="hint end">
              found <Ago at={found_at} />
            </span>
          </div>
          <p>{reason}</p>
        </li>
      ))}
    </ul>
  );
}
