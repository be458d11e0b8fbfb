// Requests to the worker. The token lives in this tab's session storage, so no other site or port gets it.

import { el, fill } from "./dom.js";

export const token = {
  get: () => sessionStorage.getItem("token"),
  set: (value) => (value ? sessionStorage.setItem("token", value) : sessionStorage.removeItem("token")),
};

/** `status` is 0 if the worker did not answer. */
class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function request(path, options = {}, read = (response) => response.json()) {
  const headers = { ...options.headers, ...(token.get() && { Authorization: `Bearer ${token.get()}` }) };
  let response, text;
  try {
    response = await fetch(`api/${path}`, { signal: AbortSignal.timeout(60_000), ...options, headers });
    if (response.ok) return await read(response);
    text = await response.text();
  } catch {
    throw new Failure(0, "The worker does not answer.");
  }
  if (response.status === 401) dispatchEvent(new Event("unauthorized"));
  const ours = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Failure(response.status, ours ? text : `The server answered ${response.status}.`);
}

export const query = (parameters) =>
  new URLSearchParams(Object.entries(parameters).filter(([, value]) => value || value === 0));

export const get = (path, parameters = {}) => request(`${path}?${query(parameters)}`);

export const send = (path, body, method = "POST") =>
  request(path, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/** Saves a route's answer as a file. A plain link would not bear the token. */
export async function download(path, parameters, name) {
  const file = await request(`${path}?${query(parameters)}`, { signal: null }, (response) => response.blob());
  const href = URL.createObjectURL(file);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Runs the job now, and again `pause` ms after it ends, until `signal` aborts. A hidden tab rests, and a
 * slow job runs less often. Returns the node that shows the job's failure; an outage is the banner's to tell.
 */
export function poll(job, pause, signal) {
  const problem = el("p.problem", { role: "alert" });
  let first = true;
  (async () => {
    while (!signal.aborted) {
      const began = performance.now();
      try {
        if (first || !document.hidden) await job();
        fill(problem);
      } catch (error) {
        const message = error.status === 0 ? "" : error.message;
        if (message !== problem.textContent) fill(problem, message);
      }
      first = false;
      const rest = Math.min(Math.max(pause, 3 * (performance.now() - began)), pause + 10_000);
      await new Promise((wake) => setTimeout(wake, rest));
    }
  })();
  return problem;
}
