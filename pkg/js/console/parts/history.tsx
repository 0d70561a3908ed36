/** @jsxImportSource preact */
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { DayScore } from "../../src/client/index.js";
import { useLoad } from "../load.js";
import { dateAndTime, figure } from "../words.js";
import { Card, Empty } from "./card.js";
import { Loaded } from "./loaded.js";

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const HEIGHT = 100;

interface HistoryProps {
  type: string;
  /** Without it, the history is the whole type's. */
  item?: string;
  days?: number;
  aside?: ComponentChildren;
}

export function HistoryCard({ type, item, days, aside }: HistoryProps): VNode {
  const history = useLoad(`${type} ${days}`, (client) => client.history(type, { item, days }));
  return (
    <Card title="Score by day" aside={aside}>
      <Loaded load={history}>
        {({ days, as_of }) =>
          as_of ? (
            <>
              <DayChart days={days} />
              <p class="hint">
                The likes that began on each day, in UTC, and still stand.
                {!item && ` They were last added up on ${dateAndTime(as_of)}.`}
              </p>
            </>
          ) : (
            <Empty>The days are added up once a day. The first chart is still to come.</Empty>
          )
        }
      </Loaded>
    </Card>
  );
}

const dateOf = ({ day }: DayScore): string => DAY.format(new Date(day));
const wordsOf = (day: DayScore): string => `${figure(day.score)} on ${dateOf(day)}`;

function DayChart({ days }: { days: DayScore[] }): VNode {
  const [pointed, setPointed] = useState<DayScore>();
  const scores = days.map(({ score }) => score);
  const [top, bottom] = [Math.max(1, ...scores), Math.min(0, ...scores)];
  const scale = HEIGHT / (top - bottom);
  const total = `${figure(scores.reduce((sum, score) => sum + score, 0))} in ${days.length} days`;
  const best = scores.some((score) => score > 0) ? `Best: ${wordsOf(days[scores.indexOf(top)])}` : "";
  return (
    <div class="days">
      <div class="legend">
        <b>{total}</b>
        <span class="end">{pointed ? wordsOf(pointed) : best}</span>
      </div>
      <svg
        viewBox={`0 0 ${days.length} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`A bar chart of the score by day. ${total}. ${best}`}
        onPointerLeave={() => setPointed(undefined)}
      >
        {days.map((day, x) => (
          <g key={day.day} onPointerEnter={() => setPointed(day)}>
            <rect class="reach" x={x} width={1} height={HEIGHT} />
            <rect x={x + 0.1} y={(top - Math.max(day.score, 0)) * scale} width={0.8} height={Math.abs(day.score) * scale} />
          </g>
        ))}
        <line x2={days.length} y1={top * scale} y2={top * scale} />
      </svg>
      <div class="legend">
        <span>{dateOf(days[0])}</span>
        <span class="end">{dateOf(days[days.length - 1])}</span>
      </div>
    </div>
  );
}
