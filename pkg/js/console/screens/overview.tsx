/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Status, Suspect } from "../../src/client/index.js";
import { type Load, useLoad } from "../load.js";
import { Card, Empty } from "../parts/card.js";
import { ItemLink } from "../parts/ids.js";
import { Loaded } from "../parts/loaded.js";
import { Screen } from "../parts/screen.js";
import { Ago } from "../parts/when.js";
import { useStack } from "../session.js";
import { Health } from "./health.js";
import { Rising, type RisingWindow } from "./rising.js";

export function Overview({ window, status }: { window: RisingWindow; status: Load<Status> }): VNode {
  const { isAdmin } = useStack();
  const suspects = useLoad("suspects", (client) => client.admin.suspects());
  return (
    <Screen title="Overview">
      <div class="columns">
        <div class="column">
          <Card
            title="Suspects"
            hint="Rising items on which a group of accounts moves together. That is a suspicion, not a verdict: real fans can look the same."
          >
            <Loaded load={suspects}>{(all) => <Suspects suspects={all} />}</Loaded>
          </Card>
          {isAdmin !== false && (isAdmin || status.error !== undefined) && <Health status={status} />}
        </div>
        <Rising window={window} />
      </div>
    </Screen>
  );
}

function Suspects({ suspects }: { suspects: Suspect[] }): VNode {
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
