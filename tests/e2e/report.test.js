import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { event, hoursAgo, line, Repo } from "./harness.js";

const task = "t-aaaaaaaa";
const span = (from, to, more) => [
  event("create_task", { task, title: "Work", status: "doing", at: from, ...more }),
  ...(to ? [event("update_progress", { task, status: "done", at: to, ...more })] : []),
];
const hours = (report) =>
  [report.countedSeconds, report.unattendedSeconds, report.elapsedSeconds].map((seconds) => Math.round(seconds / 3600));

test("a forgotten task's time is unattended, on the headline and on its line", (t) => {
  const repo = new Repo(t, { events: span(hoursAgo(400)) });
  assert.deepEqual(hours(repo.json(["report", "all"])), [4, 396, 4]);
  assert.match(
    repo.cli(["report", "all"]),
    /Unattended, and not counted: 396h[^]*4h counted, 396h unattended \(.*no sign of life/,
  );
});

test("days are the user's local ones, also when the clocks change", (t) => {
  const repo = new Repo(t);
  for (const [TZ, date, from, to] of [
    ["Europe/Berlin", "2026-03-29", "2026-03-28T23:00:00.000Z", "2026-03-29T22:00:00.000Z"],
    ["America/Santiago", "2023-09-03", "2023-09-03T04:00:00.000Z", "2023-09-04T03:00:00.000Z"],
    ["Pacific/Auckland", "2026-01-05", "2026-01-04T11:00:00.000Z", "2026-01-05T11:00:00.000Z"],
  ]) {
    const report = repo.json(["report", "--from", date, "--to", date], { env: { TZ } });
    assert.deepEqual([report.zone, report.from, report.to], [TZ, from, to]);
  }
  const [week, lastWeek] = ["week", "last_week"].map((period) => repo.json(["report", period]));
  assert.deepEqual([new Date(week.from).getUTCDay(), lastWeek.to], [1, week.from]);
});

test("an author's report has that author's work", (t) => {
  const repo = new Repo(t, {
    events: [
      ...span(hoursAgo(30), hoursAgo(20), { author: "Ada" }),
      ...span(hoursAgo(25), hoursAgo(18), { task: "t-bbbbbbbb", author: "Bo" }),
    ],
  });
  assert.deepEqual(hours(repo.json(["report", "all"])), [17, 0, 12]);
  const report = repo.json(["report", "all", "--author", "bo"]);
  assert.deepEqual([hours(report), report.opened, report.closed], [[7, 0, 7], 1, 1]);
});

test("across repositories an event counts once, and one that has gone is named", (t) => {
  const [created, closed] = span(hoursAgo(300), hoursAgo(290));
  const behind = new Repo(t, { events: [created] });
  const ahead = new Repo(t, { events: [created, closed], home: behind.home });
  const gone = new Repo(t, { home: behind.home });
  const entry = ahead.cli(["note", "The zeppelin mirror drops uploads."]).split(" ")[0];
  gone.cli(["note", "x"]);
  fs.rmSync(gone.dir, { recursive: true });

  const report = behind.json(["report", "all", "--all-repos"]);
  assert.deepEqual([hours(report), report.opened, report.tasks[0].status], [[10, 0, 10], 1, "done"]);
  assert.match(report.warnings[0], /has gone/);
  const { hits } = behind.json(["search", "zeppelin work", "--all-repos"]);
  assert.deepEqual(hits.map(({ repo }) => repo).sort(), [ahead.dir, behind.dir].sort());
  assert.match(behind.cli(["show", entry, "--repo", ahead.dir]), /zeppelin/);
  assert.match(behind.cli(["show", entry, "--repo", new Repo(t).dir], { status: 1 }), /not on the user's list/);
  assert.equal(behind.text(), line(created));
});

const hasChromium = spawnSync("chromium", ["--version"]).status === 0;

test(
  "the HTML report shows stored text as text, and fits a phone",
  { skip: !hasChromium && "Chromium is not installed" },
  (t) => {
    const markup = `</style></p><img src=x onerror="alert(1)"><script>alert(2)</script>${"w".repeat(200)}`;
    const repo = new Repo(t, {
      events: [
        ...span(hoursAgo(100), undefined, { title: markup }),
        event("record_decision", { title: markup, decision: markup }),
        event(markup, {}),
      ],
    });
    repo.cli(["report", "all", "--html", "report.html"]);
    // The page allows no scripts, so a second page measures it from outside, in a frame the width of a phone.
    repo.write(
      "probe.html",
      `<iframe src="report.html" width="360" onload="
      const page = this.contentDocument;
      const look = (kind) => getComputedStyle(page.querySelector('.track .' + kind)).background;
      document.title = [page.querySelectorAll('img, script, [src], [href]').length, page.querySelector('h3').textContent.startsWith('</style>'),
        page.documentElement.scrollWidth <= 360, look('counted') !== look('unattended')].join()"></iframe>`,
    );
    const flags = [
      "--headless",
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ];
    if (process.getuid?.() === 0) flags.push("--no-sandbox");
    const { stdout } = repo.run([
      "chromium",
      ...flags,
      "--allow-file-access-from-files",
      `--user-data-dir=${repo.home}/browser`,
      "--dump-dom",
      repo.path("probe.html"),
    ]);
    assert.match(stdout, /<title>0,true,true,true<\/title>/);
  },
);
