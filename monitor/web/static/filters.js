// The form that narrows a list of alerts. Its values live in the address.

import { here } from "./address.js";
import { button, el, field, select } from "./dom.js";
import { DAY, isoDate, languageName } from "./format.js";
import { STATUSES } from "./triage.js";

export const FILTERS = ["text", "term", "reaction", "place", "language", "status", "serious", "start", "end", "order"];

/** Null if there is nothing to choose. A language that the address names is always among them. */
function languageOptions(tasks, chosen) {
  const codes = new Set([...tasks.flatMap((task) => task.languages), chosen].filter(Boolean));
  const named = Array.from(codes, (code) => [code, languageName(code)]).sort((a, b) => a[1].localeCompare(b[1]));
  return codes.size > 1 || chosen ? Object.fromEntries([["", "Any"], ...named]) : null;
}

/** Calls `change(values)` as they are typed, and `done()` on Enter. */
export function filterForm(tasks, { change, done }, signal) {
  const given = here();
  const languages = languageOptions(tasks, given.language);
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
      value: given[name] && isoDate(given[name] - Math.sign(after)),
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
    languages ? "search.card.filters.polyglot" : "search.card.filters",
    { onkeydown, "aria-label": "Filters" },
    field("Words", words("text", "In any order")),
    unfold,
    languages && field("Language", choice("language", languages)),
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
