// Working through a list: the current row, the selection, the keys, and the bar above it.

import { button, el, fill, hints, once, shortcuts } from "./dom.js";
import { number } from "./format.js";
import { ACTIONS, decide, decideWithNote, markWrong, undo } from "./triage.js";

const listHints = () =>
  hints(
    [["J", "K"], "move"],
    [["S"], "seen"],
    [["E"], "escalate"],
    [["D"], "dismiss"],
    [["C"], "note"],
    [["X"], "select"],
    [["U"], "undo"],
  );

/** Only the current row takes the Tab key, so that a few presses pass a list of any length. */
function oneTabStop(list) {
  let current;
  const mark = (row) => {
    for (const control of row.querySelectorAll("a, button, input")) control.tabIndex = row === current ? 0 : -1;
    row.tabIndex = row === current ? 0 : -1;
  };
  const moveTo = (row) => {
    const before = current;
    current = row;
    for (const each of [before, row]) if (each) mark(each);
  };
  list.addEventListener("focusin", ({ target }) => moveTo(target.closest("ol > li")));
  list.addEventListener("redrawn", ({ target }) => mark(target));
  new MutationObserver(() => {
    if (!list.contains(document.activeElement)) current = list.firstElementChild;
    for (const row of list.children) mark(row);
  }).observe(list, { childList: true });
}

/** The bar, with `news` in it. `rows()` gives the list's rows. */
export function controls(list, rows, news, signal) {
  const living = () => rows().filter((row) => row.item);
  const selection = () => rows().filter((row) => row.selected);
  const focused = () => rows().find((row) => row.node.contains(document.activeElement));
  const selectAll = (on) => {
    for (const row of living()) row.toggle("selected", on);
  };

  function move(by) {
    const from = focused()?.node;
    const inView = () =>
      [...list.children].find((node) => node.getBoundingClientRect().top > bar.getBoundingClientRect().bottom - 2);
    (from ? (by > 0 ? from.nextElementSibling : from.previousElementSibling) : inView())?.focus();
  }

  /** The selection if there is one, else the row that has the focus. */
  const targets = () => (selection().length ? selection() : [focused()]).map((row) => row?.item).filter(Boolean);

  function apply(status) {
    const items = targets();
    if (!items.length) return;
    decide(items, status);
    if (selection().length) clear();
    else if (status !== "new") move(1);
  }

  function clear() {
    if (bar.contains(document.activeElement)) selection()[0]?.node.focus({ preventScroll: true });
    selectAll(false);
  }

  const note = () => targets().length && decideWithNote(targets());
  const all = el("input", { type: "checkbox", onchange: () => selectAll(all.checked) });
  const tally = el("span");
  const actions = el(
    "div.decide",
    Object.entries(ACTIONS).map(([status, name]) => button(name, () => apply(status))),
    button("Note", note),
  );
  const keys = listHints();
  const bar = el("div.list-bar", el("label.tick", all, tally), actions, keys, news);

  function showSelection() {
    const size = selection().length;
    all.checked = size > 0 && size === living().length;
    all.indeterminate = size > 0 && !all.checked;
    fill(tally, size ? `${number(size)} selected` : "Select all");
    actions.hidden = !size;
    keys.hidden = size > 0;
  }

  shortcuts(
    {
      j: () => move(1),
      k: () => move(-1),
      s: once(() => apply("seen")),
      e: once(() => apply("escalated")),
      d: once(() => apply("dismissed")),
      r: once(() => apply("new")),
      c: once(note),
      w: once(() => focused()?.item && markWrong(focused().item)),
      o: once(() => focused()?.toggle("open")),
      x: once(() => focused()?.item && focused().toggle("selected")),
      a: once(() => selectAll(!all.checked)),
      u: once(undo),
    },
    signal,
  );
  list.addEventListener("redrawn", showSelection);
  oneTabStop(list);
  showSelection();
  return bar;
}
