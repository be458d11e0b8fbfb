// The form that narrows a list of alerts. Its values live in the address.

import { here } from "./address.js";
import { button, el, field, select } from "./dom.js";
import { STATUSES } from "./triage.js";

export const FILTERS = ["text", "term", "reaction", "place", "status", "serious", "start", "end", "order"];
const DAY = 86_400;

function asDate(seconds) {
  const date = new Date(seconds * 1000);
  return seconds && date.getTime() ? date.toISOString().slice(0, 10) : "";
}

/** Calls `change(values)` as they are typed, and `done()` on Enter. */
export function filterForm({ change, done }, signal) {
  const given = here();
  const changed = {};
  let timer;

  const flush = () => {
    clearTimeout(timer);
    if (!signal.aborted) change(changed);
  };
  const set =
    (name, read, delay = 0) =>
    (event) => {
      changed[name] = read(event.target);
      clearTimeout(timer);
      timer = setTimeout(flush, delay);
    };
  const words = (name, placeholder) =>
    el("input", {
      type: "search",
      name,
      value: given[name],
      placeholder,
      maxlength: 200,
      autocomplete: "off",
      oninput: set(name, (box) => box.value.trim().toWellFormed(), 250),
    });
  const choice = (name, options) => select(options, given[name], { onchange: set(name, (box) => box.value) });
  // The last day is chosen whole, so the period ends with the next.
  const date = (name, after) =>
    el("input", {
      type: "date",
      value: asDate(given[name] && given[name] - Math.sign(after)),
      onchange: set(name, (box) => box.valueAsNumber >= 0 && box.valueAsNumber / 1000 + after),
    });
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
    flush();
    done();
  };

  const unfold = button(
    "Filters",
    () => {
      unfold.ariaExpanded = String(unfold.ariaExpanded !== "true");
    },
    { class: "unfold", "aria-expanded": String(FILTERS.slice(1).some((name) => given[name])) },
  );
  return el(
    "search.card.filters",
    { onkeydown, "aria-label": "Filters" },
    field("Words", words("text", "In any order")),
    unfold,
    field("Status", choice("status", { "": "Any", open: "Open (new or escalated)", ...STATUSES })),
    field("Order", choice("order", { "": "Serious first", newest: "Newest first" })),
    el(
      "label.only",
      el("input", {
        type: "checkbox",
        checked: given.serious === "1",
        onchange: set("serious", (box) => box.checked && 1),
      }),
      "Serious only",
    ),
    field("Term", words("term", "flu, Zoloft, flood")),
    field("Reaction", words("reaction", "nausea")),
    field("Place", words("place", "Denver, Texas, IN")),
    field("From (UTC)", date("start", 0)),
    field("To (UTC)", date("end", DAY)),
  );
}
