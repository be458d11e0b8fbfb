// Trends by term, with the posts behind the chosen point.

import { get, poll } from "../api.js";
import { chart, period, reading } from "../chart.js";
import { el, empty, fill, heading, hints, loading, painter, shortcuts } from "../dom.js";
import { feed } from "../feed.js";
import { count, number } from "../format.js";
import { here, link, remember, taskPicker } from "../place.js";
import { aggregateNote, legend } from "../post.js";
import { signalStrip } from "../signals.js";

const SPANS = { weeks: "8 weeks", days: "3 weeks", hours: "Hours", minutes: "Minutes" };
const KEY = { bar: "Reports", over: "Above the limit", expected: "Expected", band: "Usual range", outage: "No data" };

/** The point that the address names, or else that of the last signal, or else the last with reports. */
function chosenPoint({ points, signals }) {
  const holding = (time) => points.find(({ start, end }) => start <= time && time < end);
  return holding(Number(here().at)) ?? holding(Date.parse(signals.at(-1)?.at) / 1000) ?? points.findLast((point) => point.count) ?? points.at(-1);
}

/** Time before the first post is left out, as far as that leaves half of the span. */
function trimmed(trend) {
  const unseen = trend.points.findIndex((point) => point.count !== null);
  const points = trend.points.slice(Math.max(0, Math.min(unseen, Math.floor(trend.points.length / 2))));
  const missing = trend.missing.map(({ start, end }) => ({ start: Math.max(start, points[0].start), end }));
  return { ...trend, points, missing: missing.filter(({ start, end }) => start < end) };
}

function noPosts(task, point) {
  if (point.count === null) return empty("No data", "The stream was not seen in this period, so it counts as missing, not as zero.");
  if (!point.count) return empty("No reports", "No post of this period was judged a report of this term.");
  if (task?.aggregate) return empty("Counts only", "This task is in aggregate mode, so it keeps no posts.");
  const kept = task ? `after ${count(task.retention_days, "day")}` : "as they grow old";
  return empty("These posts are not stored", `Posts are dropped ${kept} and when their authors delete them, and in aggregate mode they are never kept. The counts stay.`);
}

function termLink(each, task, chosen) {
  const href = link("trends", { task, of: each.task, term: each.term });
  return el("li", el("a", { href, "aria-current": chosen && "true", "data-key": `term ${each.task} ${each.term}` },
    el("bdi", each.term),
    each.signals > 0 && el("span.dot", { role: "img", "aria-label": count(each.signals, "signal"), title: count(each.signals, "signal") }),
    !task && el("span.muted", each.task),
    el("span.tally", number(each.reports)),
  ));
}

export function trends(tasks, signal) {
  const task = tasks.find((each) => each.name === here().task)?.name;
  const span = Object.hasOwn(SPANS, here().span) ? here().span : "days";
  const [list, title, plot, posts, blank] = [el("ul.terms"), el("div"), el("div.plot"), el("section.behind"), el("div", loading())];
  const readout = el("p.readout");
  const body = el("div.trends", { hidden: true },
    el("aside.card", el("h2", "Terms", el("span", "reports in 3 weeks")), list),
    el("div",
      el("section.card.figure", title, readout, plot,
        el("div.keys", el("p.chart-key", Object.entries(KEY).map(([kind, name]) => el("span", el(`i.${kind}`), name))), hints([["←", "→"], "move"])),
        span === "minutes" && el("p.footnote", "A burst is judged on a sliding window, so its reports may lie in two bars.")),
      posts,
    ),
  );
  let data, following, followed;

  const paintTerms = painter(list, ([terms, of, term]) => terms.map((each) => termLink(each, task, each.task === of && each.term === term)));
  const paintTitle = painter(title, ({ of, term, at, zoomTo, history }) => {
    const to = (name, end) => link("trends", { task, of, term, span: name, end, at: name === span ? null : at });
    const tab = ([name, text]) =>
      el("a", { href: to(name, ["hours", "minutes"].includes(name) && zoomTo), "aria-current": name === span && "true", "data-key": `span ${name}` }, text);
    return [
      el("header", el("h2", el("bdi", term), el("span.chip", of)), here().end && el("a", { href: to(span) }, "Go to the latest"), el("div.picker", Object.entries(SPANS).map(tab))),
      history && el("p.note", el("strong", "Too little history. "), `A rise can be told after ${history[1]} days of counts, and there ${history[0] === 1 ? "is" : "are"} ${history[0]} so far. Bursts need only minutes.`),
    ];
  });
  const paintChart = painter(plot, ([trend, width]) => {
    const chosen = chosenPoint(trend);
    return chart(trend, width, chosen, { choose, hover: (point) => fill(readout, reading(point ?? chosen)) });
  });

  function choose(point) {
    const focused = plot.contains(document.activeElement);
    remember({ at: point.start });
    draw();
    if (focused) plot.querySelector("[aria-checked=true]").focus({ preventScroll: true });
  }

  function showPosts({ task: of, term }, point) {
    const filter = { task: of, term, start: point.start, end: point.end };
    const key = JSON.stringify([filter, point.count && true]);
    if (key === followed) return;
    followed = key;
    following?.abort();
    following = new AbortController();
    const owner = tasks.filter((each) => each.name === of);
    fill(posts, el("div.keys", el("h2", `Posts behind ${period(point)}`), legend()),
      feed(filter, { nothing: noPosts(owner[0], point) }, AbortSignal.any([signal, following.signal])), aggregateNote(owner)[1]);
  }

  function draw() {
    if (!data || signal.aborted) return;
    const { terms, trend } = data;
    body.hidden = !trend?.points.length;
    fill(blank, body.hidden && empty("No reports yet", "Terms appear here once posts about them are judged to be reports. To see an outbreak now, run ", el("code", "monitor demo"), "."));
    if (body.hidden) return;
    // Another term may come first later, and the chart must not change under its reader.
    if (!here().term) remember({ of: trend.task, term: trend.term });
    const point = chosenPoint(trend);
    const latest = !here().at || (point === trend.points.at(-1) && !here().end);
    const history = trend.status === "too_little_history" && [trend.history_days, trend.needed_days];
    const first = !list.firstChild;
    paintTerms([terms, trend.task, trend.term]);
    const own = first && list.querySelector("[aria-current]");
    if (own) list.scrollTo(own.offsetLeft - list.clientWidth / 3, own.offsetTop - list.clientHeight / 2);
    paintTitle({ of: trend.task, term: trend.term, at: here().at, zoomTo: !latest && point.end, history });
    paintChart([trend, plot.clientWidth, point.start]);
    if (!plot.matches(":hover") || plot.querySelector(":focus-visible")) fill(readout, reading(point));
    showPosts(trend, point);
  }

  async function refresh() {
    const { of, term, end } = here();
    data = await get("trends", { task, of, term, span, end });
    data.trend &&= trimmed(data.trend);
    draw();
  }

  const step = (by) => () => {
    const points = data?.trend?.points;
    const next = points?.length && points[points.indexOf(chosenPoint(data.trend)) + by];
    if (next) choose(next);
  };
  shortcuts({ arrowleft: step(-1), arrowright: step(1) }, signal);
  addEventListener("resize", draw, { signal });
  return [
    heading("Trends", "Judged reports by term, each author once, against the range that earlier days set.", taskPicker(tasks, task ?? "", { all: true })),
    aggregateNote(tasks.filter((each) => !task || each.name === task))[0],
    signalStrip(task, signal),
    poll(refresh, 2000, signal),
    blank,
    body,
  ];
}
