// One row of a list: a story, or a single alert.

import { link } from "./address.js";
import { button, el, fill, painter } from "./dom.js";
import { count, modelName, moment, number, score, taskName, words } from "./format.js";
import { details, factList, languageNote, placeLink, postLink, postText, viewScores } from "./post.js";
import { ACTIONS, decide, decideWithNote, markWrong, STATUSES } from "./triage.js";

const timeOf = (alert) => alert.post.created_at ?? alert.detected_at;
const time = (at) => el("time", { datetime: new Date(at).toISOString() }, moment(at));

// A story shows its latest toll instead.
const withoutTolls = (alert) => ({ ...alert, facts: alert.facts?.filter((fact) => fact.kind !== "toll") });

function meta({ alert, lang, terms, where }) {
  const { task, post } = alert;
  const [serious, about] = details(alert);
  return el(
    "p.meta",
    serious,
    el("span.chip", taskName(task)),
    terms.map((term) => el("a", { href: link("trends", { task, term }), title: "See its trend" }, el("bdi", term))),
    placeLink(alert.place, where),
    about,
    languageNote(lang),
    el("span.posted", time(timeOf(alert)), postLink(post)),
  );
}

function copies({ count: size, subject, statuses, first, latest, tolls }) {
  const mixed = Object.keys(statuses).length > 1;
  return el(
    "p.copies",
    el(
      "a",
      { href: link("alerts", { stories: subject }), title: "List them one by one" },
      count(size, "copy", "copies"),
    ),
    tolls.length > 0 &&
      el("strong", `Latest toll: ${tolls.map((toll) => `${number(toll.count)} ${toll.of}`).join(", ")}`),
    el("span", "first ", time(timeOf(first))),
    el("span", "latest ", time(timeOf(latest))),
    mixed &&
      el(
        "span",
        Object.entries(statuses)
          .map(([status, n]) => `${number(n)} ${status}`)
          .join(", "),
      ),
  );
}

const step = ({ status, name, note, at }) =>
  el(
    "li",
    el(`span.badge.${status}`, STATUSES[status]),
    note && el("q", { dir: "auto" }, note),
    el("span.muted", name && [el("bdi", name), ", "], time(at * 1000)),
  );

function evidence({ alert, lang, count: size, first, latest }) {
  const copy = (title, its) =>
    el(
      "div",
      el("p.meta", el("strong", title), time(timeOf(its)), postLink(its.post)),
      postText({ text: its.post.text, lang }),
    );
  return el(
    "div.evidence",
    el(
      "div",
      el("p", el("strong", `Score ${score(alert.score)}`), ` for “${words(alert.label)}”`),
      el("p.muted", modelName(alert.model)),
    ),
    viewScores(alert),
    size > 1 && [copy("First post", first), copy("Latest post", latest)],
  );
}

/** Its `item` is null once the post has gone. The row then keeps its height, so that no other moves. */
export class Row {
  node = el("li.alert", { tabindex: -1 });
  selected = false;
  open = false;
  #paint = painter(this.node, () => this.#draw());

  constructor(item) {
    this.subject = item.subject;
    this.update(item);
  }

  update(item = this.item) {
    this.item = item;
    if (!item) return;
    const { rank, ...seen } = item;
    this.#paint([seen, this.open, this.selected]);
    const flags = { wrong: item.wrong, serious: item.alert.serious, selected: this.selected, open: this.open };
    this.node.className = ["alert", item.status, ...Object.keys(flags).filter((name) => flags[name])].join(" ");
    this.node.dispatchEvent(new Event("redrawn", { bubbles: true }));
  }

  retract() {
    this.node.style.height = `${this.node.offsetHeight}px`;
    if (this.node.contains(document.activeElement)) this.node.focus({ preventScroll: true });
    fill(this.node, el("p.muted", "This post was deleted, or has grown too old to keep.")).className = "gone";
    this.selected = this.open = false;
    this.update(null);
    this.node.dispatchEvent(new Event("redrawn", { bubbles: true }));
  }

  /** `what` is "selected" or "open". */
  toggle(what, on = !this[what]) {
    this[what] = on;
    this.update();
  }

  #draw() {
    const { item, open } = this;
    const { alert, history, status } = item;
    const act = (name, onclick, more) => button(name, onclick, { "data-key": name, ...more });
    return [
      el(
        "label.tick",
        el("input", {
          type: "checkbox",
          checked: this.selected,
          "aria-label": "Select",
          "data-key": "select",
          onchange: () => this.toggle("selected"),
        }),
      ),
      el(
        "div.alert-body",
        meta(item),
        postText({ ...alert, text: alert.post.text, lang: item.lang }),
        factList(item.count > 1 ? withoutTolls(alert) : alert),
        item.count > 1 && copies(item),
        history.length > 0 &&
          el(
            "ul.steps",
            { "aria-label": "Triage" },
            history.filter((each, index) => open || !index || each.note).map(step),
          ),
      ),
      el(
        "div.alert-actions",
        el(
          "div.decide",
          Object.entries(ACTIONS).map(([to, name]) =>
            act(name, () => decide([item], to === status ? "new" : to), {
              class: to,
              "aria-pressed": String(to === status),
            }),
          ),
        ),
        el(
          "div.lesser",
          act("Note", () => decideWithNote([item]), { class: "quiet" }),
          act(item.wrong ? "Undo mark" : "Mark wrong", () => markWrong(item), { class: "quiet", "data-key": "wrong" }),
          act("Details", () => this.toggle("open"), { class: "quiet", "aria-expanded": String(open) }),
        ),
      ),
      open && evidence(item),
    ];
  }
}
