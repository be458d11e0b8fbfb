// Labelling by keyboard. Scores are not shown, as they would sway the answer.

import { chosenTask, link } from "../address.js";
import { poll, send } from "../api.js";
import { button, el, empty, fill, hints, once, painter, shortcuts, toast } from "../dom.js";
import { capital, number, words } from "../format.js";
import { aggregateNote, legend, postText } from "../post.js";
import { className, facts, teachingHeading } from "./teaching.js";
import { give, isUnsaved, takeBack, watchUnsaved } from "./unsaved.js";

// The worker is told of this many posts to pass over.
const MEMORY = 1000;
// The model may doubt an answer of this sitting too, but only once it is this many steps old.
const FRESH = 50;

export function review(tasks, signal) {
  const task = chosenTask(tasks);
  const top = teachingHeading("Label the posts that would teach the model most.", tasks, task);
  if (task.aggregate) return [top, aggregateNote([task]), empty("Nothing to review", "This task keeps no posts.")];

  const queue = [];
  // What was done in this sitting, in order: an offer with its answer, or, if it was skipped, without one.
  const steps = [];
  let totals = null;
  let exhausted = false;
  let restUntil = 0;

  function passedOver() {
    const recent = steps.filter(({ answer }, at) => !answer || isUnsaved(answer) || at >= steps.length - FRESH);
    return [...recent.slice(-MEMORY).map((step) => step.offer), ...queue].map((offer) => offer.post.id);
  }

  async function refill() {
    if (queue.length > 5 || Date.now() < restUntil) return;
    const { offers, ...rest } = await send("review", { task: task.name, skip: passedOver() });
    const known = new Set(passedOver());
    queue.push(...offers.filter((offer) => !known.has(offer.post.id)));
    totals = rest;
    exhausted = !offers.length;
    if (exhausted) restUntil = Date.now() + 3000;
    draw();
  }

  /** With no label, it skips the post. */
  function advance(label) {
    const offer = queue.shift();
    if (!offer) return;
    const { origin, post, was } = offer;
    steps.push({ offer, answer: label && give({ task: task.name, label, origin, post, checked: Boolean(was) }) });
    draw();
  }

  function undo() {
    const step = steps.pop();
    if (!step) return;
    queue.unshift(step.offer);
    if (step.answer) takeBack(step.answer);
    toast(step.answer ? "Your answer is taken back." : "The skipped post is back.");
    draw();
  }

  const choice = (key, text, act, kind) =>
    button([el("kbd", { "aria-hidden": "true" }, key), text], once(act), { class: kind, "aria-keyshortcuts": key });
  const choices = el(
    "div.choices",
    task.classes.map((label, index) =>
      choice(String(index + 1), className(task, label), () => advance(label), "answer"),
    ),
    choice("S", "Skip", advance, "quiet"),
  );
  const undoing = choice("U", "Undo the last step", undo, "quiet");
  const [stage, figures, rounds, recent] = [
    el("div.stage", { "aria-live": "polite" }),
    el("dl.facts"),
    el("span"),
    el("ol.answers"),
  ];
  const paintStage = painter(stage, ([offer, none]) => {
    if (offer)
      return el(
        "div",
        offer.was &&
          el(
            "p.note",
            `This post was labelled “${className(task, offer.was)}”, which the model strongly doubts. Your answer settles that.`,
          ),
        postText({ ...offer, text: offer.post.text }),
      );
    if (!none) return empty("Choosing posts…");
    return empty(
      "Nothing to review just now",
      "Posts gather here as they arrive. You can also mark ",
      el("a", { href: link("alerts", { task: task.name }) }, "alerts"),
      " wrong.",
    );
  });

  const stepRow = ({ offer, answer }) =>
    el(
      "li",
      el("strong", answer ? className(task, answer.message.label) : "Skipped"),
      isUnsaved(answer) && el("span.badge.hot", "Unsaved"),
      postText({ text: offer.post.text, lang: offer.lang }),
    );

  function draw() {
    paintStage([queue[0], !queue.length && exhausted]);
    choices.hidden = !queue.length;
    undoing.hidden = !steps.length;
    const answered = steps.filter((step) => step.answer).length;
    fill(
      figures,
      totals &&
        facts([
          ["Labels", number(totals.labels)],
          ["In the pool", number(totals.pool)],
          ["This sitting", number(answered)],
        ]),
    );
    fill(rounds, totals?.rounds);
    fill(recent, steps.slice(-5).reverse().map(stepRow));
  }

  // A post that the worker refuses, a deleted one say, would be refused again, so it counts as skipped.
  const unsaved = watchUnsaved(({ body, refused, totals: latest }) => {
    if (latest && body.message.task === task.name) totals = latest;
    for (const step of refused ? steps : []) if (step.answer === body) step.answer = null;
    draw();
  }, signal);

  const keys = task.classes.slice(0, 9).map((label, index) => [index + 1, label]);
  if (task.classes.length === 2) keys.push(["y", task.classes[0]], ["n", task.classes[1]]);
  shortcuts(
    {
      ...Object.fromEntries(keys.map(([key, label]) => [key, once(() => advance(label))])),
      s: once(advance),
      u: once(undo),
    },
    signal,
  );
  draw();
  return [
    top,
    poll(refill, 1000, signal),
    unsaved,
    el(
      "div.with-side",
      el(
        "div",
        el(
          "section.card.question",
          el("h2", el("span", "Is this true of the post?"), task.description || capital(words(task.classes[0]))),
          stage,
          choices,
        ),
        el("div.keys", legend(), task.classes.length === 2 && hints([["Y", "N"], "answer too"])),
      ),
      el(
        "aside.card.progress",
        figures,
        el(
          "p.muted",
          rounds,
          " ",
          el("a", { href: link("models", { task: task.name }) }, "Models"),
          " shows what labels have changed.",
        ),
        recent,
        undoing,
      ),
    ),
  ];
}
