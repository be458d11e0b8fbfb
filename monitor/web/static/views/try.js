// Any text, judged by every task, with the reason for each verdict. Nothing is stored or counted.

import { send } from "../api.js";
import { button, el, empty, field, fill, heading } from "../dom.js";
import { either, languageName, modelName, score, words } from "../format.js";
import { details, factList, languageNote, legend, meter, placeLink, postText, viewScores } from "../post.js";

const EXAMPLES = [
  "My mom was diagnosed with cancer last week",
  "Flu shots are free at the pharmacy on Saturday",
  "Two neighbours were injured when the earthquake hit Napa last night",
  "Started sertraline on Monday and it makes me so dizzy",
];

/** With as many digits as it takes to tell the two apart. */
function comparison({ score: value, threshold, positive }) {
  const digits = [2, 3, 4].find((each) => score(value, each) !== score(threshold, each)) ?? 2;
  return `Its score, ${score(value, digits)}, ${positive ? "reaches" : "is below"} the threshold of ${score(threshold, digits)}.`;
}

function whyUnscored(task, { lang, skipped }) {
  if (!skipped.includes(task.name))
    return [
      "No alert",
      `No keyword: the text names no ${either(task.keywords.map(words))} on this task's list, so it is not scored.`,
    ];
  return ["Skipped", `The text reads as ${languageName(lang)}, which this task does not watch.`];
}

/** What to do about a text that every task has skipped. */
const advice = (lang) =>
  el(
    "p.note",
    el("strong", `No task watches ${languageName(lang)}. `),
    "To have such posts judged, add ",
    el("code", lang),
    " to the setting ",
    el("code", "languages"),
    ". A language with no built-in lists also needs a task file with its own words.",
  );

function verdict(reading, task, result) {
  const { text, lang } = reading;
  const head = (kind, outcome) =>
    el(
      "header",
      el("span.chip", task.title),
      el(`h2.${kind}`, outcome),
      result && el("span.muted", modelName(result.model)),
    );
  if (!result) {
    const [outcome, reason] = whyUnscored(task, reading);
    return el("li.card.verdict-card.unscored", head("no", outcome), el("p.muted", reason));
  }
  if (result.error)
    return el(
      "li.card.verdict-card",
      head("no", "Not judged"),
      el("p.problem", `The encoder failed on this text: ${result.error}.`),
    );
  const raised = task.aggregate ? "Counted" : "Alert";
  return el(
    "li.card.verdict-card",
    result.positive ? head("yes", `${raised}: ${words(result.label)}`) : head("no", "No alert"),
    el("p.muted", task.description),
    postText({ ...result, text, lang }),
    el("p.meta", details(result), placeLink(result.place, result.where), languageNote(lang)),
    factList(result),
    el(
      "div.why",
      el(
        "div",
        el("p", comparison(result)),
        meter(result.score, result.positive ? "yes" : "whole", result.threshold),
        result.positive &&
          task.aggregate &&
          el("p.muted", "In aggregate mode a report is counted, and raises no alert."),
      ),
      viewScores(result, { quoting: true }),
    ),
  );
}

export function tryText(tasks) {
  const box = el("textarea", { rows: 3, dir: "auto", placeholder: "Type or paste a post" });
  const prompt = empty("Nothing to judge yet", "Type a post above, or pick an example.");
  const results = el("div", { "aria-live": "polite" }, prompt);
  let timer;

  async function judge() {
    clearTimeout(timer);
    const text = box.value;
    if (!text.trim()) return fill(results, prompt);
    let answer;
    try {
      const { results: found, ...reading } = await send("try", { text: text.toWellFormed() });
      const pairs = tasks.map((task) => [task, found.find((result) => result.task === task.name)]);
      const rank = (result) => (result ? result.positive + result.score : -1);
      pairs.sort(([, one], [, other]) => rank(other) - rank(one));
      answer = [
        reading.skipped.length === tasks.length && advice(reading.lang),
        el(
          "ul.verdicts",
          pairs.map(([task, result]) => verdict({ ...reading, text }, task, result)),
        ),
        found.length > 0 && legend(),
      ];
    } catch (error) {
      answer = el("p.problem", error.message);
    }
    if (text === box.value) fill(results, answer);
  }

  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(judge, 300);
  });
  const example = (text) =>
    button(
      text,
      () => {
        box.value = text;
        judge();
      },
      { class: "example" },
    );
  return [
    heading("Try a text", "See why a post would or would not raise an alert. Nothing typed here is stored or counted."),
    el("div.card.try", field("Text", box), el("div.examples", EXAMPLES.map(example))),
    results,
  ];
}
