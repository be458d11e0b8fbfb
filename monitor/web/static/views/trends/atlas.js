// The map of a period's reports, a table of the same figures, and the posts of the chosen area or disaster.

import { here, link, remember } from "../../address.js";
import { get, poll } from "../../api.js";
import { button, el, empty, fill, hints, loading, painter } from "../../dom.js";
import { count, number, tally, taskName } from "../../format.js";
import { map, mapKey, shadeOf } from "../../map.js";
import { disasterCard, disasterText, showDisaster } from "./disasters.js";
import { changed, choice, exportButtons, go, periodPicker, postsBehind, rangeText, steady, table } from "./parts.js";

const COLUMNS = [["Area"], ["Reports", true], ["Expected", true], ["Ratio", true]];

const ratioOf = ({ ratio }) => (ratio === null ? "–" : `${number(ratio)}×`);

function areaText(area) {
  const expected = area.expected === null ? "too little history to compare" : `${number(area.expected)} expected`;
  return [
    `${area.name}: ${area.hidden ? "under 5 reports" : count(area.reports, "report")}`,
    expected,
    area.signals > 0 && count(area.signals, "signal"),
  ]
    .filter(Boolean)
    .join(", ");
}

function share({ reports, placed, ...range }) {
  if (!reports) return `No reports from ${rangeText(range)}.`;
  const known = placed === null ? "Fewer than 5" : `${Math.round((100 * placed) / reports)}%`;
  return `${known} of the ${count(reports, "report")} from ${rangeText(range)} have a place. The others are not on the map.`;
}

function termSelect(terms, task) {
  const { of, term } = here();
  const listed = term && !terms.some((each) => each.term === term) ? [{ task: of, term }, ...terms] : terms;
  const options = listed.map((each, index) => [
    `#${index}`,
    task || !each.task ? each.term : `${each.term} · ${taskName(each.task)}`,
  ]);
  const chosen = listed.findIndex((each) => each.term === term && each.task === (of ?? each.task));
  return choice("Term", [["#-1", "All terms"], ...options], `#${chosen}`, (value) => {
    const picked = listed[value.slice(1)];
    go({ of: picked?.task, term: picked?.term, event: null });
  });
}

export function atlas(tasks, task, signal) {
  const filter = { task: here().term ? (here().of ?? task) : task, term: here().term };
  const periods = periodPicker("week");
  const asked = { ...filter, ...periods.asked };
  const [terms, trail, canvas, figures, events] = [
    el("div.term-field"),
    el("h2.trail"),
    el("div"),
    el("div.scrolling"),
    el("div.disasters"),
  ];
  const [readout, placed, posts] = [el("p.readout"), el("p.footnote.placed"), postsBehind(tasks, signal)];
  const blank = el("div", loading());
  const body = el(
    "div.atlas",
    { hidden: true },
    el(
      "section.card.figure",
      el("header", trail, hints([["←", "→"], "move"], [["Enter"], "open"])),
      readout,
      canvas,
      mapKey(),
      placed,
    ),
    el("div.card.ledger", figures),
  );
  let country, drawn, data;

  const inOrder = steady(figures, (area) => area.place);
  const paintEvents = painter(events, ([disasters, chosen]) =>
    disasters.map((each) => disasterCard(each, each.id === chosen, () => choose({ key: each.id }))),
  );
  const paintTable = painter(figures, ([areas, chosen]) => {
    const row = (area) => ({
      chosen: area.place === chosen,
      cells: [
        el(
          area.place === area.country ? "span.area" : "span.area.inner",
          el(`i.shade.${shadeOf(area)}`),
          button(area.name, () => choose({ key: area.place, code: area.place }), {
            class: "plain",
            "data-key": `area ${area.place}`,
          }),
          area.signals > 0 && el("span.badge.hot", "Signal"),
        ),
        tally(area.reports),
        area.expected === null ? "–" : number(area.expected),
        ratioOf(area),
      ],
    });
    return areas.length
      ? table("Reports by area", COLUMNS, areas.map(row))
      : empty("No placed reports", "No report of this period and term has a place here.");
  });

  function choose({ key, code }) {
    if (code && !country) return go({ place: code, event: null });
    remember(code ? { place: code, event: null } : { event: key });
    draw();
    posts.reveal();
  }

  /** A country is followed by its regions, and on the world's map by those with a signal. */
  function listed(areas) {
    const inside = (one) =>
      areas.filter((each) => each.country === one.place && each !== one && (country || each.signals > 0));
    return areas.filter((each) => each.place === (country ?? each.country)).flatMap((one) => [one, ...inside(one)]);
  }

  function draw() {
    const { place, event } = here();
    const areas = listed(data.areas);
    fill(blank);
    body.hidden = false;
    const disasters = data.disasters.filter((each) => !country || each.place?.startsWith(country));
    drawn.show(
      [
        ...areas.map((area) => ({
          key: area.place,
          code: area.place,
          shade: shadeOf(area),
          signalled: area.signals > 0,
          label: areaText(area),
        })),
        ...disasters
          .filter((each) => each.lat != null)
          .map((each) => ({ key: each.id, lat: each.lat, lon: each.lon, label: disasterText(each) })),
      ],
      event ?? place,
    );
    paintTable([inOrder(areas), !event && place]);
    paintEvents([disasters, event]);
    fill(placed, share(data), " A ratio is drawn towards 1 where counts are small.");
    const [disaster, area] = [disasters.find((each) => each.id === event), areas.find((each) => each.place === place)];
    if (disaster) return showDisaster(posts, disaster);
    // An open period moves on with the stream, but its posts must hold still.
    const since = { start: Math.floor(data.start / 3600) * 3600, end: periods.asked.end && data.end };
    const beside = el(
      "a",
      { href: link("trends", { task, of: here().of, term: filter.term, place }) },
      "See its trend",
    );
    posts.show(area && `Posts from ${area.name}`, area && { ...filter, place, ...since }, {
      beside: filter.term && beside,
    });
  }

  async function start() {
    const [outlines, listing] = await Promise.all([get("outlines", { place: here().place }), get("trends", { task })]);
    if (signal.aborted) return;
    country = outlines.place?.slice(0, 2);
    remember({ place: outlines.place });
    const rest = country ? "Choose a region to see its posts." : "Choose a country to see its regions and posts.";
    drawn = map(outlines.map, `Map: ${outlines.name}`, { choose, hover: (text) => fill(readout, text ?? rest) });
    fill(
      trail,
      country && [
        el("a", { href: changed({ place: null, event: null }), "data-key": "world" }, "World"),
        el("span.muted", { "aria-hidden": "true" }, "›"),
      ],
      outlines.name,
    );
    painter(terms, (each) => termSelect(each, task))(listing.terms);
    fill(readout, rest);
    fill(canvas, drawn.node);
  }

  async function refresh() {
    if (!drawn) await start();
    data = await get("map", asked);
    if (!signal.aborted) draw();
  }

  return [
    el(
      "div.filters-row",
      terms,
      periods.nodes,
      exportButtons(
        "map",
        () => asked,
        () => `${filter.term ?? "reports"} by area`,
      ),
    ),
    poll(refresh, 3000, signal),
    blank,
    body,
    events,
    posts.node,
  ];
}
