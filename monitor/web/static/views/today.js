// The first screen: what has risen, and the reports that nobody has dealt with, the serious ones first.

import { here, link, taskPicker } from "../address.js";
import { get, poll } from "../api.js";
import { el, empty, fill, heading, painter } from "../dom.js";
import { feed } from "../feed.js";
import { number } from "../format.js";
import { aggregateNote, legend, noAlerts } from "../post.js";
import { signalStrip } from "../signals.js";

const TILES = [
  { name: "Serious and unread", advice: "Read these first", status: "new", serious: 1, kind: "serious" },
  { name: "Escalated", advice: "Waiting for follow-up", status: "escalated", kind: "escalated" },
  { name: "All unread", advice: "Not yet seen by anyone", status: "new", kind: "new" },
];

function tiles(counts, task) {
  return TILES.map(({ name, advice, kind, status, serious }) => {
    const total = counts
      .filter((each) => each.status === status && (each.serious || !serious))
      .reduce((sum, each) => sum + each.alerts, 0);
    return el(
      "li",
      el(
        `a.card.tile.${total ? kind : "none"}`,
        { href: link("alerts", { task, status, serious }), "data-key": kind },
        el("strong", number(total)),
        el("span", name),
        el("span.muted", total ? advice : "None"),
      ),
    );
  });
}

export function today(tasks, signal) {
  const chosen = tasks.find((each) => each.name === here().task);
  const [task, among] = [chosen?.name, chosen ? [chosen] : tasks];
  const [figures, nothing] = [el("ul.tiles", { "aria-label": "Alerts by status" }), el("div")];
  const paintTiles = painter(figures, (counts) => tiles(counts, task));
  const paintNothing = painter(nothing, (any) =>
    any
      ? empty(
          "Nothing is waiting",
          "Every alert has been seen or dismissed. ",
          el("a", { href: link("alerts", { task }) }, "See all alerts"),
          ".",
        )
      : noAlerts(among),
  );

  async function refresh() {
    const counts = (await get("counts")).filter((each) => !task || each.task === task);
    paintTiles(counts);
    paintNothing(counts.length > 0);
  }

  fill(
    figures,
    tiles([], task).map(() => el("li.card.tile")),
  );
  // The next poll says what is wrong.
  addEventListener("triaged", () => refresh().catch(() => {}), { signal });
  return [
    heading(
      "What needs you now",
      "What has risen, and the reports that are still open.",
      taskPicker(tasks, task ?? "", { all: true }),
    ),
    aggregateNote(among)[0],
    poll(refresh, 2000, signal),
    figures,
    signalStrip(task, signal),
    el("div.keys.section", el("h2", "Open reports, serious ones first"), legend()),
    feed({ task, status: "open" }, { nothing }, signal),
  ];
}
