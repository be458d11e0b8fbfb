// An epidemic curve in SVG: a bar for each period, over the expected band, with outages and signals.

import { svg } from "./dom.js";
import { capital, clock, count, DAY, date, day, number } from "./format.js";

const HEIGHT = 280;
const [TOP, RIGHT, BOTTOM, LEFT] = [26, 6, 26, 36];

export function period({ start, end }) {
  const hours = end - start < DAY ? `, ${clock(start * 1000)}–${clock(end * 1000)} UTC` : "";
  return date(start * 1000) + hours;
}

/** A point in words. */
export function reading(point) {
  if (point.hidden) return `${period(point)}: under 5 reports, which are hidden so as to point at nobody`;
  if (point.count === null) return `${period(point)}: no data`;
  return [
    `${period(point)}: ${count(point.count, "report")}`,
    point.expected !== null && `${number(point.expected)} expected`,
    point.limit !== null && `limit\u00a0${number(point.limit)}`,
    point.missing >= 0.01 && `${Math.round(100 * point.missing)}% of the time unseen`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** Round, whole steps from 0 up to at least `most`. */
function levels(most) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(most / 5)));
  const step = [1, 2, 5, 10].find((each) => each * power >= most / 5) * power;
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, index) => index * step);
}

function timeAxis({ points, minutes }, x, width) {
  const room = width / points.length;
  const every =
    (minutes === 1440
      ? [1, 2, 3, 7, 14, 28]
      : [3, 5, 6, 12, 15, 24, 30].filter((each) => 1440 % (each * minutes) === 0)
    ).find((each) => each * room >= 58) ?? points.length;
  return points
    .filter(({ start }) => (start / 60 / minutes) % every === 0)
    .map(({ start, end }) => {
      const at = minutes === 1440 ? x((start + end) / 2) : x(start);
      const text = start % DAY ? clock(start * 1000) : day(start * 1000);
      return at < width + LEFT - 14 && svg("text", { x: at, y: HEIGHT - 7, "text-anchor": "middle" }, text);
    });
}

/** `chosen` is a point. `choose(point)` is called on a click, and `hover(point or null)` as the pointer moves. */
export function chart(trend, width, chosen, { choose, hover }) {
  const { points } = trend;
  const [first, last] = [points[0].start, points.at(-1).end];
  const grid = levels(Math.max(4, ...points.flatMap((point) => [point.count, point.limit, point.expected])));
  const x = (time) => LEFT + ((time - first) / (last - first)) * (width - LEFT - RIGHT);
  const y = (value) => HEIGHT - BOTTOM - (value / grid.at(-1)) * (HEIGHT - TOP - BOTTOM);
  const box = ({ start, end }, value, inset = 0) => ({
    x: x(start) + inset,
    width: Math.max(x(end) - x(start) - 2 * inset, 1),
    y: y(value),
    height: y(0) - y(value),
  });
  const steps = (name) =>
    points
      .map((point, index) => {
        const joined = points[index - 1]?.[name] != null;
        return point[name] === null ? "" : `${joined ? "L" : "M"}${x(point.start)},${y(point[name])}H${x(point.end)}`;
      })
      .join("");
  const gap = (x(points[0].end) - LEFT) * 0.16;

  const column = (point) => {
    const own = point === chosen;
    return svg("rect.column", {
      ...box(point, grid.at(-1)),
      rx: 3,
      role: "radio",
      "aria-label": reading(point),
      "aria-checked": String(own),
      tabindex: own ? 0 : -1,
      "data-key": own && "point",
      onclick: () => choose(point),
      onpointerenter: () => hover(point),
    });
  };
  const flag = (signal) => {
    const time = Date.parse(signal.at) / 1000;
    const point = points.find(({ end }) => time < end) ?? points.at(-1);
    const at = x((point.start + point.end) / 2);
    const beneath = points.filter(({ start, end }) => x(end) - gap > at - 16 && x(start) + gap < at + 16);
    const above = y(Math.max(0, ...beneath.map((each) => each.count))) - 5;
    const anchor = at > width - 22 ? "end" : "middle";
    return svg(
      "g.flag",
      svg("path", { d: `M${at},${above}l-5,-8h10z` }),
      svg("text", { x: anchor === "end" ? width : at, y: above - 12, "text-anchor": anchor }, capital(signal.kind)),
    );
  };

  return svg(
    "svg.chart",
    {
      viewBox: `0 0 ${width} ${HEIGHT}`,
      height: HEIGHT,
      role: "radiogroup",
      "aria-label": `Reports of ${trend.term}`,
      onpointerleave: () => hover(null),
    },
    svg(
      "pattern",
      { id: "hatch", width: 6, height: 6, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
      svg("path", { d: "M0,0V6" }),
    ),
    svg(
      "g.drawing",
      { "aria-hidden": "true" },
      points.map((point) => point.limit !== null && svg("rect.band", box(point, point.limit))),
      grid.map((level) => [
        svg("path.grid", { d: `M${LEFT},${y(level)}H${width - RIGHT}` }),
        svg(
          "text",
          { x: LEFT - 8, y: y(level) + 4, "text-anchor": "end" },
          level >= 1000 ? `${level / 1000}k` : String(level),
        ),
      ]),
      trend.missing.map(
        (outage) =>
          x(outage.end) - x(outage.start) >= 1 &&
          svg("rect.outage", { ...box(outage, grid.at(-1)), fill: "url(#hatch)" }),
      ),
      svg("path.limit", { d: steps("limit") }),
      points.map(
        (point) =>
          point.count > 0 &&
          svg(`rect.bar${point.count > (point.limit ?? Infinity) ? ".over" : ""}`, {
            ...box(point, point.count, gap),
            rx: 1.5,
          }),
      ),
      points.map((point) => point.hidden && svg("rect.few", { ...box(point, 4, gap), rx: 1.5 })),
      svg("path.expected", { d: steps("expected") }),
      trend.signals.map(flag),
      timeAxis(trend, x, width - LEFT - RIGHT),
    ),
    points.map(column),
  );
}
