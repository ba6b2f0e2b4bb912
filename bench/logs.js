// Seeded logs that look like a year of a team's work.
import fs from "node:fs";

/** @typedef {Record<string, any>} Event */

const commonWords = "the to a of and in is it that for with on was not when after but we this so".split(" ");
const syllables = "ca re sto ne mi gra tion lo ck par se ro ute in dex que ue sy nc ho ok bu ff er to ken".split(" ");
const yearMs = 365 * 86400e3;

export class Author {
  state = 7;

  constructor() {
    this.vocabulary = Array.from({ length: 12000 }, () =>
      Array.from({ length: 2 + this.below(3) }, () => syllables[this.below(syllables.length)]).join(""),
    );
  }

  random() {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return this.state / 2 ** 32;
  }

  /** @param {number} limit */
  below(limit) {
    return Math.floor(this.random() * limit);
  }

  // As in prose, two words in five are the commonest ones, and the others follow Zipf's law.
  word() {
    if (this.random() < 0.4) return commonWords[this.below(commonWords.length)];
    return this.vocabulary[Math.floor(this.vocabulary.length ** this.random()) - 1];
  }

  /** @param {number} words */
  text(words) {
    return `${Array.from({ length: words }, () => this.word()).join(" ")}.`;
  }

  /** @param {number} digits */
  hex(digits) {
    return Array.from({ length: digits / 4 }, () => this.below(65536).toString(16).padStart(4, "0")).join("");
  }

  uuid() {
    return [8, 4, 4, 4, 12].map((digits) => this.hex(digits)).join("-");
  }
}

/** @param {number} number */
export const taskId = (number) => `t-${String(number).padStart(8, "0")}`;

/**
 * One task for every ten events, the last hundred still open. One event in ten is a receipt, and two link a file.
 * @param {number} count
 * @returns {Generator<Event>}
 */
export function* yearOfWork(count) {
  const author = new Author();
  const now = Date.now();
  let sessionId = "";
  for (let n = 0; n < count; n++) {
    if (n % 25 === 0) sessionId = author.uuid();
    const body = () => author.text(20 + author.below(50));
    const files = () => [{ path: `src/module${author.below(500)}.c`, hash: `xxh3:${author.hex(16)}`, auto: true }];
    /** @type {(() => Event)[]} */
    const steps = [
      () => ({ tool: "create_task", title: author.text(7), body: body() }),
      () => ({ tool: "update_progress", status: "doing" }),
      () => ({ tool: "get_context" }),
      () => ({ tool: "log_entry", kind: "dead_end", body: body(), files: files() }),
      () => ({ tool: "record_decision", title: author.text(7), decision: body(), alternatives: [author.text(8)] }),
      () => ({ tool: "log_entry", kind: "note", body: body() }),
      () => ({ tool: "log_entry", kind: n % 20 === 6 ? "dead_end" : "note", body: body() }),
      () => ({ tool: "log_work", summary: body(), files: files() }),
      () => ({ tool: "log_entry", kind: "handoff", body: body() }),
      () => ({ tool: "update_progress", status: n < count - 1000 ? "done" : "todo", summary: body() }),
    ];
    const { tool, ...fields } = steps[n % 10]();
    const at = new Date(now - 3600e3 - ((count - n) * yearMs) / count).toISOString();
    const where = {
      branch: `work-${Math.floor(n / 200)}`,
      commit: "3f9a1c27be04",
      author: n % 75 < 25 ? "Ada" : "Bo",
      model: "m-1",
    };
    const meaning = tool === "get_context" ? {} : { task: taskId(Math.floor(n / 10)), ...fields, ...where };
    yield { at, tool, ...meaning, sessionId, id: author.uuid(), v: 1 };
  }
}

/**
 * @param {string} file
 * @param {Iterable<Event>} rows
 */
export function writeLines(file, rows) {
  const descriptor = fs.openSync(file, "w");
  let pending = "";
  for (const row of rows) {
    pending += `${JSON.stringify(row)}\n`;
    if (pending.length < 1 << 20) continue;
    fs.writeSync(descriptor, pending);
    pending = "";
  }
  fs.writeSync(descriptor, pending);
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
}
