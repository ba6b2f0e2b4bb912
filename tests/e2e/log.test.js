import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { event, line, program, Repo } from "./harness.js";

const titles = (repo) =>
  repo
    .json(["tasks", "--status", "all"])
    .tasks.map(({ title }) => title)
    .sort();

test("processes share a log, and lose nothing that they acknowledged when killed", async (t) => {
  const repo = new Repo(t);
  const acknowledged = [];
  await Promise.all(
    [0, 1, 2, 3].map(async (writer) => {
      const server = repo.serve();
      for (let n = 0; n < 25; n++) {
        await server.call("log_work", { summary: `${writer}-${n}` });
        acknowledged.push(`${writer}-${n}`);
      }
      for (let n = 0; n < 10; n++)
        server.post("tools/call", { name: "log_work", arguments: { summary: "cut short ".repeat(5000) } });
      await server.receive();
      server.process.kill("SIGKILL");
      await server.exited;
    }),
  );
  repo.call("log_work", { summary: "last" });
  const stored = new Set(repo.events().map(({ summary }) => summary));
  assert.deepEqual(
    acknowledged.filter((summary) => !stored.has(summary)),
    [],
  );
});

test("a writer waits for the lock, and goes on when its holder is killed", async (t) => {
  const repo = new Repo(t);
  const server = repo.serve();
  await server.task("first");
  // It gets the lock at once, since an idle server holds none.
  const holder = spawn("flock", [
    "--nonblock",
    "--no-fork",
    repo.path(".worklog/local/lock"),
    "sh",
    "-c",
    "echo held; exec cat",
  ]);
  await once(holder.stdout, "data");
  const second = server.task("second");
  await repo.serve().call("get_context");
  assert.deepEqual(titles(repo), ["first"]);
  holder.kill("SIGKILL");
  await second;
  assert.deepEqual(titles(repo), ["first", "second"]);
  assert.equal(await server.close(), 0);
});

test("a write that does not fit is rolled back and reported", async (t) => {
  const repo = new Repo(t);
  const server = repo.serve({ command: ["sh", "-c", 'ulimit -f 4; exec "$0" serve', program] });
  await server.task("fits");
  const before = repo.text();
  assert.match(await server.refusal("log_work", { summary: "x".repeat(9000) }), /File too large. Nothing was recorded/);
  assert.equal(repo.text(), before);
  await server.task("fits too");
});

test("a read leaves a clean checkout clean, and its receipt goes in ahead of the next write", async (t) => {
  const repo = new Repo(t);
  const server = repo.serve();
  await server.call("get_context");
  assert.equal(repo.git("status", "--porcelain"), "");
  await server.task("one");
  await server.call("list_tasks");
  repo.commit();
  await server.call("session_status");
  repo.cli(["brief"]);
  assert.equal(repo.git("status", "--porcelain"), "");
  assert.equal(repo.json(["report", "all"]).calls.session_status, 1);
  await server.task("two");
  await repo.serve({ env: { WORKLOG_RECORD_READS: "0" } }).call("get_context");
  const events = repo.events();
  assert.deepEqual(
    events.map(({ tool }) => tool),
    ["get_context", "create_task", "list_tasks", "session_status", "create_task"],
  );
  assert.deepEqual(Object.keys(events[0]), ["at", "tool", "sessionId", "id", "v"]);
});

test("a newer field works, a newer format is skipped with a word, and both stay", (t) => {
  const events = [
    event("create_task", { task: "t-aaaaaaaa", title: "New field", mood: "fine" }),
    event("create_task", { title: "New format", v: 2 }),
  ];
  const repo = new Repo(t, { events });
  repo.cli(["task", "add", "Mine"]);
  assert.deepEqual(titles(repo), ["Mine", "New field"]);
  assert.match(repo.cli(["brief"]), /line 2: .*upgrade/);
  repo.cli(["verify"]);
  repo.cli(["repair"]);
  assert.ok(repo.text().startsWith(events.map(line).join("")));
});

test("two clones each add a task and one that needs it, and merge", async (t) => {
  const origin = new Repo(t);
  origin.cli(["note", "start"]);
  origin.commit();
  const clone = new Repo(t, { from: origin });
  const needs = {};
  for (const repo of [origin, clone]) {
    const server = repo.serve();
    const first = await server.task("first");
    needs[await server.task("second", { needs: [first] })] = first;
    repo.commit();
  }
  clone.git("pull", "-q", "--no-rebase", "--no-edit");
  assert.equal(titles(clone).length, 4);
  for (const [task, need] of Object.entries(needs)) assert.deepEqual(clone.json(["show", task]).needs, [need]);
});

test("closed on one branch and noted on another is closed with the note, both ways", async (t) => {
  const repo = new Repo(t);
  const server = repo.serve();
  const task = await server.task("T");
  repo.commit();
  repo.git("switch", "-qc", "close");
  await server.call("update_progress", { task, status: "done" });
  repo.commit();
  repo.git("switch", "-qc", "note", "main");
  await server.call("log_entry", { task, kind: "note", body: "Later" });
  repo.commit();
  for (const [into, from] of [
    ["close", "note"],
    ["note", "close"],
  ]) {
    repo.git("switch", "-q", "--detach", into);
    repo.git("merge", "-q", "--no-edit", from);
    const { status, entries } = await server.read("get_task", { task });
    assert.deepEqual([status, entries.map(({ body }) => body)], ["done", ["Later"]]);
  }
});

test("_cwd selects another worktree of this repository, and nothing else", async (t) => {
  const repo = new Repo(t);
  const stranger = new Repo(t);
  repo.git("worktree", "add", "-q", "trees/try", "-b", "try");
  repo.write("trees/try/src/a.c", "1");
  const server = repo.serve();
  await server.task("There", { _cwd: repo.path("trees/try/src"), files: ["a.c"] });
  await server.task("Here", { _cwd: stranger.dir, files: [repo.path("trees/try/src/a.c")] });
  const there = JSON.parse(repo.text("trees/try/.worklog/events.jsonl"));
  assert.deepEqual([there.title, there.branch, there.files[0].path], ["There", "try", "src/a.c"]);
  assert.deepEqual(
    repo.events().map(({ title, files }) => [title, files]),
    [["Here", [{ path: "src/a.c" }]]],
  );
  assert.ok(!fs.existsSync(stranger.path(".worklog")));
});

test("tree follows the code, and committing only the log changes no file", async (t) => {
  const repo = new Repo(t);
  repo.write("a.c", "1\n");
  repo.write("gone.c", "1\n");
  repo.write(".gitignore", "*.o\n");
  fs.symlinkSync("a.c", repo.path("link"));
  const server = repo.serve();
  const task = await server.task("T", { files: ["a.c"] });
  const sameCode = async () => {
    const entry = (await server.call("link_pr", { url: "https://example.com/pull/1" })).split(" ")[0];
    return (await server.read("get_entry", { entry })).testRun.sameCode;
  };
  await server.call("report_test_run", { result: "passed" });
  repo.commit();
  repo.write("a.o", "ignored");
  assert.equal(await sameCode(), true);
  repo.commit();
  assert.deepEqual((await server.read("get_task", { task })).files, [{ path: "a.c", state: "fresh" }]);
  fs.rmSync(repo.path("gone.c"));
  assert.equal(await sameCode(), false);
});

test("without git, all but git's own facts work", (t) => {
  const repo = new Repo(t);
  const env = { PATH: "/nowhere" };
  repo.call("report_test_run", { result: "passed" }, { env });
  assert.deepEqual(Object.keys(repo.events()[0]), ["at", "tool", "result", "branch", "sessionId", "id", "v"]);
  assert.match(repo.cli(["brief"], { env }), /test run/);
  assert.match(repo.cli(["review"], { env, status: 1 }), /install git/);
});

test("no write follows a symbolic link out of the repository or into .git", (t) => {
  for (const [link, target] of [
    [".worklog", "../outside"],
    [".worklog/local", "../outside"],
    [".worklog/events.jsonl", "../outside/file"],
    [".worklog/events.jsonl", ".git/config"],
  ]) {
    const repo = new Repo(t);
    repo.write("../outside/file", "mine\n");
    const config = repo.text(".git/config");
    if (link !== ".worklog") fs.mkdirSync(repo.path(".worklog"));
    fs.symlinkSync(repo.path(target), repo.path(link));
    assert.match(repo.cli(["note", "x"], { status: 1 }), /symbolic link/);
    repo.call("get_context", {});
    assert.deepEqual(
      [fs.readdirSync(repo.path("../outside")), repo.text("../outside/file"), repo.text(".git/config")],
      [["file"], "mine\n", config],
    );
  }
});

test("a user's rule reaches every repository, and is written into none", (t) => {
  const one = new Repo(t);
  const two = new Repo(t, { home: one.home });
  const rule = one.cli(["note", "--kind", "rule", "--scope", "user", "Answer in plain words."]).split(" ")[0];
  assert.match(two.cli(["brief"]), /plain words/);
  two.call("retract", { entry: rule, reason: "No longer" });
  assert.doesNotMatch(one.cli(["brief"]), /plain words/);
  assert.deepEqual(
    [one, two].map((repo) => fs.existsSync(repo.path(".worklog/events.jsonl"))),
    [false, false],
  );
});
