// Live alerts, filtered by task, term and text.

import { button, el, empty, field, fill, heading, hints, shortcuts } from "../dom.js";
import { feed } from "../feed.js";
import { here, link, remember, taskPicker } from "../address.js";
import { aggregateNote, legend } from "../post.js";
import { signalStrip } from "../signals.js";

function nothing(tasks, { term, text }) {
  if (tasks.every((task) => task.aggregate)) {
    return empty("Counts only", "There are no alerts in aggregate mode. ", el("a", { href: link("trends", { task: tasks[0].name }) }, "See the trends"), ".");
  }
  if (term || text) {
    return empty("No alert matches", "A term is a keyword's full name, such as “flu”; text may be any part of a post. ", el("a", { href: link("alerts") }, "Clear the filters"), ".");
  }
  return empty("No alerts yet", "They appear here as posts are judged. Meanwhile, ", el("a", { href: link("try") }, "try a text"), " to see what would raise one.");
}

export function alerts(tasks, signal) {
  const chosen = tasks.find((task) => task.name === here().task);
  const among = chosen ? [chosen] : tasks;
  const results = el("div.results", { tabindex: -1 });
  let search, timer;
  let paused = false;

  const input = (name, placeholder) =>
    el("input", { type: "search", value: here()[name], placeholder, maxlength: 200, autocomplete: "off", oninput, onkeydown });
  const term = input("term", "Any");
  const text = input("text", "Any words");
  const terms = el("datalist", { id: "terms" });
  term.setAttribute("list", "terms");
  term.addEventListener("focus", () => {
    const seen = new Set([...terms.children, ...results.querySelectorAll(".meta a")].map((node) => node.textContent));
    fill(terms, Array.from(seen).sort().map((each) => el("option", each)));
  });
  const pause = button("Pause", () => {
    paused = !paused;
    fill(pause, paused ? "Resume" : "Pause");
  });

  function oninput() {
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || apply(), 200);
  }

  /** Enter leaves the box, so that the list's keys work again. */
  function onkeydown(event) {
    if (event.key === "Enter" && !event.isComposing) results.focus({ preventScroll: true });
  }

  function apply() {
    const filter = { task: chosen?.name, term: term.value.trim(), text: text.value.trim() };
    remember(filter);
    search?.abort();
    search = new AbortController();
    const options = { nothing: nothing(among, filter), paused: () => paused };
    fill(results, feed(filter, options, AbortSignal.any([signal, search.signal])));
  }

  apply();
  shortcuts({ "/": () => text.focus() }, signal);
  const [wholly, partly] = aggregateNote(among);
  return [
    heading("Alerts", chosen?.description || "Posts judged to be reports, newest first, with the evidence for each.",
      taskPicker(tasks, chosen?.name ?? "", { all: true, keep: ["term", "text"] })),
    signalStrip(chosen?.name, signal),
    el("search.filters", field("Term", term), terms, field("Text", text), pause),
    wholly,
    el("div.keys", legend(), hints([["J", "K"], "move"], [["W"], "mark wrong"], [["N"], "newest"], [["/"], "search"])),
    results,
    partly,
  ];
}
