// Where the user is, kept in the address (#view?task=phm) so that it can be bookmarked and shared.

import { query } from "./api.js";
import { el } from "./dom.js";

export function here() {
  const [view, search] = location.hash.slice(1).split(/\?(.*)/s);
  return { view, ...Object.fromEntries(new URLSearchParams(search)) };
}

export const link = (view, parameters = {}) => `#${view}?${query(parameters)}`.replace(/\?$/, "");

/** Notes a change within a view, without a step in the browser's history. */
export function remember(changes) {
  const { view, ...parameters } = { ...here(), ...changes };
  history.replaceState(history.state, "", link(view || "today", parameters));
  carryTask();
}

const memories = new Map();

/** An object that belongs to this step of the browser's history, and is there again after Back. */
export function memory() {
  if (!history.state) history.replaceState(Math.random(), "");
  const kept = memories.get(history.state) ?? {};
  memories.delete(history.state);
  memories.set(history.state, kept);
  if (memories.size > 20) memories.delete(memories.keys().next().value);
  return kept;
}

/** The chosen task follows the user from view to view. */
export function carryTask() {
  for (const tab of document.querySelectorAll(".top nav a")) {
    tab.href = link(tab.hash.slice(1).split("?")[0], { task: here().task });
  }
}

/** The task that the address names, or else the first. */
export const chosenTask = (tasks) => tasks.find((task) => task.name === here().task) ?? tasks[0];

/** Radio buttons that open this view afresh on another task. With `all`, none need be chosen. */
export function taskPicker(tasks, chosen, { all = false, keep = [] } = {}) {
  const choose = (task) => {
    const kept = Object.fromEntries(keep.map((name) => [name, here()[name]]));
    location.hash = link(here().view || "today", { task, ...kept });
  };
  const option = ({ name, title, description }) => {
    const attributes = { type: "radio", name: "task", "data-key": `task ${name}`, checked: name === chosen };
    const radio = el("input", { ...attributes, onchange: () => choose(name) });
    return el("label", { title: description }, radio, el("span", title ?? "All"));
  };
  return el("div.picker", { role: "radiogroup", "aria-label": "Task" }, all && option({ name: "" }), tasks.map(option));
}
