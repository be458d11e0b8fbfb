// A list of alerts that follows a filter. It holds still while someone reads it, and drops retracted alerts.

import { get, poll, send } from "./api.js";
import { button, el, fill, loading, shortcuts, toast } from "./dom.js";
import { count, moment, score, words } from "./format.js";
import { link } from "./address.js";
import { details, postText, viewScores } from "./post.js";

const PAGE = 50;
// Counts the marks made here. An answer that was on its way meanwhile is out of date.
let marks = 0;

function card(stored) {
  const { alert, terms } = stored;
  const { post, task } = alert;
  const time = post.created_at ?? alert.detected_at;
  const verdict = button("", async () => {
    try {
      const wrong = !stored.wrong;
      await send("labels", { alert: alert.id }, wrong ? "POST" : "DELETE");
      marks++;
      showVerdict(wrong);
      toast(wrong ? "Marked wrong. The next round of retraining learns from it." : "The mark is withdrawn.");
    } catch (error) {
      toast(`Not saved. ${error.message}`);
    }
  }, { class: "quiet verdict" });
  const node = el("li.alert", { tabindex: -1 },
    el("div.alert-body",
      el("p.meta",
        el("span.chip", task),
        terms.map((term) => el("a", { href: link("trends", { task, term }), title: "See its trend" }, el("bdi", term))),
        alert.evidence.map((each) => each.term && !terms.includes(each.term) && el("bdi", each.term)),
        el("span", words(alert.label)),
        details(alert),
        post.source && el("bdi.source", post.source),
        el("time", { datetime: time }, moment(time)),
      ),
      postText(post.text, alert.evidence),
    ),
    el("div.total", el("strong", { title: "Score" }, score(alert.score)), el("span", { title: "Model" }, alert.model)),
    viewScores(alert),
    verdict,
  );
  function showVerdict(wrong) {
    stored.wrong = wrong;
    node.classList.toggle("wrong", wrong);
    fill(verdict, wrong ? "Undo mark" : "Mark wrong");
  }
  showVerdict(stored.wrong);
  return { stored, node, showVerdict };
}

/** `nothing` is shown when no alert matches; `paused()` holds new alerts back. */
export function feed(filter, { nothing, paused = () => false }, signal) {
  const list = el("ol.alerts.card");
  const blank = el("div", loading());
  const news = button("", () => resume(), { class: "primary news", hidden: true });
  const more = button("Show older alerts", () => older().catch((error) => toast(error.message)), { class: "more", hidden: true });
  let cards = new Map();
  let latest = [];
  let extended = false;
  let turn = 0;

  const shown = () => Array.from(cards.values(), (each) => each.stored);
  const reading = () => extended || list.contains(document.activeElement) || list.getBoundingClientRect().top < 0;

  /** Cards that stay are not moved, so that they keep their focus and selection. */
  function show(alerts) {
    const before = cards;
    cards = new Map(alerts.map((stored) => {
      const known = before.get(stored.alert.id);
      if (known?.stored.cursor !== stored.cursor) return [stored.alert.id, card(stored)];
      if (known.stored.wrong !== stored.wrong) known.showVerdict(stored.wrong);
      return [stored.alert.id, known];
    }));
    for (const [id, each] of before) if (cards.get(id) !== each) each.node.remove();
    Array.from(cards.values()).forEach(({ node }, index) => {
      if (list.children[index] !== node) list.insertBefore(node, list.children[index] ?? null);
    });
    if (cards.size) fill(blank);
    else if (blank.firstChild !== nothing) fill(blank, nothing);
  }

  function follow() {
    extended = false;
    show(latest);
    news.hidden = true;
    more.hidden = latest.length < PAGE;
  }

  function resume() {
    follow();
    list.parentNode.focus({ preventScroll: true });
    if (list.getBoundingClientRect().top < 0) scrollBy(0, list.getBoundingClientRect().top - 160);
  }

  async function older() {
    const page = await get("alerts", { ...filter, before: shown().at(-1)?.cursor });
    extended = true;
    show([...shown(), ...page]);
    more.hidden = page.length < PAGE;
    cards.get(page[0]?.alert.id)?.node.focus();
  }

  async function ask(parameters) {
    const before = marks;
    const found = await get("alerts", parameters);
    return marks === before ? found : ask(parameters);
  }

  /** Each turn asks after one page of the held alerts. */
  async function recheck() {
    const first = (turn++ % Math.ceil(cards.size / PAGE)) * PAGE;
    const ids = Array.from(cards.keys()).slice(first, first + PAGE);
    const alive = new Map((await ask({ ids: ids.join() })).map((each) => [each.alert.id, each]));
    show(shown().map((each) => (ids.includes(each.alert.id) ? alive.get(each.alert.id) : each)).filter(Boolean));
  }

  async function refresh() {
    latest = await ask(filter);
    if (!cards.size || !(paused() || reading())) return follow();
    const newest = shown()[0].cursor;
    const fresh = latest.filter((each) => each.cursor > newest && !cards.has(each.alert.id)).length;
    fill(news, fresh < PAGE ? `Show ${count(fresh, "new alert")}` : `Show ${PAGE}+ new alerts`).hidden = !fresh;
    await recheck();
  }

  const focused = () => document.activeElement.closest(".alert");
  shortcuts({
    j: () => (focused() ? focused().nextElementSibling : list.firstElementChild)?.focus(),
    k: () => focused()?.previousElementSibling?.focus(),
    w: (event) => event.repeat || focused()?.querySelector(".verdict").click(),
    n: resume,
  }, signal);
  return el("div.feed", { tabindex: -1 }, poll(refresh, 1000, signal), el("div.news-slot", news), list, blank, more);
}
