/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Investigation } from "../../../src/client/index.js";
import { counted, duration } from "../../words.js";
import { type Picked, pickSpan } from "./picks.js";
import { drawPlot, type Plot } from "./plot.js";
import { barAt, countByBar, countInSpan, type Span, spanWords, timeFormatOf, timesOf } from "./timeline.js";

interface ChartProps {
  /** Its timeline is not empty. */
  found: Investigation;
  picked?: Picked;
  /** It must stay the same from one render to the next. */
  onPick(picked: Picked): void;
}

/** An item's likes over time. The picked likes are coloured or, until some are picked, those of the groups. */
export function Chart({ found, picked, onPick }: ChartProps): VNode {
  const { timeline, groups, step_seconds } = found;
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<Plot>(null);
  const [hovered, setHovered] = useState<number>();
  const span = picked?.times && { first: barAt(found, picked.times[0]), last: barAt(found, picked.times[1] - 1) };

  useLayoutEffect(() => {
    const drawn = drawPlot(box.current as HTMLElement, found, {
      onHover: setHovered,
      onSpan: (span) => onPick(pickSpan(found, span)),
    });
    plot.current = drawn;
    return drawn.destroy;
  }, [found, onPick]);
  useLayoutEffect(() => {
    const suspected = new Set<string | undefined>(groups.flatMap(({ users }) => users));
    const includes = picked?.includes ?? (({ user }) => suspected.has(user));
    plot.current?.mark(span ? countInSpan(found, span) : countByBar(found, includes), span);
  });

  const barWords = (bar: number): string =>
    `${counted(timeline[bar].likes, "like")}, ${spanWords(found, { first: bar, last: bar })}`;
  const busiest = timeline.reduce((best, { likes }, bar) => (likes > timeline[best].likes ? bar : best), 0);
  return (
    <>
      <div class="legend">
        <span class="key">Likes, {duration(step_seconds)} to a bar</span>
        {(picked || groups.length > 0) && <span class="key marked">{picked ? "Picked" : "From a group"}</span>}
        <span class="end">
          {hovered !== undefined && timeline[hovered] ? barWords(hovered) : `Busiest: ${barWords(busiest)}`}
        </span>
      </div>
      <div ref={box} class="plot" role="img" aria-label={`A bar chart of likes over time. Busiest: ${barWords(busiest)}.`} />
      {found.timeline_cut && (
        <p class="hint">
          Only the 10,000 likes with the latest dates were read, so older ones, and any that are dated further back, are missing.
          Investigate an earlier stretch to go further back.
        </p>
      )}
      <SpanSliders found={found} span={span} onSpan={(span) => onPick(pickSpan(found, span))} />
    </>
  );
}

/** The way to pick a stretch without dragging. Each slider pushes the other ahead of it. */
function SpanSliders({ found, span, onSpan }: { found: Investigation; span?: Span; onSpan(span: Span): void }): VNode {
  const lastBar = found.timeline.length - 1;
  const { first, last } = span ?? { first: 0, last: lastBar };
  const format = timeFormatOf(found);
  const [since, until] = timesOf(found, { first, last }).map((ms) => format.format(ms));
  const sliders = [
    { label: "From", bar: first, time: since, move: (bar: number) => onSpan({ first: bar, last: Math.max(bar, last) }) },
    { label: "To", bar: last, time: until, move: (bar: number) => onSpan({ first: Math.min(first, bar), last: bar }) },
  ];
  if (lastBar === 0) {
    return (
      <button type="button" onClick={() => onSpan({ first, last })}>
        Pick this stretch
      </button>
    );
  }
  return (
    <div class="sliders">
      {sliders.map(({ label, bar, time, move }) => (
        <label key={label}>
          <span>
            {label} <b aria-hidden="true">{time}</b>
          </span>
          <input
            type="range"
            min={0}
            max={lastBar}
            value={bar}
            aria-valuetext={`${time}, ${counted(found.timeline[bar].likes, "like")} in this bar`}
            onInput={(event) => move(event.currentTarget.valueAsNumber)}
          />
        </label>
      ))}
    </div>
  );
}
