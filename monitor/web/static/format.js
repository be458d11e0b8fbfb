// Numbers, names and times as the page spells them. Times are in UTC, as the signals' days are.

/** In seconds. */
export const DAY = 86_400;

const dates = (options) => new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
const SHORT_DATE = dates({ day: "numeric", month: "short" });
const DATE = dates({ weekday: "short", day: "numeric", month: "short", year: "numeric" });
const CLOCK = dates({ hour: "2-digit", minute: "2-digit" });

export const day = (time) => SHORT_DATE.format(new Date(time));
export const date = (time) => DATE.format(new Date(time)).replace(",", "");
/** Unix seconds as a date field takes them, or "" if they are no time. */
export const isoDate = (seconds) => new Date(seconds * 1000).toJSON()?.slice(0, 10) ?? "";
export const clock = (time) => CLOCK.format(new Date(time));

/** Without the year, if it is this one. */
export function moment(time) {
  const year = new Date(time).getUTCFullYear();
  return `${day(time)}${year === new Date().getUTCFullYear() ? "" : ` ${year}`}, ${clock(time)} UTC`;
}

export const score = (value, digits = 2) => value?.toFixed(digits) ?? "–";
export const number = (value) => value.toLocaleString("en-GB", { maximumFractionDigits: 1 });
/** A count, or null for one that the worker has hidden for being small. */
export const tally = (value) => (value === null ? "under 5" : number(value));
export const count = (value, noun, plural = `${noun}s`) => `${number(value)} ${value === 1 ? noun : plural}`;
export const words = (name) => name.replaceAll("_", " ");
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const either = (names) => new Intl.ListFormat("en-GB", { type: "disjunction" }).format(names);

const LANGUAGES = new Intl.DisplayNames("en-GB", { type: "language" });
/** "es" is "Spanish". What is no code, as in a mistyped address, stays as it is. */
export const languageName = (code) => (/^[a-z]{2,3}$/.test(code) ? LANGUAGES.of(code) : code);

const titles = new Map();
export const learnTitles = (tasks) => {
  for (const { name, title } of tasks) titles.set(name, title);
};
/** A task's plain name, such as "Drug reactions". */
export const taskName = (name) => titles.get(name) ?? capital(words(name));
/** "adr-3" is "Model version 3". */
export const modelName = (name) => `Model version ${name.split("-").at(-1)}`;
