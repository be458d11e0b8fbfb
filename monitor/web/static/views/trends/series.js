// One term's reports over time, in one place or everywhere, with the posts behind the chosen point.

import { here, link, remember } from "../../address.js";
import { get, poll } from "../../api.js";
import { chart, period, reading } from "../../chart.js";
import { el, empty, fill, hints, loading, painter, shortcuts } from "../../dom.js";
import { count, DAY, moment, number, taskName } from "../../format.js";
import { changed, choice, exportButtons, go, inUse, notStored, postsBehind, steady } from "./parts.js";
import { chosenPoint, trimmed, zoom } from "./points.js";

const SPANS = { weeks: "8 weeks", days: "3 weeks", hours: "Hours", minutes: "Minutes" };
const KEY = { bar: "Reports", over: "Above the limit", expected: "Expected", band: "Usual range", outage: "No data" };

function noPosts(task, point) {
  if (point.hidden) return notStored(task);
  if (point.count === null)
    return empty("No data", "The stream was not seen in this period, so it counts as missing, not as zero.");
  return point.count
    ? notStored(task)
    : empty("No reports", "No post of this period was judged a report of this term.");
}

function termList(terms, task, chosen) {
  const item = (each) =>
    el(
      "li",
      el(
        "a",
        {
          href: link("trends", { task, of: each.task, term: each.term, place: here().place }),
          "aria-current": each.task === chosen.task && each.term === chosen.term && "true",
          "data-key": `term ${each.task} ${each.term}`,
        },
        el("span.term", el("bdi", each.term), !task && el("span.muted", taskName(each.task))),
        each.signals > 0 &&
          el("span.dot", {
            role: "img",
            "aria-label": count(each.signals, "signal"),
            title: count(each.signals, "signal"),
          }),
        el("span.tally", number(each.reports)),
      ),
    );
  const group = (name, members) =>
    members.length > 0 && [
      el("h2", name, el("span", "reports in 3 weeks")),
      el("ul", { "aria-label": name }, members.map(item)),
    ];
  return [
    group(
      "Terms",
      terms.filter((each) => !each.syndrome),
    ),
    group(
      "Syndromes",
      terms.filter((each) => each.syndrome),
    ),
  ];
}

/** Each country that has reports, followed by its regions. */
function placeOptions(areas, { place, place_name }) {
  const countries = areas
    .filter((each) => each.place === each.country)
    .sort((one, other) => one.name.localeCompare(other.name));
  const options = countries.flatMap((country) => [
    [country.place, country.name],
    ...areas
      .filter((each) => each.country === country.place && each !== country)
      .map((each) => [each.place, `\u2003${each.name}`])
      .sort((one, other) => one[1].localeCompare(other[1])),
  ]);
  const unlisted = place && !options.some(([code]) => code === place);
  return [["", "Everywhere"], ...(unlisted ? [[place, place_name]] : []), ...options];
}

function notes({ status, history_days, needed_days, down_since }) {
  return [
    down_since &&
      el(
        "p.problem",
        el("strong", "No posts are arriving. "),
        `The last came on ${moment(down_since * 1000)}. The time since then counts as missing, not as zero.`,
      ),
    status === "too_little_history" &&
      el(
        "p.note",
        el("strong", "Too little history. "),
        `A rise can be told after ${needed_days} days of counts, and there ${history_days === 1 ? "is" : "are"} ${history_days} so far. Bursts need only minutes.`,
      ),
  ];
}

export function series(tasks, task, signal) {
  const span = Object.hasOwn(SPANS, here().span) ? here().span : "days";
  const [list, title, where, spans, warnings, plot] = [
    el("div.terms"),
    el("h2"),
    el("div.place-field"),
    el("div.spans"),
    el("div"),
    el("div.plot"),
  ];
  const [readout, blank, posts] = [el("p.readout"), el("div", loading()), postsBehind(tasks, signal)];
  const asked = ({ of, term, place, end } = here()) => ({ task, of, term, place, span, end });
  const onMap = el("a", "Show on the map");
  const exports = exportButtons("trends", asked, () => `${data.trend.term} ${data.trend.place || "everywhere"}`);
  const body = el(
    "div.trends",
    { hidden: true },
    el("aside.card", { "aria-label": "Terms" }, list),
    el(
      "div",
      el(
        "section.card.figure",
        el("header", title, where, spans),
        warnings,
        readout,
        plot,
        el(
          "div.keys",
          el(
            "p.chart-key",
            Object.entries(KEY).map(([kind, name]) => el("span", el(`i.${kind}`), name)),
          ),
          hints([["←", "→"], "move"]),
        ),
        span === "minutes" &&
          el("p.footnote", "A burst is judged on a sliding window, so its reports may lie in two bars."),
        el("div.actions", onMap, exports),
      ),
      posts.node,
    ),
  );
  let data, areas;

  const inOrder = steady(list, (each) => `${each.task} ${each.term}`);
  const paintTerms = painter(list, ([terms, chosen]) => termList(terms, task, chosen));
  const paintWhere = painter(where, ([options, place]) =>
    choice("Place", options, place, (code) => go({ place: code })),
  );
  const paintSpans = painter(spans, ([links, latest]) => [
    latest && el("a", { href: latest }, "Go to the latest"),
    el(
      "div.picker",
      links.map(([name, href]) =>
        el("a", { href, "aria-current": name === span && "true", "data-key": `span ${name}` }, SPANS[name]),
      ),
    ),
  ]);
  const paintWarnings = painter(warnings, notes);
  const paintChart = painter(plot, ([trend, width]) => {
    const chosen = chosenPoint(trend, here());
    return chart(trend, width, chosen, { choose, hover: (point) => fill(readout, reading(point ?? chosen)) });
  });

  function choose(point) {
    const focused = plot.contains(document.activeElement);
    remember({ at: point.start, until: null });
    draw();
    if (focused) plot.querySelector("[aria-checked=true]").focus({ preventScroll: true });
  }

  /** Keeps the chart and its posts from changing under their reader. */
  function hold(trend, point) {
    if (!here().term) remember({ of: trend.task, term: trend.term });
    if (here().until || scrollY > 0 || inUse(posts.node)) remember({ at: point.start, until: null });
    if (here().at && !here().end && point === trend.points[0]) remember({ end: trend.points.at(-1).end });
  }

  function draw() {
    if (!data || signal.aborted) return;
    const { terms, trend } = data;
    body.hidden = !trend?.points.length;
    fill(
      blank,
      body.hidden &&
        empty(
          "No reports yet",
          "Terms appear here once posts about them are judged to be reports. To see an outbreak now, run ",
          el("code", "monitor demo"),
          ".",
        ),
    );
    if (body.hidden) return;
    const { task: of, term, status, history_days, needed_days, down_since } = trend;
    const [point, first, place] = [chosenPoint(trend, here()), !list.firstChild, trend.place || ""];
    hold(trend, point);
    paintTerms([inOrder(terms), { task: of, term }]);
    const own = first && list.querySelector("[aria-current]");
    if (own) list.scrollTo(own.offsetLeft - list.clientWidth / 3, own.offsetTop - list.clientHeight / 2);
    if (first) fill(title, el("bdi", term), el("span.chip", taskName(of)));
    paintWhere([placeOptions(areas ?? [], trend), place]);
    paintSpans([
      Object.keys(SPANS).map((name) => [name, changed(zoom(name, point))]),
      here().end && changed({ end: null, at: null, until: null }),
    ]);
    onMap.href = link("trends", { task, show: "map", of, term, place, end: here().end });
    paintWarnings({ status, history_days, needed_days, down_since });
    paintChart([trend, plot.clientWidth, point.start]);
    if (!plot.matches(":hover") || plot.querySelector(":focus-visible")) fill(readout, reading(point));
    posts.show(
      `Posts behind ${period(point)}`,
      { task: of, term, place, start: point.start, end: point.end },
      {
        nothing: noPosts(
          tasks.find((each) => each.name === of),
          point,
        ),
        state: point.count && true,
      },
    );
  }

  async function refresh() {
    // A day is longer than the chart of minutes, so its hours say where to look.
    if (span === "minutes" && here().until - here().at > 3600) {
      const { trend } = await get("trends", { ...asked(), span: "hours", end: here().until });
      if (trend?.points.length && !signal.aborted) remember(zoom(span, chosenPoint(trend, here())));
    }
    data = await get("trends", asked());
    data.trend &&= trimmed(data.trend);
    draw();
    if (areas || !data.trend?.points.length) return;
    const { task: of, term, points } = data.trend;
    ({ areas } = await get("map", { task: of, term, start: points.at(-1).end - 28 * DAY, end: points.at(-1).end }));
    draw();
  }

  const step = (by) => () => {
    const points = data?.trend?.points;
    const next = points?.length && points[points.indexOf(chosenPoint(data.trend, here())) + by];
    if (next) choose(next);
  };
  shortcuts({ arrowleft: step(-1), arrowright: step(1) }, signal);
  addEventListener("resize", draw, { signal });
  return [poll(refresh, 2000, signal), blank, body];
}
