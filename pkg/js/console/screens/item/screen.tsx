/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Ref } from "../../../src/client/index.js";
import { useLoad } from "../../load.js";
import { Card, Empty, Warning } from "../../parts/card.js";
import { HistoryCard } from "../../parts/history.js";
import { PageLink } from "../../parts/ids.js";
import { Loaded } from "../../parts/loaded.js";
import { Screen } from "../../parts/screen.js";
import { addresses, type Period } from "../../routes.js";
import { useStack } from "../../session.js";
import { explainAddress, isFinal, isForbidden } from "../../trouble.js";
import { dateAndTime, unknownId } from "../../words.js";
import { Moderation } from "../audit/trail.js";
import { Chart } from "./chart.js";
import { Figures, Groups, Networks } from "./findings.js";
import { Likers, Reactions } from "./likers.js";
import { PickBar } from "./pick-bar.js";
import type { Picked } from "./picks.js";
import { Badges, Switches } from "./state.js";

export function ItemScreen({ target, period }: { target: Ref; period: Period }): VNode {
  const { type, item } = target;
  const { isPrivate } = useStack();
  const count = useLoad("count", (client) => client.count(target));
  const stored = useLoad("item", (client) => client.item(target)).value;
  const investigation = useLoad("investigation", (client) => client.admin.investigate(target, period));
  const [picked, onPick] = useState<Picked>();
  const { value: found, error } = investigation;

  const isUnknown = count.value?.count === 0 && stored && !stored.author && !stored.created && !stored.merged_into;
  const warning = isUnknown ? unknownId("item", item) : undefined;

  if (isFinal(error)) {
    return (
      <Screen kind={type} title={item} fixed>
        <p class="card" role="status">
          {isForbidden(error) && isPrivate(type)
            ? `Not allowed: the type ${type} is private, so who likes its items is not shown to moderators.`
            : explainAddress(error)}{" "}
          <a href={addresses.overview()}>Go to the overview</a>.
        </p>
      </Screen>
    );
  }

  const picking = { picked, onPick };
  return (
    <Screen
      kind={type}
      title={item}
      badge={
        <>
          {stored && <Badges type={type} stored={stored} />}
          <PageLink item={item}>Open the page</PageLink>
        </>
      }
      actions={stored && <Switches target={target} stored={stored} warning={warning} />}
    >
      <div class="column">
        <Warning>{warning}</Warning>
        {found && <PeriodNote target={target} period={found} />}
        <Loaded load={investigation}>
          {(found) => (
            <div class="column">
              <Figures count={count.value} found={found} {...picking} />
              <Card
                title="Likes over time"
                aside={
                  found.timeline.length > 0 && <p class="hint">Drag across the chart, or move the sliders, to pick a stretch.</p>
                }
              >
                {found.timeline.length > 0 ? (
                  <Chart found={found} {...picking} />
                ) : (
                  <Empty>
                    {found.looked_at > 0 ? "These likes were imported without their times." : "There are no likes that count."}
                  </Empty>
                )}
              </Card>
              {picked && <PickBar target={target} found={found} picked={picked} onClear={() => onPick(undefined)} />}
            </div>
          )}
        </Loaded>
        <div class="columns">
          <div class="column">
            {found && <Groups type={type} found={found} {...picking} />}
            <Likers target={target} found={found} {...picking} />
          </div>
          <div class="column">
            {found && <Networks type={type} found={found} {...picking} />}
            <HistoryCard type={type} item={item} />
            <Reactions count={count} found={found} {...picking} />
            <Moderation filter={{ item }} type={type} />
          </div>
        </div>
      </div>
    </Screen>
  );
}

function PeriodNote({ target, period: { since, until } }: { target: Ref; period: Period }): VNode | null {
  if (!since && !until) return null;
  return (
    <p class="note">
      <span>
        The chart, the groups and the picks are of the likes that arrived{since && ` from ${dateAndTime(since)}`}
        {until && ` until ${dateAndTime(until)}`}. <a href={addresses.item(target)}>Show all</a>
      </span>
    </p>
  );
}
