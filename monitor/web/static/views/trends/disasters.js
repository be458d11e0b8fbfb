// Disasters, each with its place and the latest toll that a post gave.

import { here, link, remember } from "../../address.js";
import { get, poll } from "../../api.js";
import { button, el, empty, loading, painter } from "../../dom.js";
import { capital, count, DAY, moment, number } from "../../format.js";
import { outward } from "../../post.js";
import { periodPicker, postsBehind, rangeText, steady } from "./parts.js";

function where({ name, place_name }) {
  if (!place_name) return "Place unknown";
  return name && !place_name.startsWith(`${name},`) && name !== place_name ? `${name}, ${place_name}` : place_name;
}

export const disasterText = (disaster) =>
  [
    `${capital(disaster.term)}: ${where(disaster)}`,
    count(disaster.reports, "post"),
    ...disaster.toll.map((each) => `${number(each.count)} ${each.of}`),
  ].join(", ");

function source({ at, source, url }) {
  const from = `a post${source ? ` on ${source}` : ""}`;
  return ["from ", outward("a", url, from) || from, ` of ${moment(at)}`];
}

export function disasterCard(disaster, chosen, choose) {
  const { id, task, term, place, at, toll } = disaster;
  const seconds = Math.floor(Date.parse(at) / 1000);
  const sources = Map.groupBy(toll, (each) => each.alert);
  return el(
    chosen ? "article.card.event.chosen" : "article.card.event",
    el("h2", el("i.shade.disaster"), el("bdi", capital(term)), el("time.muted", { datetime: at }, moment(at))),
    el("p", where(disaster)),
    el(
      "dl.facts",
      [...toll, { of: "posts", count: disaster.reports }].map((each) =>
        el("div", el("dt", capital(each.of)), el("dd", number(each.count))),
      ),
    ),
    el(
      "ul.footnote",
      sources.size
        ? Array.from(sources.values(), (same) =>
            el("li", `${capital(same.map((each) => each.of).join(" and "))}: `, source(same[0]), ", unverified."),
          )
        : el("li", "No post has given a toll."),
    ),
    el(
      "p.actions",
      el(
        "a",
        {
          href: link("trends", {
            task: here().task,
            of: task,
            term,
            place,
            span: "minutes",
            at: seconds,
            end: seconds + 3600,
          }),
        },
        "Trend",
      ),
      place &&
        here().show !== "map" &&
        el(
          "a",
          {
            href: link("trends", {
              task: here().task,
              show: "map",
              place,
              event: id,
              end: seconds + DAY < Date.now() / 1000 && seconds + DAY,
            }),
          },
          "Map",
        ),
      button("Show posts", choose, { "data-key": `event ${id}` }),
    ),
  );
}

export function showDisaster(posts, { id, task, term, place, start, ...disaster }) {
  const nothing = empty(
    "No casualty reports are stored",
    "Posts that only mention a hazard count towards a disaster, but raise no alert and are not kept.",
  );
  posts.show(
    `${capital(term)}: ${where(disaster)}`,
    { task, term, place, start, end: start + 7 * DAY },
    { nothing, state: id },
  );
}

export function disasters(tasks, task, signal) {
  const [periods, list, posts] = [periodPicker("month"), el("div.disasters", loading()), postsBehind(tasks, signal)];
  const inOrder = steady(list, (each) => each.id);
  let data;
  const paint = painter(list, ([found, chosen, range]) =>
    found.length
      ? found.map((each) => disasterCard(each, each.id === chosen, () => choose(each.id)))
      : empty(
          "No disasters",
          `None was found from ${range}. One appears here within minutes when many posts tell of a hazard in one place.`,
        ),
  );

  function choose(event) {
    remember({ event });
    draw();
    posts.reveal();
  }

  function draw() {
    paint([inOrder(data.disasters), here().event, rangeText(data)]);
    const chosen = data.disasters.find((each) => each.id === here().event);
    if (chosen) showDisaster(posts, chosen);
    else posts.show();
  }

  async function refresh() {
    data = await get("map", { task, ...periods.asked });
    if (!signal.aborted) draw();
  }

  return [el("div.filters-row", periods.nodes), poll(refresh, 3000, signal), list, posts.node];
}
