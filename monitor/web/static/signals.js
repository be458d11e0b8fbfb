// The newest signals, each a link to its point on the trend.

import { get, poll } from "./api.js";
import { el, painter } from "./dom.js";
import { capital, moment, number } from "./format.js";
import { link } from "./place.js";

function figures({ kind, observed, expected, window_minutes }) {
  const within = kind === "burst" ? `in ${window_minutes} minutes` : "so far that day";
  return `${number(observed)} ${within}, ${number(expected)} expected`;
}

function card(signal, task) {
  const at = Math.floor(Date.parse(signal.at) / 1000);
  const burst = signal.kind === "burst";
  const old = Date.now() / 1000 - at > 14 * 86_400;
  const period = burst ? { span: "minutes", end: at + 600 * signal.window_minutes } : { end: old && at + 3 * 86_400 };
  const href = link("trends", { task, of: signal.task, term: signal.term, at, ...period });
  return el("li", el("a.card.signal", { href, "data-key": signal.id },
    el("span.signal-name", el("span.badge.hot", capital(signal.kind)), el("bdi", signal.term), el("span.chip", signal.task)),
    el("span", figures(signal)),
    el("time.muted", moment(signal.at)),
  ));
}

/** Takes no room while there are none. `task` may be undefined. */
export function signalStrip(task, signal) {
  const strip = el("ul.signals", { "aria-label": "Signals" });
  const paint = painter(strip, (signals) => signals.map((each) => card(each, task)));
  return [poll(async () => paint(await get("signals", { task })), 2000, signal), strip];
}
