// What the views under Teach share: their heading and tabs, and the names of classes.

import { here, link, taskPicker } from "../address.js";
import { el, heading } from "../dom.js";
import { capital, words } from "../format.js";

const TABS = { review: "Review", labels: "Labels", misses: "What are we missing?", models: "Models" };

export function teachingHeading(lead, tasks, task) {
  const { view } = here();
  const tab = ([name, title]) =>
    el("a", { href: link(name, { task: task.name }), "aria-current": name === view && "page" }, title);
  return [
    heading(TABS[view], lead, taskPicker(tasks, task.name)),
    el("div.tabs", { role: "navigation", "aria-label": "Teaching" }, Object.entries(TABS).map(tab)),
  ];
}

export function className(task, label) {
  if (task.classes.length > 2) return capital(words(label));
  return label === task.classes[0] ? `Yes, ${words(label)}` : "No";
}

export const facts = (pairs) => pairs.map(([name, value]) => el("div", el("dt", name), el("dd", value)));
