// A list of stories that follows a filter. It holds still while someone works in it.

import { memory } from "./address.js";
import { get, poll } from "./api.js";
import { controls } from "./controls.js";
import { button, el, fill, loading, shortcuts, toast } from "./dom.js";
import { count } from "./format.js";
import { Row } from "./row.js";

const PAGE = 50;
const touchOnly = matchMedia("(hover: none)");

/** When something above it grows or goes, the page scrolls so that the row under the pointer stays there. */
function steady(list, signal) {
  let row, top;
  const note = () => {
    row = list.querySelector(":scope > :hover");
    top = row?.getBoundingClientRect().top;
  };
  for (const name of ["pointermove", "scroll"]) addEventListener(name, note, { signal });
  const observer = new ResizeObserver(() => row?.isConnected && scrollBy(0, row.getBoundingClientRect().top - top));
  observer.observe(document.querySelector("main"));
  signal.addEventListener("abort", () => observer.disconnect());
}

/**
 * `nothing` is shown when no alert matches, and `paused()` holds new ones back.
 * A filter that names `stories` lists their alerts one by one.
 */
export function feed(filter, { nothing, paused = () => false }, signal) {
  const { order, ...unordered } = filter;
  const [route, asked, position] = filter.stories ? ["alerts", unordered, "cursor"] : ["stories", filter, "rank"];
  const list = el("ol.alerts", { "aria-label": "Alerts" });
  const blank = el("div", loading());
  const news = button("", resume, { class: "news", hidden: true });
  const more = button("Show older alerts", () => older().catch((error) => toast(error.message)), {
    class: "more",
    hidden: true,
  });
  let rows = [];
  let latest = [];
  let last;
  let turn = 0;
  let steps = 0;
  const frame = el(
    "div.card.list",
    { hidden: true },
    controls(list, () => rows, news, signal),
    list,
  );

  const isInUse = () =>
    paused() ||
    touchOnly.matches ||
    frame.matches(":hover, :focus-within") ||
    document.querySelector("dialog[open]") ||
    (scrollY > 0 && list.getBoundingClientRect().top < 120) ||
    rows.length > PAGE ||
    rows.some((row) => row.selected || row.open);

  /** Rows that stay are not moved, so that they keep their focus. */
  function show(next) {
    for (const row of rows) if (!next.includes(row)) row.node.remove();
    rows = next;
    rows.forEach(({ node }, index) => {
      if (list.children[index] !== node) list.insertBefore(node, list.children[index] ?? null);
    });
    frame.hidden = !rows.length;
    if (rows.length) fill(blank);
    else if (blank.firstChild !== nothing) fill(blank, nothing);
  }

  function endWith(page) {
    last = page.at(-1)?.[position];
    more.hidden = page.length < PAGE;
  }

  function follow() {
    const known = new Map(rows.filter((row) => row.item).map((row) => [row.subject, row]));
    for (const item of latest) known.get(item.subject)?.update(item);
    show(latest.map((item) => known.get(item.subject) ?? new Row(item)));
    endWith(latest);
    news.hidden = true;
  }

  async function resume() {
    latest = await fresh(asked).catch(() => latest);
    follow();
    node.focus({ preventScroll: true });
    if (node.getBoundingClientRect().top < 0) node.scrollIntoView();
  }

  const unshown = (page) => page.filter((item) => !rows.some((row) => row.item && row.subject === item.subject));

  async function older() {
    const page = await get(route, { ...asked, before: last });
    const added = unshown(page).map((item) => new Row(item));
    show([...rows, ...added]);
    endWith(page);
    added[0]?.node.focus();
  }

  /** An answer that was on its way during a step of triage is out of date. */
  async function fresh(parameters) {
    const before = steps;
    const found = await get(route, parameters);
    return steps === before ? found : fresh(parameters);
  }

  /** Brings a page of the held rows up to date, whether or not they still match. Each keeps its own post. */
  async function recheck(first = rows.findIndex((row) => row.node.getBoundingClientRect().bottom > 0)) {
    const some = rows
      .slice(Math.max(0, Math.min(first, rows.length - PAGE)))
      .slice(0, PAGE)
      .filter((row) => row.item);
    const ids = some.map((row) => row.item.alert.id);
    if (!ids.length) return;
    const found = await fresh({ ids: ids.join(), start: filter.start, end: filter.end });
    const alive = new Map(found.map((item) => [item.alert.id, item]));
    some.forEach((row, index) => {
      if (row.item?.alert.id !== ids[index]) return;
      if (alive.has(ids[index])) row.update(alive.get(ids[index]));
      else row.retract();
    });
  }

  async function refresh() {
    latest = await fresh(asked);
    if (!rows.some((row) => row.item) || !isInUse()) return follow();
    const waiting = unshown(latest).filter((item) => more.hidden || item[position] > last).length;
    const outdated = rows.length <= PAGE && rows.some((row) => !latest.some((item) => item.subject === row.subject));
    const fresher = waiting < PAGE ? `Show ${count(waiting, "new alert")}` : `Show ${PAGE}+ new alerts`;
    fill(news, waiting ? fresher : "Refresh the list").hidden = !(waiting || outdated);
    news.classList.toggle("primary", waiting > 0);
    await recheck();
    if (rows.length > PAGE) await recheck((turn++ * PAGE) % rows.length);
  }

  // After Back, the list is as it was left.
  const [kept, key] = [memory(), JSON.stringify(filter)];
  if (kept.feed?.key === key && kept.feed.items.length) {
    show(kept.feed.items.map((item) => new Row(item)));
    last = kept.feed.last;
    more.hidden = kept.feed.whole;
  }
  signal.addEventListener("abort", () => {
    kept.feed = { key, last, whole: more.hidden, items: rows.map((row) => row.item).filter(Boolean) };
  });

  addEventListener(
    "triaged",
    () => {
      steps++;
      recheck().catch(() => {}); // The next refresh says what is wrong.
    },
    { signal },
  );
  shortcuts({ n: resume }, signal);
  steady(list, signal);
  const node = el("div.feed", { tabindex: -1 }, poll(refresh, 1000, signal), frame, blank, more);
  return node;
}
