// What anchors add to a briefing, a file hook and a write, beside a `git status` of the same tree: 5,000 anchors in
// 20,000 files, a tenth of them edited and a hundredth moved. `bench/run anchors FILES` takes another size.
import fs from "node:fs";
import path from "node:path";
import { figure, medians, printTable, program, Scratch } from "./measure.js";

const fileCount = Number(process.argv[2] ?? 20_000);
const anchorCount = fileCount / 4;

/** @param {number} file */
const pathOf = (file) => `src/part${file % 200}/module${file}.py`;

/** @param {number} file */
const textOf = (file) =>
  Array.from(
    { length: 12 },
    (_, at) =>
      `def step_${file}_${at}(items, limit_${at}):\n    total = sum(item.weight_${file} for item in items)\n` +
      `    if total > limit_${at}:\n        raise ValueError("step ${at} of ${file}")\n    return total\n`,
  ).join("\n\n");

/**
 * @param {Scratch} scratch
 * @param {string} name
 * @param {string} text
 */
function write(scratch, name, text) {
  fs.mkdirSync(path.dirname(`${scratch.dir}/${name}`), { recursive: true });
  fs.writeFileSync(`${scratch.dir}/${name}`, text);
}

/** @param {Scratch} scratch */
function commit(scratch) {
  scratch.run("git", ["add", "-A"]);
  scratch.run("git", ["-c", "gc.auto=0", "commit", "-q", "-m", "work"]);
}

/**
 * A tree with a note on every fourth file, after the edits and moves.
 * @param {boolean} isAnchored Otherwise the notes link nothing.
 */
async function agedTree(isAnchored) {
  const scratch = new Scratch();
  for (let file = 0; file < fileCount; file++) write(scratch, pathOf(file), textOf(file));
  commit(scratch);
  const server = scratch.serve();
  for (let note = 0; note < anchorCount; note++) {
    const files = isAnchored ? [`${pathOf(note * 4)}#step_${note * 4}_3`] : [];
    await server.call("log_entry", { kind: "dead_end", body: `Attempt ${note} was slower.`, files });
  }
  await server.close();
  commit(scratch);
  for (let note = 0; note < anchorCount; note++) {
    const file = note * 4;
    if (note % 10 === 0) write(scratch, pathOf(file), textOf(file).replace(`> limit_${note % 7}`, ">= 0"));
    if (note % 100 === 99) fs.renameSync(`${scratch.dir}/${pathOf(file)}`, `${scratch.dir}/src/moved${file}.py`);
  }
  // Neither git nor worklog trusts the stamp of a file that has just been written.
  await new Promise((resolve) => setTimeout(resolve, 2500));
  scratch.run("git", ["status"]);
  return scratch;
}

/**
 * @param {Scratch} scratch
 * @returns {Promise<Record<string, () => unknown> & {close: () => Promise<void>}>}
 */
async function actionsOn(scratch) {
  const warm = scratch.serve();
  await warm.call("get_context");
  const first = () => {
    const server = scratch.serve();
    return server.call("get_context").then(() => server);
  };
  const hook = () => {
    const input = { file_path: `${scratch.dir}/src/moved396.py` };
    const event = { hook_event_name: "PostToolUse", session_id: `${Math.random()}`, cwd: scratch.dir };
    const answer = JSON.stringify({ ...event, tool_name: "Read", tool_input: input });
    return scratch.run(program, ["hook", "--client", "claude"], answer);
  };
  /** @param {() => unknown} action */
  const unhinted = (action) => () => {
    for (const memo of ["places", "renames"]) fs.rmSync(`${scratch.dir}/.worklog/local/${memo}.json`, { force: true });
    return action();
  };
  return {
    "First briefing, with no hints": unhinted(first),
    "First briefing": first,
    "Warm briefing": () => warm.call("get_context"),
    "File hook on a moved file, with no hints": unhinted(hook),
    "File hook on a moved file": hook,
    close: () => warm.close(),
  };
}

const [plain, anchored] = [await agedTree(false), await agedTree(true)];
const [without, withAnchors] = [await actionsOn(plain), await actionsOn(anchored)];
const rows = [["Milliseconds", "No anchors", `${anchorCount} anchors`, "`git status`"]];
for (const label of Object.keys(without).filter((name) => name !== "close")) {
  const times = await medians(11, without[label], withAnchors[label], () => anchored.run("git", ["status"]));
  rows.push([label, ...times.map(figure)]);
}
printTable(rows);

const writer = anchored.serve();
let file = 0;
const writes = await medians(
  31,
  () => writer.call("log_entry", { kind: "note", body: "It was slower." }),
  () =>
    writer.call("log_entry", { kind: "note", body: `\`step_${(file += 4) + 1}_5\` in ${pathOf(file + 1)} is slow.` }),
  () => writer.call("log_entry", { kind: "note", body: "`no_such_name` is slow." }),
);
printTable([["A plain write", "One that names code in its file", "One that names no known code"], writes.map(figure)]);

await Promise.all([writer.close(), without.close(), withAnchors.close()]);
plain.remove();
anchored.remove();
