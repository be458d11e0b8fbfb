// What a person does to alerts: a status with a note, or a mark that it is wrong. Each step can be undone.

import { send } from "./api.js";
import { ask, button, el, field, select, toast } from "./dom.js";
import { count } from "./format.js";

export const STATUSES = { new: "New", seen: "Seen", escalated: "Escalated", dismissed: "Dismissed" };
export const ACTIONS = { seen: "Seen", escalated: "Escalate", dismissed: "Dismiss" };

const undos = [];
let queue = Promise.resolve();

export const ownName = () => localStorage.getItem("name") ?? "";

function rename(name) {
  localStorage.setItem("name", name.trim().toWellFormed());
  dispatchEvent(new Event("renamed"));
}

const nameField = () =>
  field("Your name", el("input", { name: "name", value: ownName(), maxlength: 60, autocomplete: "name" }));

export async function askName() {
  const answer = await ask(
    "Who is working here?",
    "Save",
    nameField(),
    el("p.footnote", "Colleagues see it beside your decisions. It is kept in this browser."),
  );
  if (answer) rename(answer.name);
}

/** Steps reach the worker in the order in which they were taken. Lists hear of each by the event `triaged`. */
function inTurn(step) {
  queue = queue
    .then(step)
    .catch((error) => toast(`Not saved. ${error.message}`))
    .then(() => dispatchEvent(new Event("triaged")));
  return queue;
}

export const undo = () =>
  inTurn(async () => {
    if (!undos.length) return toast("There is nothing to undo.");
    const step = undos.pop();
    await step().catch((error) => {
      // One that is refused for good must not stand in the way of those before it.
      if (error.status !== 400) undos.push(step);
      throw error;
    });
    toast("Undone.");
  });

/** `items` are stories or alerts, as the lists have them. */
export const decide = (items, status, note = "") =>
  inTurn(async () => {
    const decision = await send("triage", {
      subjects: items.map((each) => each.subject),
      status,
      note,
      name: ownName(),
    });
    undos.push(() => send("triage", decision, "DELETE"));
    const alerts = items.reduce((sum, each) => sum + (each.count ?? 1), 0);
    const [only] = items;
    const teaches = status === "dismissed" && items.length === 1 && !only.wrong;
    toast(
      `${count(alerts, "alert")} marked ${status}.`,
      button("Undo", undo),
      teaches && button("Also mark wrong", () => markWrong(only)),
    );
  });

export async function decideWithNote(items) {
  const answer = await ask(
    items.length > 1 ? `A note on ${items.length} rows` : "Add a note",
    "Save",
    field("Note", el("textarea", { name: "note", rows: 3, maxlength: 1000, dir: "auto" })),
    field("Status", select(STATUSES, items[0].status, { name: "status" })),
    nameField(),
  );
  if (!answer) return;
  rename(answer.name);
  await decide(items, answer.status, answer.note.toWellFormed());
}

/** Gives the label that retraining learns from, or takes it back. */
export const markWrong = ({ alert, wrong }) =>
  inTurn(async () => {
    const mark = (on) => send("labels", { alert: alert.id }, on ? "POST" : "DELETE");
    await mark(!wrong);
    undos.push(() => mark(wrong));
    toast(wrong ? "The mark is withdrawn." : "Marked wrong. It is now a label for retraining.", button("Undo", undo));
  });
