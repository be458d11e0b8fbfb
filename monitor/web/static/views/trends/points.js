// Which point of a trend is looked at. The address names a moment in `at`, or a longer period in `at` and `until`.

import { DAY } from "../../format.js";

const seconds = (signal) => Date.parse(signal.at) / 1000;

/** Within a period it is that of a burst, or else the busiest. With no choice it is the last signal's, or else the last with reports. */
export function chosenPoint({ points, signals }, { at, until }) {
  const holding = (time) => points.find(({ start, end }) => start <= time && time < end);
  const inside = points.filter(({ start, end }) => end > Number(at) && start < Number(until));
  const burst = signals.find(
    (each) => each.kind === "burst" && seconds(each) >= Number(at) && seconds(each) < Number(until),
  );
  const busiest = inside.reduce((best, point) => (point.count >= best.count ? point : best), inside[0]);
  return (
    (burst && holding(seconds(burst))) ??
    busiest ??
    holding(Number(at)) ??
    (signals.length ? holding(seconds(signals.at(-1))) : null) ??
    points.findLast((point) => point.count || point.hidden) ??
    points.at(-1)
  );
}

/** The changes to the address that show a point on another span. A chart whose point is recent goes on following the stream. */
export function zoom(span, { start, end }) {
  const [after, recent] = {
    minutes: [1800, 1800],
    hours: [0, 3600],
    days: [3 * DAY, 14 * DAY],
    weeks: [7 * DAY, 42 * DAY],
  }[span];
  return {
    span,
    at: start,
    until: end,
    end: Date.now() / 1000 - start > recent && Date.now() / 1000 > end + after && end + after,
  };
}

/** Time before the first post is left out, as far as that leaves half of the span. */
export function trimmed(trend) {
  const unseen = trend.points.findIndex((point) => point.count !== null || point.hidden);
  const points = trend.points.slice(Math.max(0, Math.min(unseen, Math.floor(trend.points.length / 2))));
  const missing = trend.missing.map(({ start, end }) => ({ start: Math.max(start, points[0].start), end }));
  return { ...trend, points, missing: missing.filter(({ start, end }) => start < end) };
}
