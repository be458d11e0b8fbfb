// Changes to labels on their way to the worker. They go in order, and outlast an outage and a reload.

import { send } from "../api.js";
import { el, fill, toast } from "../dom.js";
import { count } from "../format.js";

// Sending it again would get the same answer.
const REFUSED = [400, 413, 500];

const waiting = JSON.parse(sessionStorage.getItem("unsaved")) ?? [];
const watchers = new Set();
let sending = false;
let trouble = "";

function changed(outcome) {
  sessionStorage.setItem("unsaved", JSON.stringify(waiting));
  for (const watcher of watchers) watcher(outcome);
}

async function sendAll() {
  if (sending) return;
  sending = true;
  while (waiting.length) {
    const { body, method } = waiting[0];
    try {
      const totals = await send("labels", body, method);
      trouble = "";
      waiting.shift();
      changed({ body, totals });
    } catch (error) {
      if (REFUSED.includes(error.status)) {
        trouble = "";
        waiting.shift();
        toast(`Not saved. ${error.message}`);
        changed({ body, refused: true });
      } else {
        trouble = error.message;
        changed({});
        await new Promise((wake) => setTimeout(wake, 2000));
      }
    }
  }
  sending = false;
}

function queue(body, method) {
  waiting.push({ body, method });
  changed({});
  sendAll();
  return body;
}

/** Returns the answer, for `takeBack` and `isUnsaved`. Its step makes it safe to send twice. */
export const give = (message) => queue({ message, step: crypto.getRandomValues(new Uint32Array(2)).join("-") }, "POST");

/** The label that the post had before comes back. */
export const takeBack = (answer) => queue(answer, "DELETE");

export const remove = (message) => queue({ message }, "DELETE");

export const isUnsaved = (answer) => waiting.some((each) => each.body === answer);

/**
 * Calls `watcher` at every change until `signal` aborts, with the `body` that is done with, if any, and
 * either the task's `totals` or `refused`. Returns the node that tells of an outage.
 */
export function watchUnsaved(watcher, signal) {
  const note = el("p.problem", { role: "alert" });
  const tell = () => {
    const text =
      trouble &&
      `Not saved yet: ${count(waiting.length, "change")}. ${trouble} Keep this tab open, and they are sent as soon as they can be.`;
    if (text !== note.textContent) fill(note, text);
  };
  const both = (outcome) => {
    tell();
    watcher(outcome);
  };
  watchers.add(both);
  signal.addEventListener("abort", () => watchers.delete(both));
  tell();
  return note;
}

addEventListener("beforeunload", (event) => trouble && event.preventDefault());
sendAll();
