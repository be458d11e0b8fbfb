// A task's model versions, what the gate decided, and rollback.

import { get, poll, send } from "../api.js";
import { button, el, empty, heading, loading, painter, toast } from "../dom.js";
import { count, moment, number, score } from "../format.js";
import { chosenTask, taskPicker } from "../place.js";

const MAKERS = { starter: "Shipped starter", train: "monitor train", round: "Retraining" };

/** Resolves to whether the user agreed. */
function ask(title, consequence, action) {
  const dialog = el("dialog.card", { "aria-label": title },
    el("h2", title),
    el("p.muted", consequence),
    el("div.actions", button("Cancel", () => dialog.close()), button(action, () => dialog.close("yes"), { class: "primary" })),
  );
  document.querySelector("main").append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "yes");
  }));
}

function summary({ versions, pinned, held, threshold, labels, pool, retraining, problem }, change) {
  const serving = versions.find((each) => each.serving);
  const facts = [["Serving", serving?.model ?? "–"], ["Threshold", score(threshold)], ["Labels", number(labels)], ["In the pool", number(pool)]];
  let state = retraining ? "A retrained model replaces this one only if it passes the gate." : "Retraining is off (retraining.enabled).";
  if (held) state = "Rolled back. Promotions wait for new labels, or until you resume.";
  if (pinned) state = "Pinned. No round replaces this model until you resume.";
  const [action, text] = held ? ["resume", "Resume retraining"] : ["pin", "Pin this model"];
  return el("section.card.summary",
    el("dl.facts", facts.map(([name, value]) => el("div", el("dt", name), el("dd", value)))),
    problem && el("p.problem", `Another version should serve, and is tried again now and then. ${problem}`),
    el("div.actions", el(action === "resume" ? "p.held" : "p.muted", state), button(text, () => change({ action }), { "data-key": "hold" })),
  );
}

function version(each, serving, change) {
  const verb = each.version > serving ? "Switch" : "Roll back";
  const labels = Object.values(each.labels ?? {}).reduce((sum, some) => sum + some, 0);
  const facts = [MAKERS[each.made_by], each.trained_at && moment(each.trained_at), each.labels && count(labels, "label"), each.pseudo_labels && count(each.pseudo_labels, "pseudo-label")];
  const rollBack = async () => {
    const consequence = "Every worker serves it within seconds, and automatic promotions go on hold. No version is deleted.";
    if (await ask(`${verb} to ${each.model}?`, consequence, verb)) change({ action: "rollback", version: each.version });
  };
  return el("li.version",
    el("div", el("h3", each.model), el("p.muted", facts.filter(Boolean).join(" · ")), each.problem && el("p.problem", each.problem)),
    each.serving ? el("span.badge.good", "Serving") : !each.problem && button(verb, rollBack, { "aria-label": `${verb} to ${each.model}`, "data-key": each.model }),
  );
}

function decision(each) {
  const columns = ["candidate", "serving", "baseline"];
  const percent = (share) => (share == null ? "–" : `${(100 * share).toFixed(1)}%`);
  const row = (name, values, spell) => el("tr", el("th", { scope: "row" }, name), columns.map((column) => el("td", spell(values[column]))));
  return el("li.decision",
    el("p.meta", el(`span.badge${each.promoted ? ".good" : ""}`, each.promoted ? `Promoted ${each.model}` : `Kept ${each.model}`), el("time", moment(each.at))),
    el("p", each.reason),
    each.f1?.candidate != null && el("table",
      el("thead", el("tr", el("td", each.exam && `On ${each.exam}`), columns.map((column) => el("th", { scope: "col" }, column)))),
      el("tbody", row("F1", each.f1, (value) => score(value, 3)), row("Precision", each.precision, (value) => score(value, 3)), row("Alert rate", each.alert_rate, percent)),
    ),
  );
}

export function models(tasks, signal) {
  const task = chosenTask(tasks);
  const body = el("div", loading());
  const paint = painter(body, (data) => [
    summary(data, change),
    el("div.halves",
      el("section", el("h2", "Versions"), el("ol.card.rows", data.versions.map((each) => version(each, data.serving, change)))),
      el("section", el("h2", "Gate decisions"), data.decisions.length
        ? el("ol.card.rows", data.decisions.map(decision))
        : empty("No rounds yet", "Each round trains a candidate and compares it with the model in service. Labelling posts in Review starts one.")),
    ),
  ]);

  async function change(request) {
    try {
      paint(await send("models", { task: task.name, ...request }));
      toast({ rollback: `${task.name}-${request.version} serves now.`, pin: "Pinned.", resume: "Retraining has resumed." }[request.action]);
      body.querySelector("[data-key=hold]").focus();
    } catch (error) {
      toast(`Nothing changed. ${error.message}`);
    }
  }

  const problem = poll(async () => paint(await get("models", { task: task.name })), 2000, signal);
  return [heading("Models", task.description, taskPicker(tasks, task.name)), problem, body];
}
