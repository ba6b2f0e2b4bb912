// Logs of awkward shapes, each at one size and at ten times that. Ten times the input may take ten times as long.
import fs from "node:fs";
import { taskId, writeLines, yearOfWork } from "./logs.js";
import { figure, medians, printTable, Scratch } from "./measure.js";

/** @typedef {import("./logs.js").Event} Event */
/** @typedef {(scratch: Scratch, count: number) => void} Shape */

// Between linear and quadratic, with room for noise.
const worstRatio = 20;
const recently = new Date(Date.now() - 3600e3).toISOString();
const first = taskId(0);

/** @type {(change: (event: Event, n: number) => Event) => Shape} */
const changed = (change) => (scratch, count) => writeLines(scratch.log, [...yearOfWork(count)].map(change));

/** @type {Record<string, Shape>} */
const shapes = {
  "One task, one session and one file with all the entries": changed((event) => ({
    ...event,
    task: first,
    sessionId: "me",
    files: [{ path: "src/a.c" }],
  })),
  "All tasks open": changed((event, n) => ({
    ...event,
    tool: "create_task",
    task: taskId(n),
    title: "Open",
    status: "doing",
    at: recently,
    sessionId: "me",
  })),
  "A long chain of needs": changed((event, n) => ({
    ...event,
    tool: "create_task",
    task: taskId(n),
    title: "Link",
    status: "todo",
    needs: [taskId(n + 1)],
  })),
  "Reverse order": (scratch, count) => writeLines(scratch.log, [...yearOfWork(count)].reverse()),
  "Reversed in runs of 4,000": (scratch, count) => {
    const events = [...yearOfWork(count)];
    const runs = Array.from({ length: Math.ceil(count / 4000) }, (_, n) => events.slice(n * 4000, (n + 1) * 4000));
    writeLines(
      scratch.log,
      runs.flatMap((run) => run.reverse()),
    );
  },
  "Every id with two bodies": (scratch, count) =>
    writeLines(
      scratch.log,
      [...yearOfWork(count)].flatMap((event) => [
        { ...event, model: "z" },
        { ...event, model: "a" },
      ]),
    ),
  "Each entry supersedes the one before": changed((event, n) => ({
    ...event,
    tool: "log_entry",
    kind: "dead_end",
    id: `e${n}`,
    supersedes: `e${n - 1}`,
  })),
  "Every line repeated": (scratch, count) =>
    writeLines(
      scratch.log,
      Array(2)
        .fill([...yearOfWork(count)])
        .flat(),
    ),
  "One task whose file is linked again and again": changed((event, n) => ({
    ...event,
    task: first,
    files: [{ path: "src/a.c" }],
    ...(n % 5 === 4 && { tool: "link_files" }),
  })),
  "Pull requests with no test run on their branch": changed((event, n) => ({
    ...event,
    task: first,
    tool: n % 2 ? "link_pr" : "report_test_run",
    branch: `b${n}`,
  })),
  "A segment for every ten events": (scratch, count) => {
    const events = [...yearOfWork(count)];
    fs.mkdirSync(`${scratch.dir}/.worklog/events`);
    for (let n = 0; n < count; n += 10) {
      fs.writeFileSync(
        `${scratch.dir}/.worklog/events/${n}.jsonl`,
        events
          .slice(n, n + 10)
          .map((event) => `${JSON.stringify(event)}\n`)
          .join(""),
      );
    }
  },
  "A linked file for every ten events, all on one task": (scratch, count) => {
    makeFiles(scratch, count / 10);
    changed((event, n) => ({
      ...event,
      task: first,
      files: [{ path: `src/${n % (count / 10)}.c`, hash: "xxh3:0000000000000000" }],
    }))(scratch, count);
  },
  "A working tree with a file for every two events": (scratch, count) => {
    makeFiles(scratch, count / 4, "tracked");
    scratch.run("git", ["add", "tracked"]);
    makeFiles(scratch, count / 4, "untracked");
    writeLines(scratch.log, yearOfWork(1000));
  },
};

/** @type {(scratch: Scratch, count: number, folder?: string) => void} */
function makeFiles(scratch, count, folder = "src") {
  fs.mkdirSync(`${scratch.dir}/${folder}`);
  for (let n = 0; n < count; n++) fs.writeFileSync(`${scratch.dir}/${folder}/${n}.c`, `int n${n};\n`);
}

/** @param {Scratch} scratch */
async function useEveryTool(scratch) {
  const server = scratch.serve();
  /** @type {[string, object][]} */
  const calls = [
    ["get_context", {}],
    ["session_status", { _session: "me" }],
    ["get_task", { task: first }],
    ["list_tasks", { status: "ready" }],
    ["get_file_context", { path: "src" }],
    ["search", { query: 'open link "ca re"' }],
    ["activity_report", { period: "all" }],
    ["update_progress", { task: first, status: "doing" }],
    ["edit_task", { task: first, needs: [(await server.call("create_task", { title: "New" })).split(" ")[0]] }],
    ["link_files", { task: first, files: ["src/0.c"] }],
    ["report_test_run", { result: "passed" }],
  ];
  for (const [tool, args] of calls) await server.call(tool, args);
  await server.close();
}

/** @param {Scratch} scratch */
async function takeTurns(scratch) {
  const [reader, writer] = [scratch.serve(), scratch.serve()];
  for (let turn = 0; turn < 100; turn++) {
    await writer.call("log_work", { summary: "Between two calls" });
    await reader.call("get_context");
  }
  await Promise.all([reader.close(), writer.close()]);
}

/** @type {[string, Shape, (scratch: Scratch) => Promise<void>][]} */
const trials = Object.entries(shapes).map(([name, shape]) => [name, shape, useEveryTool]);
trials.push(["A second server appending between every two calls", changed((event) => event), takeTurns]);

const rows = [];
for (const [name, shape, action] of trials) {
  const times = [];
  for (const count of [10_000, 100_000]) {
    const scratch = new Scratch();
    shape(scratch, count);
    times.push(...(await medians(3, () => action(scratch))));
    scratch.remove();
  }
  const ratio = times[1] / times[0];
  if (ratio > worstRatio) process.exitCode = 1;
  rows.push([name, ...times.map(figure), ratio.toFixed(1) + (ratio > worstRatio ? " MISSED" : "")]);
}
printTable([["Shape", "10,000 events, ms", "100,000 events, ms", "Ratio"], ...rows]);
