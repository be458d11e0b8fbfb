// What the tabs of Trends have in common.

import { here, link } from "../../address.js";
import { download } from "../../api.js";
import { button, el, empty, field, fill, select, toast } from "../../dom.js";
import { feed } from "../../feed.js";
import { count, DAY, day, isoDate, moment } from "../../format.js";
import { aggregateNote, legend } from "../../post.js";

const PERIODS = { hour: ["Hour", 3600], day: ["Day", DAY], week: ["Week", 7 * DAY], month: ["4 weeks", 28 * DAY] };

/** The address as it is, with these changes. */
export function changed(changes) {
  const { view, ...parameters } = { ...here(), ...changes };
  return link(view, parameters);
}

export const go = (changes) => location.assign(changed(changes));

/** `options` are pairs of a value and its text. */
export const choice = (name, options, chosen, choose) =>
  field(
    name,
    select(Object.fromEntries(options), chosen, { "data-key": name, onchange: (event) => choose(event.target.value) }),
  );

/** The period that the address names. With no `end`, it ends with the newest post. */
export function periodPicker(usual) {
  const chosen = Object.hasOwn(PERIODS, here().period) ? here().period : usual;
  const end = Number(here().end) > 0 && Number(here().end) < 2 ** 37 ? Number(here().end) : null;
  const tab = ([name, [text]]) =>
    el(
      "a",
      { href: changed({ period: name }), "aria-current": name === chosen && "true", "data-key": `period ${name}` },
      text,
    );
  const value = end ? isoDate(end - 1) : "";
  const apply = ({ target }) =>
    target.validity.valid && target.value !== value && go({ end: target.value && target.valueAsNumber / 1000 + DAY });
  // A date that is half typed is a date too, so typing counts only at Enter or when the field is left.
  let typing = false;
  const onkeydown = (event) => {
    typing = true;
    if (event.key === "Enter") apply(event);
  };
  const listeners = {
    onkeydown,
    onchange: (event) => typing || apply(event),
    onblur: (event) => event.relatedTarget && apply(event),
  };
  return {
    nodes: [
      el("div.field", el("span", "Period"), el("div.picker", Object.entries(PERIODS).map(tab))),
      field(
        "Last day",
        el("input", { type: "date", min: "2000-01-01", max: "2999-12-31", value, ...listeners, "data-key": "end" }),
      ),
    ],
    asked: { seconds: PERIODS[chosen][1], end },
  };
}

/** Buttons that save the figures of a route as a table. `asked()` gives its parameters, and `name()` the file's. */
export function exportButtons(route, asked, name) {
  const save = (form) => () =>
    download(`${route}/export`, { ...asked(), form }, `${name()}.${form}`).catch((error) =>
      toast(`Not exported. ${error.message}`),
    );
  return el(
    "div.exports",
    { role: "group", "aria-label": "Export" },
    "Export",
    button("CSV", save("csv")),
    button("Excel", save("xlsx")),
  );
}

export const rangeText = ({ start, end }) =>
  end - start > DAY
    ? `${day(start * 1000)} to ${day(end * 1000 - 1)}`
    : `${moment(start * 1000)} to ${moment(end * 1000)}`;

/** Someone points at the node, or has the focus in it. */
export const inUse = (node) => node.matches(":hover, :focus-within");

/** A function that returns rows in the order they last had while the node is in use, so that none moves from under a pointer. */
export function steady(node, keyOf) {
  let order = new Map();
  return (rows) => {
    const rank = (row) => order.get(keyOf(row)) ?? order.size;
    const sorted = inUse(node) ? rows.toSorted((one, other) => rank(one) - rank(other)) : rows;
    order = new Map(sorted.map((row, index) => [keyOf(row), index]));
    return sorted;
  };
}

/** Columns are pairs of a heading and whether it holds numbers. A row's first cell heads it. */
export function table(caption, columns, rows) {
  const cell = (content, index) =>
    el(index ? "td" : "th", { scope: !index && "row", class: columns[index][1] && "number" }, content);
  return el(
    "table.figures",
    el("caption", caption),
    el(
      "thead",
      el(
        "tr",
        columns.map(([name, numeric]) => el("th", { scope: "col", class: numeric && "number" }, name)),
      ),
    ),
    el(
      "tbody",
      rows.map(({ cells, chosen }) => el("tr", { class: chosen && "chosen" }, cells.map(cell))),
    ),
  );
}

export function notStored(task) {
  if (task?.aggregate) return empty("Counts only", "This task is in aggregate mode, so it keeps no posts.");
  const kept = task ? `after ${count(task.retention_days, "day")}` : "as they grow old";
  return empty(
    "These posts are not stored",
    `Posts are dropped ${kept} and when their authors delete them, and in aggregate mode they are never kept. The counts stay.`,
  );
}

/** The posts behind a figure. `show` leaves the list alone unless its filter or `state` has changed. */
export function postsBehind(tasks, signal) {
  const node = el("section.behind", { "aria-label": "Posts" });
  let [shown, following] = [];
  function show(title, filter, { nothing, state, beside } = {}) {
    const key = JSON.stringify([filter, state]);
    if (key === shown) return;
    shown = key;
    following?.abort();
    following = new AbortController();
    if (!filter) return void fill(node);
    const owner = tasks.filter((each) => each.name === filter.task);
    fill(
      node,
      el("div.keys", el("h2", { tabindex: -1 }, title), beside, legend()),
      feed(filter, { nothing: nothing ?? notStored(owner[0]) }, AbortSignal.any([signal, following.signal])),
      aggregateNote(owner)[1],
    );
  }
  return { node, show, reveal: () => node.querySelector("h2")?.focus() };
}
