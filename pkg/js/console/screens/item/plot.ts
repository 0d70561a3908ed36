// Draws the bars with uPlot, and tells which of them the pointer is on.
import uPlot from "uplot";
import type { Investigation } from "../../../src/client/index.js";
import { barAt, type Span, timesOf } from "./timeline.js";

const HEIGHT_PX = 210;
const DAY_SECONDS = 86_400;
const WHOLE_STEPS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000];

export interface PlotEvents {
  onHover(bar: number | undefined): void;
  onSpan(span: Span): void;
}

export interface Plot {
  /** Colours a part of each bar, and shades a span. */
  mark(counts: number[], span?: Span): void;
  destroy(): void;
}

export function drawPlot(box: HTMLElement, found: Investigation, events: PlotEvents): Plot {
  const middles = found.timeline.map(({ from }) => Date.parse(from) / 1000 + found.step_seconds / 2);
  const totals = found.timeline.map(({ likes }) => likes);
  const shade = Object.assign(document.createElement("div"), { className: "shade", hidden: true });
  const plot = new uPlot(optionsOf(box, found), [middles, totals, []], box);
  plot.under.append(shade);
  watchPointer(plot, found, events);

  const resizes = new ResizeObserver(() => plot.setSize({ width: box.clientWidth, height: HEIGHT_PX }));
  resizes.observe(box);
  const darkMode = matchMedia("(prefers-color-scheme: dark)");
  const redraw = (): void => plot.redraw();
  darkMode.addEventListener("change", redraw);

  return {
    mark(counts, span) {
      plot.setData([middles, totals, counts]);
      shade.hidden = !span;
      if (!span) return;
      shade.style.left = `${(100 * span.first) / totals.length}%`;
      shade.style.width = `${(100 * (span.last - span.first + 1)) / totals.length}%`;
    },
    destroy() {
      resizes.disconnect();
      darkMode.removeEventListener("change", redraw);
      plot.destroy();
    },
  };
}

function optionsOf(box: HTMLElement, found: Investigation): uPlot.Options {
  const [since, until] = timesOf(found, { first: 0, last: found.timeline.length - 1 });
  // A canvas knows no style sheet, so each colour is looked up when it is drawn.
  const colour = (name: string) => (): string => getComputedStyle(box).getPropertyValue(name);
  const bars = (fill: string): uPlot.Series => ({
    paths: uPlot.paths.bars?.({ size: [0.82, 90], radius: 0.12 }),
    fill: colour(fill),
    width: 0,
    points: { show: false },
  });
  const axis = { stroke: colour("--quiet"), font: `12px ${getComputedStyle(box).fontFamily}`, ticks: { show: false } };
  return {
    width: box.clientWidth,
    height: HEIGHT_PX,
    padding: [10, 16, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { range: [since / 1000, until / 1000] }, y: { range: (_plot, _least, most) => [0, Math.max(most, 1) * 1.05] } },
    axes: [
      { ...axis, grid: { show: false }, size: 28, space: 85, values: (_plot, ticks, _axis, _space, gap) => labelsOf(ticks, gap) },
      { ...axis, grid: { stroke: colour("--line"), width: 1 }, size: 44, incrs: WHOLE_STEPS },
    ],
    series: [{}, bars("--bar"), bars("--marked")],
  };
}

function labelsOf(ticks: number[], gapSeconds: number): string[] {
  return ticks.map((tick) => {
    const at = new Date(tick * 1000);
    if (gapSeconds >= 28 * DAY_SECONDS) return at.toLocaleDateString(undefined, { month: "short", year: "numeric" });
    const isMidnight = at.getHours() + at.getMinutes() + at.getSeconds() === 0;
    if (gapSeconds >= DAY_SECONDS || isMidnight) return at.toLocaleDateString(undefined, { month: "short", day: "numeric" });
    return at.toLocaleTimeString(undefined, { timeStyle: gapSeconds < 60 ? "medium" : "short" });
  });
}

/** uPlot's own selection knows only the mouse, and does not keep to whole bars. */
function watchPointer(plot: uPlot, found: Investigation, { onHover, onSpan }: PlotEvents): void {
  const { over } = plot;
  let anchor: number | undefined;
  const barUnder = ({ clientX }: PointerEvent): number =>
    barAt(found, 1000 * plot.posToVal(clientX - over.getBoundingClientRect().left, "x"));
  const reach = (bar: number): void => {
    if (anchor !== undefined) onSpan({ first: Math.min(anchor, bar), last: Math.max(anchor, bar) });
  };
  over.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    anchor = barUnder(event);
    over.setPointerCapture(event.pointerId);
  });
  over.addEventListener("pointermove", (event) => {
    const bar = barUnder(event);
    onHover(bar);
    // A finger that stays on its first bar may be about to scroll the page.
    if (bar !== anchor) reach(bar);
  });
  over.addEventListener("pointerup", (event) => reach(barUnder(event)));
  over.addEventListener("lostpointercapture", () => {
    anchor = undefined;
  });
  over.addEventListener("pointerleave", () => onHover(undefined));
}
