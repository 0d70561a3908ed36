import type { InvestigatedLike, Investigation } from "../../../src/client/index.js";

/** Some neighbouring bars of the chart, by their indexes. Both ends belong to it. */
export interface Span {
  first: number;
  last: number;
}

export const timesOf = ({ timeline, step_seconds }: Investigation, { first, last }: Span): [number, number] => [
  Date.parse(timeline[first].from),
  Date.parse(timeline[last].from) + step_seconds * 1000,
];

/** The bar that a time is in, or else the nearest. */
export function barAt({ timeline, step_seconds }: Investigation, ms: number): number {
  const bar = Math.floor((ms - Date.parse(timeline[0].from)) / (step_seconds * 1000));
  return Math.max(0, Math.min(bar, timeline.length - 1));
}

/** How many of each bar's likes pass a test. */
export function countByBar(found: Investigation, includes: (like: InvestigatedLike) => boolean): number[] {
  const counts = found.timeline.map(() => 0);
  for (const like of found.likes) {
    if (like.at && includes(like)) counts[barAt(found, Date.parse(like.at))]++;
  }
  return counts;
}

export const countInSpan = ({ timeline }: Investigation, { first, last }: Span): number[] =>
  timeline.map(({ likes }, bar) => (bar >= first && bar <= last ? likes : 0));

export const timeFormatOf = ({ step_seconds }: Investigation): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: step_seconds < 60 ? "medium" : "short" });

export const spanWords = (found: Investigation, span: Span): string => timeFormatOf(found).formatRange(...timesOf(found, span));
