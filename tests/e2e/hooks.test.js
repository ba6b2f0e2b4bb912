import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { event, hoursAgo, program, Repo } from "./harness.js";

const task = "t-aaaaaaaa";
const history = () => [
  event("create_task", { task, title: "Cut proxy traffic", at: hoursAgo(3) }),
  event("log_entry", {
    task,
    kind: "dead_end",
    body: "Pooling leaked sockets.",
    files: [{ path: "net.c" }],
    at: hoursAgo(2),
  }),
  event("log_entry", { task, kind: "note", body: "Only a note.", files: [{ path: "net.c" }], at: hoursAgo(2) }),
  event("log_entry", { task, kind: "handoff", body: "Measure on staging next." }),
];

const nested = {
  context: (out) => out.hookSpecificOutput.additionalContext,
  stamped: (out) => out.hookSpecificOutput.updatedInput,
};
const usual = {
  ...nested,
  base: (name, repo) => ({ hook_event_name: name, session_id: "s1", cwd: repo.dir, model: "m-1" }),
  names: ["SessionStart", "PreToolUse", "PostToolUse", "Stop"],
  reminder: (out) => out.decision === "block" && !out.hookSpecificOutput && out.reason,
};
// The shapes in which each client speaks.
const clients = {
  claude: {
    ...usual,
    own: "mcp__worklog__log_work",
    read: (file) => ["Read", { file_path: file }],
    edit: (file) => ["Edit", { file_path: file }],
  },
  codex: {
    ...usual,
    read: (file) => ["Bash", { command: `sed -n 1,9p ${file}` }],
    edit: (file) => ["apply_patch", { command: `*** Begin Patch\n*** Update File: ${file}\n*** End Patch` }],
  },
  gemini: {
    ...usual,
    names: ["SessionStart", "BeforeTool", "AfterTool", "AfterAgent"],
    own: "mcp_worklog_log_work",
    stamped: (out) => out.hookSpecificOutput.tool_input,
    read: (file) => ["read_file", { file_path: file }],
    edit: (file) => ["replace", { file_path: file }],
  },
  opencode: {
    ...usual,
    own: "worklog_log_work",
    read: (file) => ["read", { filePath: file }],
    edit: (file) => ["edit", { filePath: file }],
  },
  cursor: {
    base: (name, repo) => ({ hook_event_name: name, conversation_id: "s1", workspace_roots: [repo.dir], model: "m-1" }),
    names: ["sessionStart", "preToolUse", "postToolUse", "stop"],
    own: "MCP:log_work",
    context: (out) => out.additional_context,
    stamped: (out) => out.updated_input,
    reminder: (out) => out.followup_message,
    read: (file) => ["Read", { file_path: file }],
    edit: (file) => ["Write", { file_path: file }],
  },
  vscode: {
    ...usual,
    base: (name, repo) => ({ hookEventName: name, sessionId: "s1", cwd: repo.dir, model: "m-1" }),
    own: "mcp_worklog_log_work",
    reminder: (out) => out.hookSpecificOutput.decision === "block" && out.hookSpecificOutput.reason,
    read: (file) => ["read_file", { filePath: file }],
    edit: (file) => ["replace_string_in_file", { filePath: file }],
  },
};

function hookFor(repo, name, configured = name) {
  return (eventName, more, env) => {
    const input = JSON.stringify({ ...clients[name].base(eventName, repo), ...more }, null, 1);
    const output = repo.cli(["hook", "--client", configured], { input, env });
    return output === "" ? undefined : JSON.parse(output);
  };
}
const using = ([tool_name, tool_input]) => ({ tool_name, tool_input });

for (const [name, client] of Object.entries(clients)) {
  test(`${name} is briefed, stamped, warned and reminded`, (t) => {
    const repo = new Repo(t, { events: history() });
    repo.write("net.c", "int fd;\n");
    const hook = hookFor(repo, name);
    const [start, before, after, stop] = client.names;
    const log = repo.text();

    for (const source of ["startup", "compact"])
      assert.match(client.context(hook(start, { source })), /staging[^]*session_status/);
    if (client.own) {
      assert.deepEqual(client.stamped(hook(before, using([client.own, { summary: "s" }]))), {
        summary: "s",
        _session: "s1",
        _model: "m-1",
        _cwd: repo.dir,
      });
    }
    assert.equal(hook(before, using(["mcp__other__log_work", { summary: "s" }])), undefined);

    const notes = client.context(hook(after, using(client.read(repo.path("net.c")))));
    assert.ok(notes.includes("leaked") && !notes.includes("Only a note"), notes);
    assert.equal(hook(stop), undefined);
    assert.equal(hook(after, using(client.edit(repo.path("net.c")))), undefined);
    assert.match(client.reminder(hook(stop)), /edited files.*log_work/);
    assert.equal(hook(stop), undefined);
    assert.equal(repo.text(), log);

    repo.call("update_progress", { task, status: "doing", _session: "s1" });
    assert.equal(hook(stop, { stop_hook_active: true }), undefined);
    assert.match(client.reminder(hook(stop)), new RegExp(`log_entry \\(task ${task}, kind handoff`));
    assert.equal(hook(stop), undefined);
  });
}

test("a client that runs another's hooks is answered in its own form", (t) => {
  const repo = new Repo(t, { events: history() });
  assert.match(hookFor(repo, "cursor", "claude")("sessionStart").additional_context, /staging/);
});

test("hooks that run at once remind once", async (t) => {
  const repo = new Repo(t, { events: history() });
  repo.call("update_progress", { task, status: "doing", _session: "s1" });
  const run = () =>
    new Promise((resolve) => {
      const child = execFile(
        program,
        ["hook", "--client", "claude"],
        { cwd: repo.dir, env: repo.env },
        (_error, output) => resolve(output),
      );
      child.stdin.end(JSON.stringify(usual.base("Stop", repo)));
    });
  assert.equal((await Promise.all([run(), run(), run(), run()])).filter(Boolean).length, 1);
});

test("Gemini gets the briefing with the first prompt after /clear", (t) => {
  const hook = hookFor(new Repo(t, { events: history() }), "gemini");
  assert.equal(hook("BeforeAgent"), undefined);
  hook("SessionStart", { source: "clear" });
  assert.match(nested.context(hook("BeforeAgent")), /staging/);
  assert.equal(hook("BeforeAgent"), undefined);
});

test("a hook opens the server's log, wherever the agent has gone", (t) => {
  const repo = new Repo(t, { events: history() });
  const elsewhere = new Repo(t, { events: [event("log_work", { summary: "Another project" })] });
  const answer = hookFor(repo, "claude")("SessionStart", { cwd: elsewhere.dir }, { CLAUDE_PROJECT_DIR: repo.dir });
  assert.match(nested.context(answer), /staging/);
});

test("a hook is silent where there is no log, and exits 0 whatever it is given", (t) => {
  const repo = new Repo(t);
  repo.call("get_context", {});
  assert.deepEqual(fs.readdirSync(repo.path(".worklog")), ["local"]);
  for (const cwd of [repo.dir, repo.home]) assert.equal(hookFor(repo, "claude")("SessionStart", { cwd }), undefined);
  repo.write(".worklog/events.jsonl", "{torn\n");
  assert.match(nested.context(hookFor(repo, "claude")("SessionStart")), /line 1/);
  for (const [args, input] of [
    [[], "{not json"],
    [[], ""],
    [[], "[]"],
    [["--client", "ed"], "{}"],
    [["--what"], "{}"],
    [[], "x".repeat(5e6)],
  ]) {
    const { status, stdout } = repo.run([program, "hook", ...args], { input });
    assert.deepEqual([status, stdout], [0, ""]);
  }
});
