// Starts the page: sign-in, the connection's state, and the view that the address names.

import { carryTask, here, memory } from "./address.js";
import { get, poll, token } from "./api.js";
import { el, field, fill, loading, refocus } from "./dom.js";
import { learnTitles } from "./format.js";
import { askName, ownName } from "./triage.js";
import { alerts } from "./views/alerts.js";
import { labels } from "./views/labels.js";
import { misses } from "./views/misses.js";
import { models } from "./views/models.js";
import { review } from "./views/review.js";
import { today } from "./views/today.js";
import { trends } from "./views/trends.js";
import { tryText } from "./views/try.js";

// A view takes the tasks and a signal that aborts when it is left, and returns its nodes.
const VIEWS = new Map(Object.entries({ today, alerts, trends, review, labels, misses, models, try: tryText }));
// These have tabs of their own, under the one that opens Review.
const TEACHING = ["labels", "misses", "models"];
const main = document.querySelector("main");
const signOut = document.querySelector("#sign-out");
let visit = new AbortController();
let tasks = null;
// What is remembered of the view on show, for when it is left.
let left = {};

function leave() {
  visit.abort();
  visit = new AbortController();
  return visit.signal;
}

function show(event) {
  if (!tasks) return;
  const view = VIEWS.has(here().view) ? here().view : "today";
  const key = view === main.dataset.view && document.activeElement.dataset.key;
  main.dataset.view = view;
  if (event) left.scrolled = scrollY;
  left = memory();
  fill(main, VIEWS.get(view)(tasks, leave()));
  carryTask();
  for (const tab of document.querySelectorAll(".top nav a")) {
    tab.ariaCurrent = tab.hash.startsWith(`#${TEACHING.includes(view) ? "review" : view}`) ? "page" : null;
    if (tab.ariaCurrent) document.title = `${tab.textContent} · Monitor`;
  }
  if (!event) return;
  returnTo(memory().scrolled ?? 0, visit.signal);
  refocus(key);
}

/** A view grows as its data comes, so the place may be out of reach at first. */
function returnTo(top, signal) {
  const observer = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= top - 1) observer.disconnect();
  });
  scrollTo(0, top);
  observer.observe(main);
  AbortSignal.any([signal, AbortSignal.timeout(3000)]).addEventListener("abort", () => observer.disconnect());
}

function start() {
  const load = async () => {
    tasks = await get("tasks");
    learnTitles(tasks);
    signOut.hidden = !token.get();
    document.body.classList.remove("locked");
    show();
  };
  fill(main, poll(load, 2000, leave()), loading());
}

function signIn() {
  const refused = Boolean(token.get());
  if (!refused && main.querySelector(".sign-in")) return;
  leave();
  token.set(null);
  tasks = null;
  signOut.hidden = true;
  document.body.classList.add("locked");
  const rules = { required: true, pattern: " *[!-~]+ *", title: "ASCII characters, without spaces" };
  const input = el("input", { type: "password", autocomplete: "current-password", ...rules });
  const onsubmit = (event) => {
    event.preventDefault();
    token.set(input.value.trim());
    start();
  };
  fill(
    main,
    el(
      "form.card.sign-in",
      { onsubmit },
      el("h1", "Sign in"),
      el(
        "p.muted",
        "Enter the value of this worker's setting ",
        el("code", "web.token"),
        ". It is kept until you close the tab.",
      ),
      field("Token", input),
      el("p.problem", { role: "alert" }, refused && "That is not this worker's token."),
      el("button.primary", "Sign in"),
    ),
  );
  input.focus();
}

async function checkConnection() {
  let [state, text, warning] = ["up", "Connected", ""];
  try {
    const response = await fetch("readyz", { signal: AbortSignal.timeout(8000) });
    const cause = (await response.text()).trim();
    if (!response.ok && !response.headers.get("Content-Type").startsWith("text/plain")) throw new Error();
    if (!response.ok) [state, text, warning] = ["waiting", "Not ready", `The worker is not judging posts: ${cause}.`];
  } catch {
    [state, text, warning] = [
      "down",
      "Disconnected",
      "The worker does not answer, so this may be out of date. Trying again…",
    ];
  }
  const [status, banner] = document.querySelectorAll("#status, #banner");
  if (status.className === state && banner.textContent === warning) return;
  fill(status, text).className = state;
  fill(banner, warning).hidden = !warning;
}

const name = document.querySelector("#name");
const showName = () => fill(name, ownName() || "Your name");

history.scrollRestoration = "manual";
addEventListener("renamed", showName);
name.addEventListener("click", askName);
showName();
addEventListener("hashchange", show);
addEventListener("unauthorized", signIn);
document.querySelector("#skip").addEventListener("click", () => refocus());
signOut.addEventListener("click", () => {
  token.set(null);
  location.reload();
});
poll(checkConnection, 2000, new AbortController().signal);
start();
