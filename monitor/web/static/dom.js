// Building blocks of every view. A string child is always a text node: nothing here parses markup.

function build(node, classes, children) {
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  if (classes.length) node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** el("p.note", {title: "optional"}, ...children). Arrays are flattened; false, null and "" are dropped. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, children);
}

export function svg(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const keyed = (node, key) => (key ? node.querySelector(`[data-key="${CSS.escape(key)}"]`) : null);
let awaitedKey;

/** Focuses the control with this `data-key`; until a painter has drawn it, <main> holds the focus. */
export function refocus(key) {
  const main = document.querySelector("main");
  awaitedKey = key;
  (keyed(main, key) || main).focus({ preventScroll: true });
}

/** A function that draws data into the node when it has changed. Focus returns to the same `data-key`. */
export function painter(node, draw) {
  let drawn;
  return (data) => {
    const next = JSON.stringify(data);
    if (next === drawn) return;
    drawn = next;
    const active = document.activeElement;
    const key = node.contains(active) ? active.dataset.key : active.matches("main") && awaitedKey;
    fill(node, draw(data));
    keyed(node, key)?.focus({ preventScroll: true });
  };
}

export const button = (text, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, text);

export const field = (name, control) => el("label.field", el("span", name), control);

export const heading = (title, lead, ...beside) =>
  el("header.heading", el("div", el("h1", title), el("p", lead)), beside);

export const empty = (title, ...advice) => el("div.empty", el("h2", title), el("p", advice));

/** Gives way to a problem shown before it. */
export const loading = () => el("div.empty.loading", el("h2", "Loading…"));

export const hints = (...pairs) =>
  el(
    "p.hints",
    pairs.map(([keys, action]) =>
      el(
        "span",
        keys.map((key) => el("kbd", key)),
        action,
      ),
    ),
  );

let toastTimer;

/** Says what has just happened, to screen readers too. It stays longer if it offers buttons. */
export function toast(message, ...offers) {
  const node = fill(document.querySelector("#toast"), el("span", message), offers);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(node), offers.length ? 12_000 : 6000);
}

/** A modal form whose button says `action`. Resolves to its values by name, or to null if it is cancelled. */
export function ask(title, action, ...controls) {
  const form = el(
    "form",
    { method: "dialog" },
    el("h2", { id: "asking" }, title),
    controls,
    el(
      "div.actions",
      button("Cancel", () => dialog.close()),
      el("button.primary", { value: "yes" }, action),
    ),
  );
  const dialog = el("dialog.card", { "aria-labelledby": "asking" }, form);
  document.querySelector("main").append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue ? Object.fromEntries(new FormData(form)) : null);
    });
  });
}

/** `options` maps values to their names. */
export const select = (options, chosen, attributes) =>
  el(
    "select",
    attributes,
    Object.entries(options).map(([value, name]) => el("option", { value, selected: value === chosen }, name)),
  );

/** The second half of a double click, or a held key, would act on something that nobody has read. */
export const once = (act) => (event) => event.detail > 1 || event.repeat || act();

/** Single keys act until `signal` aborts, but not while the user types or holds a modifier. */
export function shortcuts(actions, signal) {
  const listener = (event) => {
    const action = actions[event.key.toLowerCase()];
    const typing = event.target.closest("input:not([type=radio], [type=checkbox]), textarea, select, dialog");
    const choosing = event.target.type === "radio" && event.key.startsWith("Arrow");
    if (!action || typing || choosing || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  };
  document.addEventListener("keydown", listener, { signal });
}
