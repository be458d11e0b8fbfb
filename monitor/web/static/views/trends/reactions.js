// Pairs of a drug and a reaction, with the proportional reporting ratio (PRR) of each.

import { here, remember } from "../../address.js";
import { get, poll } from "../../api.js";
import { button, el, empty, field, loading, painter, svg } from "../../dom.js";
import { either, number, tally, taskName } from "../../format.js";
import { changed, exportButtons, go, postsBehind, steady, table } from "./parts.js";

const COLUMNS = [
  ["Drug and reaction"],
  ["Reports", true],
  ["Authors", true],
  ["Expected", true],
  ["PRR, with its 95% interval"],
];
// The interval is drawn on a logarithmic scale between these ratios.
const [LEAST, MOST, WIDTH] = [0.1, 100, 150];

function interval({ prr, low, high, stands_out, hidden }) {
  if (prr === null) return el("span.muted", hidden ? "Hidden" : "Nothing to compare with");
  const x = (ratio) =>
    4 + ((WIDTH - 8) * Math.log(Math.min(Math.max(ratio, LEAST), MOST) / LEAST)) / Math.log(MOST / LEAST);
  return el(
    "span.interval",
    svg(
      stands_out ? "svg.hot" : "svg",
      { viewBox: `0 0 ${WIDTH} 20`, width: WIDTH, height: 20, "aria-hidden": "true" },
      svg("path.one", { d: `M${x(1)} 0v20` }),
      svg("path.range", { d: `M${x(low)} 10H${x(high)}` }),
      svg("circle", { cx: x(prr), cy: 10, r: 4 }),
    ),
    el("span", el("strong", number(prr)), " ", el("span.muted", `(${number(low)} to ${number(high)})`)),
  );
}

function watchlistForm(exports) {
  const input = el("input", {
    type: "search",
    value: here().products,
    placeholder: "Ozempic, sertraline",
    "data-key": "products",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    go({ products: input.value.trim(), all: null, drug: null, reaction: null });
  };
  return el(
    "form.filters-row",
    { onsubmit },
    field("Products to watch, by any of their names", input),
    el("button", "Narrow"),
    exports,
  );
}

function scope({ watchlist, unknown, pairs, total }) {
  return [
    watchlist.length > 0 &&
      el(
        "p.watchlist",
        "Watching ",
        watchlist.map((name) => el("bdi.chip", name)),
        el("a", { href: changed({ products: null, all: 1 }) }, "Show all drugs"),
      ),
    here().all &&
      el("p.watchlist", "Showing all drugs.", el("a", { href: changed({ all: null }) }, "Back to the watchlist")),
    unknown.length > 0 && el("p.problem", `No medicine is known as ${either(unknown)}.`),
    total > pairs &&
      el(
        "p.footnote",
        `These are the first ${pairs} of ${number(total)} pairs. Name products to see the others, or export them all.`,
      ),
  ];
}

export function reactions(tasks, task, signal) {
  const [caution, watched, figures, posts] = [
    el("div"),
    el("div.scope"),
    el("div", loading()),
    postsBehind(tasks, signal),
  ];
  const isChosen = (pair) => pair.drug === here().drug && pair.reaction === here().reaction;
  const inOrder = steady(figures, (pair) => `${pair.task} ${pair.drug} ${pair.reaction}`);
  const asked = { task, products: here().all ? "," : here().products };
  let data;

  const paintCaution = painter(caution, (text) => el("p.note", text));
  const paintScope = painter(watched, scope);
  const paintTable = painter(figures, ([pairs]) => {
    const several = new Set(pairs.map((pair) => pair.task)).size > 1;
    const row = (pair) => ({
      chosen: isChosen(pair),
      cells: [
        el(
          "span.area",
          button([el("bdi.drug", pair.drug), " and ", el("bdi", pair.reaction)], () => choose(pair), {
            class: "plain",
            "data-key": `pair ${pair.task} ${pair.drug} ${pair.reaction}`,
          }),
          pair.stands_out && el("span.badge.hot", "Stands out"),
          several && el("span.chip", taskName(pair.task)),
        ),
        tally(pair.reports),
        tally(pair.authors),
        pair.expected === null ? "–" : number(pair.expected),
        interval(pair),
      ],
    });
    if (!pairs.length)
      return empty("No reactions yet", "Pairs appear here once posts blame a medicine for a reaction.");
    return el(
      "div.card.ledger.pairs",
      el("div.scrolling", table("Drugs and their reactions", COLUMNS, pairs.map(row))),
      el(
        "p.footnote",
        "A PRR of 3 means that the reaction has three times the share of this drug's reports that it has of all other drugs' reports. The upright line marks 1. All days that are kept are counted.",
      ),
    );
  });

  function choose({ drug, reaction }) {
    remember({ drug, reaction });
    draw();
    posts.reveal();
  }

  function draw() {
    const { watchlist, unknown, pairs, total } = data;
    const pair = pairs.find(isChosen);
    paintCaution(data.caution);
    paintScope({ watchlist, unknown, pairs: pairs.length, total });
    paintTable([inOrder(pairs), pair]);
    posts.show(
      pair && `Posts that blame ${pair.drug} for ${pair.reaction}`,
      pair && { task: pair.task, term: pair.drug, reaction: pair.reaction },
    );
  }

  async function refresh() {
    data = await get("reactions", asked);
    if (!signal.aborted) draw();
  }

  return [
    caution,
    watchlistForm(
      exportButtons(
        "reactions",
        () => asked,
        () => "drugs and reactions",
      ),
    ),
    poll(refresh, 5000, signal),
    watched,
    figures,
    posts.node,
  ];
}
