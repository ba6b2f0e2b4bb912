// Names, counts and times as the page says them.

/** @type {Record<Status, string>} */
export const statusNames = { todo: "To do", doing: "Doing", blocked: "Blocked", done: "Done", dropped: "Dropped" };

/** @type {Record<string, string>} */
export const kindNames = {
  task: "Task",
  dead_end: "Dead end",
  decision: "Decision",
  question: "Question",
  handoff: "Handoff",
  note: "Note",
  rule: "Rule",
  work: "Work",
  progress: "Progress",
  test_run: "Test run",
  pr: "Pull request",
  doc: "Document",
};

/**
 * @param {unknown} value
 * @returns {value is Status}
 */
export const isStatus = (value) => typeof value === "string" && Object.hasOwn(statusNames, value);

/** @param {Task} task */
export const isClosed = ({ status }) => status === "done" || status === "dropped";

/**
 * A stored field, whatever its type.
 * @param {unknown} value
 */
export const textOf = (value) => (typeof value === "string" ? value : (JSON.stringify(value ?? undefined) ?? ""));

/** @param {unknown} value */
export const listOf = (value) => [value].flat().map(textOf).filter(Boolean);

const numbers = new Intl.NumberFormat("en");

/** @param {number} count */
export const number = (count) => numbers.format(count);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun, plural = `${noun}s`) => `${number(count)} ${count === 1 ? noun : plural}`;

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds > 0 && seconds < 60) return `${seconds}s`;
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return hours === 0 ? `${minutes}m` : `${number(hours)}h${minutes > 0 ? ` ${minutes}m` : ""}`;
}

/** @param {string} instant */
export function age(instant) {
  const minutes = Math.floor((Date.now() - Date.parse(instant)) / 60e3);
  if (!(minutes >= -60 && minutes < 60 * 24 * 60)) return instant.slice(0, 10);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes}m ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)}h ago` : `${Math.floor(minutes / 1440)}d ago`;
}
