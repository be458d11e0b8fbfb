// A map in SVG: areas shaded by reports against expected, and disasters as points.

import { button, el, fill, svg } from "./dom.js";

// The lowest ratio of each shade.
const SHADES = [
  [4, "far", "4× or more"],
  [2, "high", "2–4×"],
  [1.4, "raised", "1.4–2×"],
  [0.7, "usual", "As expected"],
  [0, "low", "Fewer"],
];
const ZOOMS = [1, 2, 4, 8];

export const shadeOf = ({ ratio }) => (ratio === null ? "unrated" : SHADES.find(([lowest]) => ratio >= lowest)[1]);

export const mapKey = () =>
  el(
    "p.chart-key",
    [
      ...SHADES.toReversed(),
      [0, "unrated", "Not compared"],
      [0, "signalled", "Signal"],
      [0, "disaster", "Disaster"],
    ].map(([, shade, name]) => el("span", el(`i.shade.${shade}`), name)),
  );

/** As `Outlines.point` does in Python. */
function project(panels, { lat, lon }) {
  const cos = (degrees) => Math.cos((degrees * Math.PI) / 180);
  for (const panel of panels) {
    const east = ((((lon - panel.lon + 180) % 360) + 360) % 360) - 180;
    const [x, y] = [panel.x + (panel.scale * east * (cos(panel.lat) + cos(lat))) / 2, panel.y - panel.scale * lat];
    const [left, top, right, bottom] = panel.box;
    if (x >= left && x <= right && y >= top && y <= bottom) return [x, y];
  }
}

/** The map is one stop of the Tab key, and the arrow keys move among its marks. */
function moveByKey(event, marks) {
  const by = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (by) marks.at((marks.indexOf(event.target) + by) % marks.length).focus();
  else if (event.key === "Enter" || event.key === " ") event.target.dispatchEvent(new Event("click"));
  else return;
  event.preventDefault();
  event.stopPropagation();
}

function zoomButtons(frame, drawing) {
  let level = 0;
  const zoom = (by) => () => {
    const middle = [
      (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth,
      (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight,
    ];
    level = Math.min(Math.max(level + by, 0), ZOOMS.length - 1);
    drawing.style.setProperty("--zoom", ZOOMS[level]);
    frame.scrollTo(
      middle[0] * frame.scrollWidth - frame.clientWidth / 2,
      middle[1] * frame.scrollHeight - frame.clientHeight / 2,
    );
  };
  return el(
    "div.zoom",
    button("+", zoom(1), { "aria-label": "Zoom in" }),
    button("−", zoom(-1), { "aria-label": "Zoom out" }),
  );
}

/**
 * `show(marks, chosen key)` draws areas, which have a `code` and a `shade`, and disasters, which have `lat` and `lon`.
 * Each has a `key` and a `label`. `hover(text or null)` follows the pointer and the focus.
 */
export function map(outlines, name, { choose, hover }) {
  const { width, height, panels, shapes, dots, names } = outlines;
  const [layer, top] = [svg("g.marks-layer"), svg("g.outlines", { "aria-hidden": "true" })];
  const points = svg("g");
  const drawing = svg(
    "svg.map",
    {
      viewBox: `0 0 ${width} ${height}`,
      role: "group",
      "aria-label": name,
      onpointerleave: () => hover(null),
      onfocusout: () => hover(null),
    },
    svg(
      "g",
      { "aria-hidden": "true" },
      panels
        .slice(1)
        .map(({ box: [x, y, right, bottom] }) =>
          svg("rect.inset", { x: x + 4, y, width: right - x - 8, height: bottom - y - 4, rx: 10 }),
        ),
      svg("path.land", { d: outlines.land }),
      Object.entries(shapes).map(([code, d]) =>
        svg("path.land", { d, onpointerenter: () => hover(`${names[code]}: no reports`) }),
      ),
    ),
    layer,
    top,
    points,
  );
  const frame = el("div.map-frame", drawing);
  frame.style.aspectRatio = `${width} / ${height}`;
  let [nodes, latest, stop] = [new Map(), new Map()];

  // A dot is a stroke of no length, so that it keeps its size at any zoom.
  const dot = ([x, y]) => ["rim", "core"].map((part) => svg(`path.${part}`, { d: `M${x} ${y}h0.01` }));

  function create({ key, code, ...mark }) {
    const spot = code ? dots[code] : project(panels, mark);
    if (!spot && !shapes[code]) return null;
    const tell = () => hover(latest.get(key).label);
    const onfocus = () => {
      tell();
      makeStop(key);
    };
    return svg(
      "g",
      { role: "button", onclick: () => choose(latest.get(key)), onpointerenter: tell, onfocusin: onfocus },
      shapes[code] && svg("path.shape", { d: shapes[code] }),
      spot && dot(spot),
    );
  }

  function makeStop(key) {
    stop = key;
    for (const [each, node] of nodes) node.setAttribute("tabindex", each === key ? 0 : -1);
  }

  /** A mark keeps its node, and so its focus, while its figures move. */
  function show(marks, chosen) {
    const before = nodes;
    latest = new Map(marks.map((mark) => [mark.key, mark]));
    nodes = new Map(marks.map((mark) => [mark.key, before.get(mark.key) ?? create(mark)]).filter(([, node]) => node));
    for (const [key, node] of before) if (!nodes.has(key)) node.remove();
    for (const [key, node] of nodes) {
      const { code, shade, label } = latest.get(key);
      node.setAttribute(
        "class",
        `mark shade ${shade ?? "disaster"}${code && dots[code] && latest.get(key).signalled ? " signalled" : ""}`,
      );
      node.setAttribute("aria-label", label);
      node.setAttribute("aria-pressed", key === chosen);
      if (!node.parentNode) (code && !dots[code] ? layer : points).append(node);
    }
    const outline =
      (kind) =>
      ({ code }) =>
        shapes[code] && svg(`path.${kind}`, { d: shapes[code] });
    fill(
      top,
      marks.filter((mark) => mark.signalled).map(outline("signalled")),
      marks.filter((mark) => mark.key === chosen).map(outline("chosen")),
    );
    makeStop([stop, chosen].find((key) => nodes.has(key)) ?? nodes.keys().next().value);
  }

  frame.addEventListener("keydown", (event) => event.target !== frame && moveByKey(event, [...nodes.values()]));
  return { node: el("div.map-box", frame, zoomButtons(frame, drawing)), show };
}
