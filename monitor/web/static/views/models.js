// A task's model versions, what the gate decided, and rollback.

import { chosenTask, link } from "../address.js";
import { get, poll, send } from "../api.js";
import { ask, button, el, empty, loading, once, painter, toast } from "../dom.js";
import { count, moment, number, score } from "../format.js";
import { facts, teachingHeading } from "./teaching.js";

const MAKERS = { starter: "Shipped starter", train: "monitor train", round: "Retraining" };
const VERDICTS = { better: ["Better", ".good"], worse: ["Worse", ".hot"], too_close: ["Too close to tell", ""] };
const percent = (share) => (share == null ? "–" : `${(100 * share).toFixed(1)}%`);
const thousandths = (value) => score(value, 3);
const MEASURES = [
  ["f1", "F1", thousandths],
  ["precision", "Precision", thousandths],
  ["recall", "Recall", thousandths],
  ["alert_rate", "Alert rate", percent],
];

/** Better, worse or too close to tell, against the model that served before. */
const verdict = (assessment) =>
  assessment && el(`span.badge${VERDICTS[assessment.verdict][1]}`, VERDICTS[assessment.verdict][0]);

const progress = ({ stage, done }) => el("progress", { value: done, "aria-label": stage });

function summary({ versions, pinned, threshold, warning, labels, pool, rounds, held, problem }, change) {
  const serving = versions.find((each) => each.serving);
  const [action, text] = held ? ["resume", pinned ? "Unpin" : "Resume retraining"] : ["pin", "Pin this model"];
  return el(
    "section.card.summary",
    el(
      "dl.facts",
      facts([
        ["Serving", serving?.model ?? "–"],
        ["Threshold", score(threshold)],
        ["Labels", number(labels)],
        ["In the pool", number(pool)],
      ]),
    ),
    warning && el("p.problem", warning),
    problem && el("p.problem", `Another version should serve, and is tried again now and then. ${problem}`),
    el(
      "div.actions",
      el(held ? "p.held" : "p.muted", rounds.sentence),
      rounds.state === "running" && progress(rounds),
      button(
        text,
        once(() => change({ action })),
        { "data-key": "hold" },
      ),
    ),
  );
}

/** A row for each measure, and a column for each model that has any of them. */
function scores(measures, names, caption) {
  const rows = MEASURES.filter(([key]) => measures[key]?.candidate != null);
  const columns = Object.keys(names).filter((column) => rows.some(([key]) => measures[key][column] != null));
  return (
    rows.length > 0 &&
    el(
      "table.scores",
      el(
        "thead",
        el(
          "tr",
          el("td", caption),
          columns.map((column) => el("th", { scope: "col" }, names[column])),
        ),
      ),
      el(
        "tbody",
        rows.map(([key, name, spell]) =>
          el(
            "tr",
            el("th", { scope: "row" }, name),
            columns.map((column) => el("td", spell(measures[key][column]))),
          ),
        ),
      ),
    )
  );
}

function version(each, serving, change) {
  const { assessment } = each;
  const verb = each.version > serving ? "Switch" : "Roll back";
  const labels = Object.values(each.labels ?? {}).reduce((sum, some) => sum + some, 0);
  const about = [
    MAKERS[each.made_by],
    each.trained_at && moment(each.trained_at),
    each.labels && count(labels, "label"),
    each.pseudo_labels && count(each.pseudo_labels, "model-labelled post"),
    each.outside_teacher && `${count(each.outside_teacher.labels, "answer")} from ${each.outside_teacher.model}`,
  ];
  const rollBack = async () => {
    const consequence =
      "Every worker serves it within seconds, and automatic promotions go on hold. No version is deleted.";
    if (await ask(`${verb} to ${each.model}?`, verb, el("p.muted", consequence)))
      change({ action: "rollback", version: each.version });
  };
  return el(
    "li.version",
    el(
      "header",
      el("h3", each.model),
      verdict(assessment),
      each.serving
        ? el("span.badge.good.serving", "Serving")
        : !each.problem && button(verb, rollBack, { "aria-label": `${verb} to ${each.model}`, "data-key": each.model }),
    ),
    el("p.muted", about.filter(Boolean).join(" · ")),
    each.problem && el("p.problem", each.problem),
    assessment && el("p", assessment.sentence),
    scores(
      assessment ?? each.gate ?? {},
      { candidate: each.model, serving: assessment?.against ?? "Before" },
      assessment && `On ${count(assessment.posts, "post")}`,
    ),
  );
}

function decision(each) {
  const doubted = link("labels", { task: each.task, doubted: "true" });
  const exam = each.assessment ? count(each.assessment.posts, "post") : each.exam;
  return el(
    "li.decision",
    el(
      "p.meta",
      el("strong", each.promoted ? `Promoted ${each.model}` : `Kept ${each.model}`),
      verdict(each.assessment),
      el("time", moment(each.at)),
    ),
    el(
      "p",
      each.reason,
      each.outcome === "labels_in_doubt" && [" ", el("a", { href: doubted }, "See the doubted labels.")],
    ),
    scores(each, { candidate: "Candidate", serving: "Serving", baseline: "Baseline" }, exam && `On ${exam}`),
  );
}

/** Rounds that found nothing to do would push the others out of sight, so only the latest of a run is shown. */
const withoutRepeats = (decisions) =>
  decisions.filter((each, at) => each.promoted || each.reason !== decisions[at - 1]?.reason);

export function models(tasks, signal) {
  const task = chosenTask(tasks);
  const body = el("div", loading());
  const paint = painter(body, (data) => [
    summary(data, change),
    el(
      "div.halves",
      el(
        "section",
        el("h2", "Versions"),
        el(
          "ol.card.rows",
          data.versions.map((each) => version(each, data.serving, change)),
        ),
      ),
      el(
        "section",
        el("h2", "Rounds"),
        data.decisions.length
          ? el("ol.card.rows", withoutRepeats(data.decisions).map(decision))
          : empty("No rounds yet", "A round trains a candidate and compares it with the model in service."),
      ),
    ),
  ]);

  async function change(request) {
    try {
      paint(await send("models", { task: task.name, ...request }));
      toast(
        {
          rollback: `${task.name}-${request.version} serves now.`,
          pin: "Pinned.",
          resume: "Nothing holds this model in place any more.",
        }[request.action],
      );
      body.querySelector("[data-key=hold]").focus();
    } catch (error) {
      toast(`Nothing changed. ${error.message}`);
    }
  }

  const problem = poll(async () => paint(await get("models", { task: task.name })), 2000, signal);
  return [teachingHeading(task.description, tasks, task), problem, body];
}
