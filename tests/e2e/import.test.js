import assert from "node:assert/strict";
import { test } from "node:test";
import { line, Repo } from "./harness.js";

const issue = (id, more) => ({
  id,
  title: `Issue ${id}`,
  status: "open",
  priority: 2,
  created_at: "2026-01-01T09:00:00-08:00",
  updated_at: "2026-01-02T00:00:00Z",
  ...more,
});
const link = (type, id) => ({ type, depends_on_id: id });
const issues = [
  issue("bd-1", {
    status: "closed",
    priority: 0,
    closed_at: "2026-01-03T00:00:00Z",
    close_reason: "Shipped",
    labels: ["db"],
  }),
  issue("bd-2", {
    status: "hooked",
    priority: 4,
    description: "Why",
    dependencies: [
      link("blocks", "bd-1"),
      link("blocks", "bd-3"),
      link("parent-child", "bd-1"),
      link("related", "bd-1"),
    ],
    comments: [{ author: "Bo", text: "Agreed", created_at: "2026-01-01T18:00:00Z" }],
  }),
  issue("bd-3", { status: "tombstone" }),
];

function importInto(repo, text) {
  repo.write("../issues.jsonl", text);
  return repo.cli(["import", "beads", "../issues.jsonl"]);
}

test("issues come in with their fields, links, comments and dates, once", (t) => {
  const repo = new Repo(t);
  assert.match(
    importInto(repo, issues.map(line).join("")),
    /^Imported 2 and skipped 1, of 3 records.\n.*tombstones[^]*1 links to deleted/,
  );
  const [first, second] = repo.json(["tasks", "--status", "all"]).tasks.map(({ task }) => repo.json(["show", task]));
  assert.deepEqual(
    [first.status, first.priority, first.labels, first.children, first.entries[0].body],
    ["done", "high", ["db"], [second.task], "Shipped"],
  );
  assert.deepEqual(
    [second.status, second.priority, second.body, second.needs, second.entries[0].author],
    ["doing", "low", "Why", [first.task], "Bo"],
  );
  assert.deepEqual(
    [repo.events()[0].at, repo.events()[0].meta],
    ["2026-01-01T17:00:00.000Z", { source: "beads:bd-1" }],
  );
  assert.equal(repo.json(["search", "bd-2"]).hits[0].id, second.task);
  const { countedSeconds, unattendedSeconds } = repo.json(["report", "all"]);
  assert.deepEqual([countedSeconds, unattendedSeconds], [0, 0]);

  const log = repo.text();
  assert.match(
    importInto(repo, issues.map(line).join("")),
    /^Imported 0 and skipped 3, of 3 records.\n- skipped 2: already imported/,
  );
  assert.equal(repo.text(), log);
});

test("a file as people save it gives the same log as a clean one, and the rest is named by line", (t) => {
  const [clean, messy] = [new Repo(t), new Repo(t)];
  importInto(clean, issues.map(line).join(""));
  const older = issue("bd-1", { updated_at: "2025-01-01T00:00:00Z" });
  const rows = [
    { ...issues[1], status: " Hooked" },
    "",
    "<<<<<<< HEAD",
    older,
    "=======",
    issues[0],
    ">>>>>>> other",
    '{"id":',
    issue("bd-9", { created_at: "May" }),
    issues[2],
  ];
  const report = importInto(
    messy,
    `\uFEFF${rows.map((row) => (typeof row === "string" ? row : JSON.stringify(row))).join("\r\n")}`,
  );
  assert.equal(messy.text(), clean.text());
  assert.deepEqual(
    [...report.matchAll(/skipped line (\d+)/g)].map((match) => Number(match[1])),
    [3, 4, 5, 7, 8, 9],
  );
  assert.match(report, /line 9: `created_at` is not/);
});
