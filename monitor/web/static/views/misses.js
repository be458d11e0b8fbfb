// What a task's keywords miss, and the words that would find it.

import { chosenTask } from "../address.js";
import { get, poll, send } from "../api.js";
import { button, el, empty, hints, loading, once, painter, shortcuts, toast } from "../dom.js";
import { count, moment, number } from "../format.js";
import { aggregateNote, postText } from "../post.js";
import { facts, teachingHeading } from "./teaching.js";

function estimate({ posts, sampled, found, missed, margin, since }) {
  const share = found + missed > 0 ? `${Math.round((100 * missed) / (found + missed))}%` : "–";
  return el(
    "section.card.estimate",
    el(
      "dl.facts",
      facts([
        ["Reports found", number(found)],
        ["Reports missed, about", [number(missed), margin > 0 && el("small", ` ± ${number(margin)}`)]],
        ["Share missed", share],
      ]),
    ),
    el(
      "p.muted",
      `From a random ${number(sampled)} of ${count(posts, "post")} since ${moment(1000 * since)}. `,
      "The model judges them, so read the examples before you trust the figure.",
    ),
  );
}

export function misses(tasks, signal) {
  const task = chosenTask(tasks);
  const answered = [];
  let shown = null;
  let busy = false;

  /** `accepted` is true, false, or null to take an answer back. */
  async function rule({ word, concept }, accepted) {
    if (busy) return;
    busy = true;
    try {
      show(await send("misses", { task: task.name, word, concept, accepted }));
      if (accepted !== null) answered.push({ word, concept });
      toast(
        {
          true: `“${word}” is a keyword now, on every worker.`,
          false: `“${word}” will not be suggested again.`,
          null: `The answer for “${word}” is taken back.`,
        }[accepted],
      );
    } catch (error) {
      toast(`Nothing changed. ${error.message}`);
    }
    busy = false;
  }

  const keyed = (key, first, text) => [first && el("kbd", { "aria-hidden": "true" }, key), text];
  const suggestion = (each, at) =>
    el(
      "li.suggestion",
      el(
        "header",
        el("h3", el("bdi", each.word)),
        el("span.muted", `${count(each.sampled, "report")} in the sample, about ${number(each.missed)} in all`),
        button(
          keyed("A", !at, "Add as a keyword"),
          once(() => rule(each, true)),
          { class: at ? "" : "primary", "aria-label": `Add as a keyword: ${each.word}`, "data-key": `add ${at}` },
        ),
        button(
          keyed("D", !at, "Dismiss"),
          once(() => rule(each, false)),
          { class: "quiet", "aria-label": `Dismiss ${each.word}`, "data-key": `dismiss ${at}` },
        ),
      ),
      el(
        "ul",
        each.examples.map((example) => el("li", postText(example))),
      ),
    );
  const ruled = (title, words) =>
    words.length > 0 &&
    el(
      "section",
      el("h2", title),
      el(
        "ul",
        words.map((each) =>
          el(
            "li",
            el("bdi", each.word),
            button(
              "Take back",
              once(() => rule(each, null)),
              { class: "quiet", "aria-label": `Take back ${each.word}` },
            ),
          ),
        ),
      ),
    );

  function suggestions({ suggestions: all, sampled, sampling }) {
    if (all.length) return el("ol.card.rows", all.map(suggestion));
    if (!sampling)
      return empty(
        "No sample is drawn",
        "It takes ",
        el("code", "retraining.enabled"),
        ", and ",
        el("code", "misses.sample_per_minute"),
        " above 0.",
      );
    if (!sampled)
      return empty(
        "No sample yet",
        "A sample of the posts is searched every minute. For a whole file, run ",
        el("code", `monitor misses ${task.name} FILE`),
        ".",
      );
    return empty(
      "No word to suggest",
      task.keywords.length
        ? "A word is suggested once two people have used it in a report."
        : "This task has no keywords. More labels teach it which posts to look at.",
    );
  }

  const body = el("div.misses", loading());
  const paint = painter(body, (data) => [
    data.sampled > 0 && estimate(data),
    el(
      data.rulings.length ? "div.with-side" : "div",
      el("section", el("h2", "Suggested keywords"), suggestions(data)),
      data.rulings.length > 0 &&
        el(
          "aside.card.rulings",
          ruled(
            "Added keywords",
            data.rulings.filter((each) => each.accepted),
          ),
          ruled(
            "Dismissed",
            data.rulings.filter((each) => !each.accepted),
          ),
        ),
    ),
  ]);

  function show(data) {
    shown = data;
    paint(data);
  }

  /** The suggestions hold still while there are any, so that a key answers the one that was read. */
  async function refresh() {
    const [before, latest] = [shown, await get("misses", { task: task.name })];
    if (shown === before)
      show({ ...latest, suggestions: shown?.suggestions.length ? shown.suggestions : latest.suggestions });
  }

  const answerFirst = (accepted) => once(() => shown?.suggestions.length && rule(shown.suggestions[0], accepted));
  shortcuts(
    {
      a: answerFirst(true),
      d: answerFirst(false),
      u: once(() => !busy && answered.length && rule(answered.pop(), null)),
    },
    signal,
  );
  return [
    teachingHeading(
      "A post with no keyword is never judged. A random sample of such posts shows what that costs.",
      tasks,
      task,
    ),
    aggregateNote([task]),
    poll(refresh, 15_000, signal),
    body,
    hints([["A"], "add the first word"], [["D"], "dismiss it"], [["U"], "undo"]),
  ];
}
