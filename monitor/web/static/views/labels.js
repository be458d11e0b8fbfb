// A task's labels, to search and correct.

import { chosenTask, here, link, remember } from "../address.js";
import { get, poll } from "../api.js";
import { button, el, empty, field, hints, loading, once, painter, select, shortcuts, toast } from "../dom.js";
import { count, number } from "../format.js";
import { aggregateNote, postText } from "../post.js";
import { className, teachingHeading } from "./teaching.js";
import { give, remove, takeBack, watchUnsaved } from "./unsaved.js";

const PAGE = 50;
const ORIGINS = { file: "From a file", correction: "A correction" };

export function labels(tasks, signal) {
  const task = chosenTask(tasks);
  const top = teachingHeading(
    "What the model has been taught. A wrong label does harm, so correct it here.",
    tasks,
    task,
  );
  if (task.aggregate) return [top, aggregateNote([task]), empty("No labels", "This task keeps no posts.")];

  const filter = {
    words: here().words ?? "",
    label: here().label ?? "",
    doubted: here().doubted ? "true" : "",
    start: 0,
  };
  // Each change of this sitting, as the function that undoes it.
  const undoings = [];
  let turn = 0;
  let unread = 1;

  async function load() {
    const mine = ++turn;
    const found = await get("labels", { task: task.name, ...filter });
    if (mine !== turn) return;
    unread = found.unread;
    if (!found.shown.length && filter.start) return narrow({ start: filter.start - PAGE });
    paint({ ...found, start: filter.start });
  }

  const reload = () => load().catch((error) => toast(error.message));

  function narrow(changes) {
    const { start, ...shared } = Object.assign(filter, { start: 0 }, changes);
    remember(shared);
    return reload();
  }

  function correct(message, label) {
    const answer = give({ ...message, label, checked: true });
    undoings.push(() => takeBack(answer));
    undoing.hidden = false;
  }

  function drop(message) {
    remove(message);
    undoings.push(() => give(message));
    undoing.hidden = false;
  }

  function undo() {
    if (undoings.pop()?.()) toast("The last change is undone.");
    undoing.hidden = !undoings.length;
  }

  const row = ({ message, lang, doubted }) =>
    el(
      "li.label",
      el(
        "div",
        el(
          "p.meta",
          doubted && el("span.badge.hot", "Doubted"),
          el("span", ORIGINS[message.origin] ?? "From Review"),
          message.checked && el("span", "checked"),
        ),
        postText({ text: message.post.text, lang }),
      ),
      el(
        "div.classes",
        { role: "group", "aria-label": "Its label" },
        task.classes.map((label) =>
          button(
            className(task, label),
            once(() => correct(message, label)),
            { "aria-pressed": String(label === message.label), "data-key": `${message.post.id} ${label}` },
          ),
        ),
        button(
          "Remove",
          once(() => drop(message)),
          { class: "quiet" },
        ),
      ),
    );

  const turnPage = (text, start) =>
    button(text, () => narrow({ start }).then(() => scrollTo(0, 0)), { "data-key": text });
  const body = el("div.labels", loading());
  const paint = painter(body, ({ labels: all, found, doubted, unread: left, shown, start }) => [
    el(
      "p.muted",
      { role: "status" },
      found === all ? count(all, "label") : `${number(found)} of ${count(all, "label")}`,
      `. The model strongly doubts ${doubted ? number(doubted) : "none"}${left ? `, and has ${number(left)} still to read` : ""}.`,
      doubted > 0 && " Choose the right answer, even if it is the same, and the doubt is settled.",
    ),
    shown.length
      ? el("ol.card.rows", shown.map(row))
      : empty(
          all ? "No label matches" : "No labels yet",
          !all && ["Give some in ", el("a", { href: link("review", { task: task.name }) }, "Review"), "."],
        ),
    el(
      "div.actions",
      start > 0 && turnPage("Newer", start - PAGE),
      start + PAGE < found && turnPage("Older", start + PAGE),
    ),
  ]);

  const search = el("input", {
    type: "search",
    maxlength: 200,
    value: filter.words,
    oninput: () => narrow({ words: search.value }),
  });
  const named = task.classes.map((label) => [label, className(task, label)]);
  const classes = select(Object.fromEntries([["", "Any"], ...named]), filter.label, {
    onchange: () => narrow({ label: classes.value }),
  });
  const onlyDoubted = el("input", {
    type: "checkbox",
    checked: Boolean(filter.doubted),
    onchange: () => narrow({ doubted: onlyDoubted.checked ? "true" : "" }),
  });
  const undoing = button("Undo the last change", once(undo), {
    class: "quiet",
    hidden: true,
    "aria-keyshortcuts": "U",
  });
  shortcuts({ "/": () => search.focus(), u: once(undo) }, signal);

  return [
    top,
    el(
      "div.label-filters",
      field("Words", search),
      field("Label", classes),
      el("label.check", onlyDoubted, "Only doubted"),
      undoing,
    ),
    // The list holds still once the model has read it all, so that no row moves from under the pointer.
    poll(() => unread && load(), 500, signal),
    watchUnsaved((outcome) => outcome.body && reload(), signal),
    body,
    hints([["/"], "search"], [["U"], "undo"]),
  ];
}
