// A post with its evidence marked, and the scores behind a verdict.

import { el } from "./dom.js";
import { score, words } from "./format.js";

// An override would show other words than the model read. Alone in its element it has no effect.
const OVERRIDE = /([\u202d\u202e])/;

const plain = (text) =>
  text.split(OVERRIDE).map((part, index) => (index % 2 ? el("bdi.override", { title: "A hidden direction override" }, part) : part));

const kindOf = (evidence) => (evidence.term ? "keyword" : "person");

/** Offsets count code points. Where mentions overlap the first wins; an implied subject adds no text. */
export function postText(text, evidence = []) {
  const points = Array.from(text);
  const parts = [];
  let at = 0;
  for (const each of evidence.toSorted((a, b) => a.start - b.start || a.end - b.end || !a.term - !b.term)) {
    const start = Math.max(at, each.start);
    if (!each.implied && each.end <= start) continue;
    parts.push(plain(points.slice(at, start).join("")));
    at = Math.max(start, each.end);
    const title = each.implied ? "The author, implied" : [words(each.concept), each.term].filter(Boolean).join(": ");
    parts.push(el(`mark.${each.implied ? "implied" : kindOf(each)}`, { title }, plain(points.slice(start, at).join(""))));
  }
  return el("p.post", { dir: "auto" }, parts, plain(points.slice(at).join("")));
}

/** A bar from 0 to 1, with a tick at the threshold if one is given. */
export function meter(value, kind, threshold) {
  const bar = el(`span.meter.${kind}`, { "aria-hidden": "true" }, threshold != null && el("i"));
  bar.style.setProperty("--value", value);
  bar.style.setProperty("--threshold", threshold ?? 0);
  return bar;
}

/** Each view's own score. With `quoting`, the mention that the view went by as well. */
export function viewScores({ views = {}, evidence }, { quoting = false } = {}) {
  return el("dl.views", Object.entries(views).map(([view, value]) => {
    const mention = evidence.find((each) => each.concept === view);
    const quote = mention ? (mention.implied ? "the author, implied" : `“${mention.text}”`) : "none named";
    const name = view === "post" ? "whole post" : words(view);
    return el("div",
      el("dt", name, quoting && view !== "post" && el("bdi.muted", quote)),
      el("dd", meter(value, view === "post" ? "whole" : kindOf(mention ?? {})), score(value)),
    );
  }));
}

/** Whom a report is about and whether it is serious, where the model says. */
export const details = ({ about, serious }) => [
  about && el("span", about === "self" ? "about the author" : "about someone else"),
  serious && el("span.badge.hot", { title: "Hospital, danger to life, disability or death" }, "serious"),
];

export const legend = () =>
  el("p.marks", el("mark.person", "person"), el("mark.keyword", "keyword"), el("span", el("mark.implied"), "the author, implied"));

/** Why a task shows no posts, or only some; nothing if it shows all. */
export function aggregateNote(tasks) {
  const names = (some) => some.map((task) => task.name).join(", ");
  const whole = tasks.filter((task) => task.aggregate);
  const partly = tasks.filter((task) => !task.aggregate && task.aggregate_sources.length);
  return [
    whole.length > 0 && el("p.note", el("strong", `Aggregate mode: ${names(whole)}. `),
      "Reports are counted in Trends, but no post is stored or shown (", el("code", "privacy.aggregate_tasks"), ")."),
    partly.length > 0 && el("p.footnote",
      `For ${names(partly)}, posts from the source “${partly[0].aggregate_sources.join("”, “")}” are in aggregate mode: counted in Trends, but never stored or shown.`),
  ];
}
