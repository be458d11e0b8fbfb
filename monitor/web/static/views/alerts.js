// All stored alerts, folded into stories and narrowed by the filters in the address.

import { here, link, remember, taskPicker } from "../address.js";
import { download } from "../api.js";
import { ask, button, el, empty, field, fill, heading, select, shortcuts, toast } from "../dom.js";
import { feed } from "../feed.js";
import { FILTERS, filterForm } from "../filters.js";
import { aggregateNote, legend, noAlerts } from "../post.js";

const FORMATS = { xlsx: "Excel", csv: "CSV", jsonl: "JSON Lines" };

function filterHere() {
  const given = here();
  return Object.fromEntries(
    ["task", "stories", ...FILTERS].filter((name) => given[name]).map((name) => [name, given[name]]),
  );
}

async function exportView() {
  const answer = await ask(
    "Export these alerts",
    "Save",
    field("Format", select(FORMATS, "xlsx", { name: "format" })),
    el("p.footnote", "The file has a row for every alert that the filters match, copies too."),
  );
  if (!answer) return;
  const { order, ...filter } = filterHere();
  toast("Preparing the file…");
  await download("export", { ...filter, ...answer }, `alerts.${answer.format}`).then(
    () => toast("The file is ready."),
    (error) => toast(`Not exported. ${error.message}`),
  );
}

export function alerts(tasks, signal) {
  const chosen = tasks.find((task) => task.name === here().task);
  const among = chosen ? [chosen] : tasks;
  const results = el("div.results", { tabindex: -1 });
  const clear = el("a", { href: link("alerts") }, "Clear the filters");
  let search, shown;
  let paused = false;

  const pause = button("Pause", () => {
    paused = !paused;
    fill(pause, paused ? "Resume" : "Pause");
  });

  function change(values = {}) {
    remember(values);
    const filter = filterHere();
    if (JSON.stringify(filter) === shown) return;
    shown = JSON.stringify(filter);
    search?.abort();
    search = new AbortController();
    const { task, order, ...narrowing } = filter;
    clear.hidden = !Object.keys(narrowing).length && !(task && !chosen);
    const nothing = clear.hidden
      ? noAlerts(among)
      : empty("No alert matches", "Try fewer filters, or another spelling.");
    fill(results, feed(filter, { nothing, paused: () => paused }, AbortSignal.any([signal, search.signal])));
  }

  // Enter leaves the box, so that the list's keys work again.
  const form = filterForm(among, { change, done: () => results.focus({ preventScroll: true }) }, signal);
  change();
  shortcuts({ "/": () => form.querySelector("input").focus() }, signal);
  const [wholly, partly] = aggregateNote(among);
  return [
    heading(
      here().stories ? "The copies of one story" : "Alerts",
      chosen?.description || "Posts judged to be reports. Copies of one post are one row.",
      el("div.actions", pause, button("Export", exportView)),
    ),
    taskPicker(tasks, chosen?.name ?? "", { all: true, keep: FILTERS }),
    form,
    wholly,
    el("div.keys", legend(), clear),
    results,
    partly,
  ];
}
