// The hooks that recall, against the start hook. Each is a new process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { writeLines, yearOfWork } from "./logs.js";
import { figure, medians, printTable, program, Scratch } from "./measure.js";

const mostMegabytes = 40;
const error = "fatal: the walrus ledger refuses torn pages";
const buildLog = Array.from({ length: 30000 }, (_, n) => `\x1b[32m[${n}]\x1b[0m Compiling module_${n}\n`).join("");
/** @param {string} output */
const failure = (output) => ({
  hook_event_name: "PostToolUseFailure",
  tool_name: "Bash",
  tool_input: { command: "make" },
  error: output,
});

/**
 * Each hook's name, input, what its answer must match, and the most times the start hook that it may take.
 * @param {string} repeated The text of a note in the log.
 * @returns {[string, object, RegExp, number?][]}
 */
const hooksFor = (repeated) => [
  ["Session start", { hook_event_name: "SessionStart" }, /briefing/],
  ["A prompt that repeats a note", { hook_event_name: "UserPromptSubmit", prompt: repeated }, /get_entry/, 3],
  ["An everyday prompt", { hook_event_name: "UserPromptSubmit", prompt: "run the tests" }, /^$/, 3],
  ["A failed command", failure(error), /walrus/, 3],
  ["The same, after 1 MB of output", failure(buildLog + error), /walrus/],
  [
    "A command that went well",
    {
      hook_event_name: "PostToolUse",
      tool_name: "Bash",
      tool_input: { command: "make" },
      tool_response: "All is well.",
    },
    /^$/,
    1,
  ],
];

let sessions = 0;
/** @param {object} payload */
const inNewSession = (payload) => JSON.stringify({ ...payload, session_id: `s${sessions++}` });

/**
 * The kernel forgets a process's peak when it exits, so this watches until then.
 * @param {Scratch} scratch
 * @param {object} payload
 */
async function peakMegabytes(scratch, payload) {
  fs.writeFileSync(`${scratch.top}/input`, inNewSession(payload));
  const input = fs.openSync(`${scratch.top}/input`, "r");
  const child = spawn(program, ["hook"], { cwd: scratch.dir, env: scratch.env, stdio: [input, "ignore", "ignore"] });
  const kilobytes = () =>
    Number(fs.readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmHWM:\s+(\d+)/)?.[1] ?? 0);
  let peak = 0;
  for (let now = kilobytes(); now > 0; now = kilobytes()) peak = Math.max(peak, now);
  await once(child, "close");
  fs.closeSync(input);
  return peak / 1024;
}

const rows = [["Hook", "Events", "Milliseconds", "Against the start", "Must", "Peak MB"]];
for (const count of [10_000, 100_000]) {
  const scratch = new Scratch();
  const events = [...yearOfWork(count)];
  const [first, second] = events.filter(({ kind }) => kind === "dead_end");
  first.body = `Vacuum first.\n${error}`;
  writeLines(scratch.log, events);
  const hooks = hooksFor(second.body);
  const times = await medians(
    15,
    ...hooks.map(([name, payload, expected]) => () => {
      const answer = scratch.run(program, ["hook"], inNewSession(payload));
      if (!expected.test(answer)) throw new Error(`${name}: ${answer}`);
    }),
  );
  for (const [index, [name, payload, , must]] of hooks.entries()) {
    const [ratio, peak] = [times[index] / times[0], await peakMegabytes(scratch, payload)];
    const isMissed = ratio > (must ?? Infinity) || peak > mostMegabytes;
    if (isMissed) process.exitCode = 1;
    rows.push([
      name,
      count.toLocaleString("en"),
      figure(times[index]),
      figure(ratio),
      `${must ?? ""}${isMissed ? " MISSED" : ""}`,
      figure(peak),
    ]);
  }
  scratch.remove();
}
printTable(rows);
