// Labelling by keyboard. Scores are not shown, as they would sway the answer.

import { poll, send } from "../api.js";
import { button, el, empty, fill, heading, hints, painter, shortcuts, toast } from "../dom.js";
import { capital, number, words } from "../format.js";
import { chosenTask, link, taskPicker } from "../place.js";
import { aggregateNote, legend, postText } from "../post.js";

// The worker is told of this many posts to pass over.
const MEMORY = 1000;

function className(task, label) {
  if (task.classes.length > 2) return capital(words(label));
  return label === task.classes[0] ? `Yes, ${words(label)}` : "No";
}

export function review(tasks, signal) {
  const task = chosenTask(tasks);
  const top = heading("Review", "Label the posts that would teach the model most.", taskPicker(tasks, task.name));
  if (task.aggregate) return [top, aggregateNote([task]), empty("Nothing to review", "This task keeps no posts.")];

  const queue = [];
  const answers = [];
  const skipped = [];
  let counts = null;
  let exhausted = false;
  let restUntil = 0;
  // Answers and undoings are sent in the order in which they were given.
  let sending = Promise.resolve();

  const message = ({ offer: { origin, post }, label }) => ({ message: { task: task.name, label, origin, post } });
  const inTurn = (job) => (sending = sending.then(job));
  const isNew = ({ post }) => ![...queue, ...answers.map((each) => each.offer)].some((each) => each.post.id === post.id);

  async function refill() {
    if (queue.length > 5 || Date.now() < restUntil) return;
    const skip = [...skipped.slice(-MEMORY), ...[...queue, ...answers.slice(-50).map((each) => each.offer)].map((each) => each.post.id)];
    const { offers, ...totals } = await send("review", { task: task.name, skip });
    queue.push(...offers.filter((offer) => isNew(offer) && !skipped.includes(offer.post.id)));
    counts = totals;
    exhausted = !offers.length;
    if (exhausted) restUntil = Date.now() + 3000;
    draw();
  }

  function answer(label) {
    if (!queue.length) return;
    const given = { offer: queue.shift(), label };
    answers.push(given);
    draw();
    inTurn(async () => {
      try {
        counts = await send("labels", message(given));
        given.saved = true;
      } catch (error) {
        toast(`Not saved. ${error.message}`);
        answers.splice(answers.indexOf(given), 1);
        // A post that the worker refuses, a deleted one say, would be refused again.
        if (error.status === 400) skipped.push(given.offer.post.id);
        else queue.unshift(given.offer);
      }
      draw();
    });
  }

  function undo() {
    inTurn(async () => {
      const given = answers.findLast((each) => each.saved);
      if (!given) return;
      try {
        counts = await send("labels", message(given), "DELETE");
        answers.splice(answers.indexOf(given), 1);
        queue.unshift(given.offer);
        toast("The last label is withdrawn.");
      } catch (error) {
        toast(`Not undone. ${error.message}`);
      }
      draw();
    });
  }

  function skip() {
    if (queue.length) skipped.push(queue.shift().post.id);
    draw();
  }

  const choice = (key, text, act, kind = "") => button([el("kbd", { "aria-hidden": "true" }, key), text], act, { class: kind, "aria-keyshortcuts": key });
  const choices = el("div.choices",
    task.classes.map((label, index) => choice(String(index + 1), className(task, label), () => answer(label), "answer")),
    choice("S", "Skip", skip, "quiet"),
  );
  const undoing = choice("U", "Undo the last", undo, "quiet");
  const [stage, totals, recent] = [el("div.stage", { "aria-live": "polite" }), el("dl.facts"), el("ol.answers")];
  const paintStage = painter(stage, ([offer, none]) => {
    if (offer) return postText(offer.post.text, offer.evidence);
    if (!none) return empty("Choosing posts…");
    return empty("Nothing to review just now", "Posts that hold a keyword gather here as they arrive. You can also mark ", el("a", { href: link("alerts", { task: task.name }) }, "alerts"), " wrong.");
  });

  function draw() {
    paintStage([queue[0], !queue.length && exhausted]);
    choices.hidden = !queue.length;
    undoing.hidden = !answers.length;
    const facts = counts ? [["Labels", counts.labels], ["In the pool", counts.pool], ["This sitting", answers.length]] : [];
    fill(totals, facts.map(([name, value]) => el("div", el("dt", name), el("dd", number(value)))));
    fill(recent, answers.slice(-5).reverse().map(({ offer, label }) =>
      el("li", el("strong", className(task, label)), el("p", { dir: "auto" }, offer.post.text))));
  }

  // A held key would label posts that nobody has read.
  const once = (act) => (event) => event.repeat || act();
  const keys = task.classes.slice(0, 9).map((label, index) => [index + 1, label]);
  if (task.classes.length === 2) keys.push(["y", task.classes[0]], ["n", task.classes[1]]);
  shortcuts({ ...Object.fromEntries(keys.map(([key, label]) => [key, once(() => answer(label))])), s: once(skip), u: once(undo) }, signal);
  draw();
  return [
    top,
    poll(refill, 1000, signal),
    el("div.with-side",
      el("div",
        el("section.card.question", el("h2", el("span", "Is this true of the post?"), task.description || capital(words(task.classes[0]))), stage, choices),
        el("div.keys", legend(), task.classes.length === 2 && hints([["Y", "N"], "answer too"])),
      ),
      el("aside.card.progress", totals,
        el("p.muted", "New labels start a round of retraining. ", el("a", { href: link("models", { task: task.name }) }, "Models"), " shows what came of it."),
        recent, undoing),
    ),
  ];
}
