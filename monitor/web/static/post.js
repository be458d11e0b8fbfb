// A post with its evidence marked, and the scores behind a verdict.

import { link } from "./address.js";
import { el, empty } from "./dom.js";
import { languageName, number, score, taskName, words } from "./format.js";

// An override would show other words than the model read. Alone in its element it has no effect.
const OVERRIDE = /^[\u202d\u202e]$/;
// Handles and links are in Latin letters whatever the language, and must not decide which way a post runs.
const SET_APART = /([\u202d\u202e]|^RT\b|\B@[\w.-]*\w|https?:\/\/[!-~]+)/;

const isolated = (part) =>
  OVERRIDE.test(part) ? el("bdi.override", { title: "A hidden direction override" }, part) : el("bdi", part);

const plain = (text) => text.split(SET_APART).map((part, index) => (index % 2 ? isolated(part) : part));

const kindOf = (evidence) => (evidence.term ? "keyword" : "person");

/** Offsets count code points. Where mentions overlap the first wins; an implied subject adds no text. */
export function postText({ text, lang, evidence = [], facts = [] }) {
  const points = Array.from(text);
  const parts = [];
  const apart = facts.filter((fact) => evidence.every((each) => each.end <= fact.start || fact.end <= each.start));
  let at = 0;
  for (const each of [...evidence, ...apart].toSorted(
    (a, b) => a.start - b.start || a.end - b.end || !a.term - !b.term,
  )) {
    const start = Math.max(at, each.start);
    if (!each.implied && each.end <= start) continue;
    parts.push(plain(points.slice(at, start).join("")));
    at = Math.max(start, each.end);
    const title = each.implied
      ? "The author, implied"
      : [words(each.concept ?? each.kind), each.term].filter(Boolean).join(": ");
    const tag = each.kind ? "span.stated" : `mark.${each.implied ? "implied" : kindOf(each)}`;
    parts.push(el(tag, { title }, plain(points.slice(start, at).join(""))));
  }
  return el("p.post", { lang, dir: "auto" }, parts, plain(points.slice(at).join("")));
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
  return el(
    "dl.views",
    Object.entries(views).map(([view, value]) => {
      const mention = evidence.find((each) => each.concept === view);
      const quote = mention ? (mention.implied ? "the author, implied" : `“${mention.text}”`) : "none named";
      const name = view === "post" ? "whole post" : words(view);
      return el(
        "div",
        el("dt", name, quoting && view !== "post" && el("bdi.muted", quote)),
        el("dd", meter(value, view === "post" ? "whole" : kindOf(mention ?? {})), score(value)),
      );
    }),
  );
}

/** Whom a report is about and whether it is serious, where the model says. */
export const details = ({ about, serious }) => [
  serious && el("span.badge.hot", { title: "Hospital, danger to life, disability or death" }, "Serious"),
  about && el("span", about === "self" ? "about the author" : "about someone else"),
];

const FROM = { post: "The post's own location", text: "Named in the text", profile: "From the author's profile" };

/** An alert's one best place, as a link to the other alerts from there. `name` is its name in full. */
export const placeLink = (place, name) =>
  place &&
  el(
    "a.where",
    { href: link("alerts", { place: place.region ?? place.country }), title: FROM[place.from] },
    el("bdi", name ?? place.name),
    place.from === "profile" && " (profile)",
  );

/** A link that leaves the page, or false. An address from a file may be of any scheme. */
export const outward = (selector, url, text) =>
  /^https?:\/\//i.test(url) && el(selector, { href: url, target: "_blank", rel: "noopener noreferrer" }, text);

/** Where the post is from, as a link to it if there is one. */
export const postLink = ({ url, source }) =>
  outward("a.source.outward", url, source ? ["Post on ", el("bdi", source)] : "The post") ||
  (source && el("bdi.source", source));

/** The name of a post's language, unless it is the page's own. */
export const languageNote = (lang) => lang !== document.documentElement.lang && el("span", `in ${languageName(lang)}`);

/** Its kind, its name with any cause, and the filter that finds its like. */
function factParts(fact) {
  const name = fact.term ?? fact.name ?? fact.text;
  if (fact.kind === "toll") return ["Toll", [`${number(fact.count)} ${fact.of}`]];
  if (fact.kind === "reaction") return ["Reaction", fact.drug ? [name, fact.drug] : [name], { reaction: name }];
  return [fact.kind === "symptom" ? "Symptom" : "Place", [name]];
}

function factItem([kind, [name, cause], filter]) {
  const told = [el("bdi", name), cause && [", from ", el("bdi", cause)]];
  return el("li", el("span", kind), filter ? el("a", { href: link("alerts", filter) }, told) : told);
}

/** What a post states, each thing once. A reaction is a symptom too, and the alert's place is shown already. */
export function factList({ facts = [], place }) {
  const reactions = new Set(facts.filter((fact) => fact.kind === "reaction").map((fact) => fact.start));
  const own = facts.filter((fact) =>
    fact.kind === "symptom" ? !reactions.has(fact.start) : !place || fact.name !== place.name,
  );
  const items = new Map(own.map(factParts).map((parts) => [JSON.stringify(parts), factItem(parts)]));
  return items.size > 0 && el("ul.stated-list", { "aria-label": "Facts" }, [...items.values()]);
}

export const legend = () =>
  el(
    "p.marks",
    el("mark.person", "person"),
    el("mark.keyword", "keyword"),
    el("span.stated", "fact"),
    el("span", el("mark.implied"), "the author, implied"),
  );

export const noAlerts = (tasks) =>
  tasks.every((task) => task.aggregate)
    ? empty(
        "Counts only",
        "There are no alerts in aggregate mode. ",
        el("a", { href: link("trends", { task: tasks[0].name }) }, "See the trends"),
        ".",
      )
    : empty(
        "No alerts yet",
        "They appear here as posts are judged. Meanwhile, ",
        el("a", { href: link("try") }, "try a text"),
        " to see what would raise one.",
      );

/** Why a task shows no posts, or only some; nothing if it shows all. */
export function aggregateNote(tasks) {
  const names = (some) => some.map((task) => taskName(task.name)).join(", ");
  const whole = tasks.filter((task) => task.aggregate);
  const partly = tasks.filter((task) => !task.aggregate && task.aggregate_sources.length);
  return [
    whole.length > 0 &&
      el(
        "p.note",
        el("strong", `Aggregate mode: ${names(whole)}. `),
        "Reports are counted in Trends, but no post is stored or shown (",
        el("code", "privacy.aggregate_tasks"),
        ").",
      ),
    partly.length > 0 &&
      el(
        "p.footnote",
        `For ${names(partly)}, posts from the source “${partly[0].aggregate_sources.join("”, “")}” are in aggregate mode: counted in Trends, but never stored or shown.`,
      ),
  ];
}
