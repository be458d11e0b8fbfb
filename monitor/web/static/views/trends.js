// Trends: the signals, and four ways to look at the counts. They share the task, term and place of the address.

import { here, link, taskPicker } from "../address.js";
import { el, heading } from "../dom.js";
import { aggregateNote } from "../post.js";
import { signalStrip } from "../signals.js";
import { atlas } from "./trends/atlas.js";
import { disasters } from "./trends/disasters.js";
import { reactions } from "./trends/reactions.js";
import { series } from "./trends/series.js";

const TABS = {
  series: { name: "Over time", draw: series },
  map: { name: "Map", draw: atlas },
  disasters: { name: "Disasters", draw: disasters },
  reactions: { name: "Drugs", draw: reactions },
};

export function trends(tasks, signal) {
  const { of, term, place } = here();
  const task = tasks.find((each) => each.name === here().task)?.name;
  const show = Object.hasOwn(TABS, here().show) ? here().show : "series";
  const tab = ([name, each]) => {
    // The chart chooses a term by itself, so only the map's term is surely the user's choice.
    const href = link("trends", {
      task,
      show: name !== "series" && name,
      place,
      ...(show === "map" && name === "series" && { of, term }),
    });
    return el("a", { href, "aria-current": name === show && "page", "data-key": `show ${name}` }, each.name);
  };
  return [
    heading(
      "Trends",
      "Reports against what is usual, each author once.",
      taskPicker(tasks, task ?? "", { all: true, keep: ["show", "place", "period"] }),
    ),
    aggregateNote(tasks.filter((each) => !task || each.name === task))[0],
    signalStrip(task, signal),
    el("div.tabs", { role: "navigation", "aria-label": "Kinds of trend" }, Object.entries(TABS).map(tab)),
    TABS[show].draw(tasks, task, signal),
  ];
}
