// The newest signals, each a link to where it is shown in full.

import { link } from "./address.js";
import { get, poll } from "./api.js";
import { el, painter } from "./dom.js";
import { capital, count, DAY, moment, number, tally, taskName } from "./format.js";

/** `now` has the figures that go on moving after the signal was raised. */
function figures({ kind, observed, expected, window_minutes, now, ...signal }) {
  if (kind === "pair") {
    const { reports, prr } = { reports: observed, ...signal, ...now };
    return `${tally(reports)} reports${prr ? `, PRR ${number(prr)}` : ""}. A lead, not proof`;
  }
  if (kind === "burst")
    return `${tally(observed)} in ${count(window_minutes, "minute")}, ${number(expected)} expected${now?.reports > observed ? `; ${number(now.reports)} so far` : ""}`;
  const since =
    now?.latest === undefined
      ? now?.reports > observed && `now ${number(now.reports)}`
      : `${tally(now.latest)} on the latest day`;
  return `${tally(observed)} reports, ${number(expected)} expected${since ? `; ${since}` : ""}`;
}

function address({ kind, term, reaction, place, window_minutes, ...signal }, task) {
  if (kind === "pair") return link("trends", { task, show: "reactions", products: term, drug: term, reaction });
  const at = Math.floor(Date.parse(signal.at) / 1000);
  const old = Date.now() / 1000 - at > 14 * DAY;
  const period = kind === "burst" ? { span: "minutes", end: at + 600 * window_minutes } : { end: old && at + 3 * DAY };
  return link("trends", { task, of: signal.task, term, place, at, ...period });
}

function card(signal, task) {
  return el(
    "li",
    el(
      "a.card.signal",
      { href: address(signal, task), "data-key": signal.id },
      el(
        "span.signal-name",
        el("span.badge.hot", capital(signal.kind)),
        el("span", el("bdi", signal.term), signal.reaction && [" and ", el("bdi", signal.reaction)]),
        el("span.chip", taskName(signal.task)),
      ),
      el("span.signal-place", signal.place_name ?? "Everywhere"),
      el("span", figures(signal)),
      el("time.muted", moment(signal.at)),
    ),
  );
}

/** Takes no room while there are none. `task` may be undefined. */
export function signalStrip(task, signal) {
  const strip = el("ul.signals", { "aria-label": "Signals" });
  const paint = painter(strip, (signals) => signals.map((each) => card(each, task)));
  return [poll(async () => paint(await get("signals", { task })), 2000, signal), strip];
}
