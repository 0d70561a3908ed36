/** @jsxImportSource preact */
import type { VNode } from "preact";
import { HistoryCard } from "../../parts/history.js";
import { Screen } from "../../parts/screen.js";
import { Tabs } from "../../parts/tabs.js";
import { addresses, type OverviewView } from "../../routes.js";
import { useStack } from "../../session.js";
import { Health } from "./health.js";
import { MostLiked } from "./most-liked.js";
import { Spending } from "./spending.js";
import { Suspects } from "./suspects.js";

const LENGTHS = ["30", "90", "365"];

export function Overview({ view }: { view: OverviewView }): VNode {
  const { types, isPrivate, isAdmin, isViewer } = useStack();
  const shown = types.filter((type) => !isPrivate(type));
  const type: string | undefined = shown.find((type) => type === view.type) ?? shown[0];
  const days = LENGTHS.find((days) => days === view.days) ?? LENGTHS[0];
  const typeTabs = type && shown.length > 1 && (
    <Tabs
      label="Type of item"
      choices={shown.map((type) => [type, type])}
      chosen={type}
      addressOf={(type) => addresses.overview({ ...view, type })}
    />
  );
  const lengthTabs = (
    <Tabs
      label="Length of the chart"
      choices={LENGTHS.map((days) => [days, `${days} days`])}
      chosen={days}
      addressOf={(days) => addresses.overview({ ...view, days })}
    />
  );
  return (
    <Screen title="Overview" badge={typeTabs}>
      <div class="columns">
        <div class="column">
          {type ? (
            <>
              <HistoryCard type={type} days={Number(days)} aside={lengthTabs} />
              <MostLiked type={type} view={view} />
            </>
          ) : (
            <p class="card">Every type is private, so there are no figures to show.</p>
          )}
        </div>
        <div class="column">
          {(isAdmin || isViewer) && <Spending />}
          {!isViewer && <Suspects />}
          {isAdmin && <Health />}
        </div>
      </div>
    </Screen>
  );
}
