// The live page, in a real browser.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { event, Repo } from "./harness.js";
import { fitsItsWidth, inBrowser, markup, openPage, sees, startUi } from "./page.js";

const source = (flag) =>
  `// Fetching.\nfunction fetchPage(url) {\n  const page = open(url, ${flag});\n  return page.text();\n}\n`;
const lastEvent = (repo) => repo.events().findLast(({ author }) => author);
const button = (part, name) => part.getByRole("button", { name, exact: true });
const region = (page, name) => page.getByRole("region", { name, exact: true });

async function shop(t, options) {
  const repo = new Repo(t);
  repo.write("src/fetch.js", source(false));
  const agent = repo.serve();
  const entry = async (args) => (await agent.call("log_entry", args)).split(" ")[0];
  const tasks = [
    { title: "Measure" },
    { title: "Block images", needs: [1], labels: ["proxy"] },
    { title: "Ship", needs: [1, 2] },
  ];
  await agent.call("plan_tasks", { title: "Cut traffic", tasks });
  const [plan, measure, block, ship] = repo.events().map(({ task }) => task);
  await agent.call("update_progress", { task: measure, status: "done", summary: "Images are 41%." });
  await agent.call("update_progress", { task: block, status: "doing" });
  const deadEnd = await entry({
    task: block,
    kind: "dead_end",
    body: "Interception tripled it.",
    files: ["src/fetch.js#fetchPage"],
  });
  await entry({ task: block, kind: "handoff", body: `The flag is in src/fetch.js; see ${deadEnd} and ${measure}.` });
  const question = await entry({ task: block, kind: "question", body: "Keep the thumbnails?" });
  const stuck = await agent.task("Renew the certificate");
  await agent.call("update_progress", { task: stuck, status: "blocked", summary: "No card on file" });
  repo.write("src/fetch.js", source(true));
  const ui = await startUi(t, repo);
  const page = await openPage(t, ui.address, options);
  const go = (place) => page.goto(`${ui.address}#/${place}`);
  return { repo, agent, ui, page, go, ids: { plan, measure, block, ship, stuck, deadEnd, question } };
}

test("each view shows its part of the log, is reached by links, and fits a phone", inBrowser, async (t) => {
  const { repo, page, ids } = await shop(t, { viewport: { width: 360, height: 700 } });
  const follow = async (name, heading = name, part = page) => {
    await part.getByRole("link", { name }).first().click();
    await page.getByRole("heading", { level: 1, name: heading }).waitFor();
    assert.ok(await fitsItsWidth(page), page.url());
  };
  await sees(region(page, "Questions"), "Keep the thumbnails?", "Block images");
  await sees(region(page, "Blocked"), "No card on file");

  await follow("Board");
  await sees(region(page, "Doing"), "Block images");
  await sees(region(page, "To do"), "1 of 3 steps", "needs 1");
  await page.getByLabel("Label").selectOption("proxy");
  await sees(page, /^1 task$/);
  await follow("Block images");
  await sees(region(page, "History"), "Created", "Doing", "Interception tripled it.", "changed since");
  await follow(ids.deadEnd, "Dead end");
  await sees(page, "open(url, true)");
  await follow("src/fetch.js", "fetch.js");
  await page.reload();
  await sees(region(page, "Notes"), "Interception tripled it.", "open(url, true)", "changed since");
  await follow("repository", "Files");
  await sees(region(page, "Linked within"), "src");

  await follow("Plans");
  await follow("Cut traffic");
  const lefts = await page.locator(".node").evaluateAll((nodes) => nodes.map((node) => [node.title, node.offsetLeft]));
  assert.deepEqual(
    lefts.sort((a, b) => a[1] - b[1]).map(([title]) => title),
    ["Measure", "Block images", "Ship"],
  );
  assert.equal(new Set(lefts.map(([, left]) => left)).size, 3);

  await follow("Search");
  await page.keyboard.type("intercepting");
  await page.locator("mark", { hasText: "Interception" }).waitFor();
  await follow("Report");
  await sees(region(page, "Closed"), "Images are 41%.");
  await sees(region(page, "Being done"), "The flag is in");
  await sees(region(page, "Timeline"), "counted");

  repo.commit();
  repo.git("worktree", "add", "-q", "-b", "alpha", "../alpha");
  repo.cli(["task", "block", ids.ship, "Staging is down"], { cwd: "../alpha" });
  await follow("Worktrees");
  await sees(region(page, "alpha"), "Ship", "Staging is down");
  await follow("Inbox");
  await sees(region(page, "Blocked"), "Staging is down", "alpha");
});

test("each write goes through its tool into the log", inBrowser, async (t) => {
  const { repo, page, go, ids } = await shop(t);
  const dialog = page.getByRole("dialog");
  const writes = async (action, expected) => {
    const [response] = await Promise.all([page.waitForResponse("**/api/call"), action()]);
    assert.equal(response.status(), 200, await response.text());
    await dialog.waitFor({ state: "detached" });
    const written = lastEvent(repo);
    for (const [name, value] of Object.entries(expected)) {
      if (value instanceof RegExp) assert.match(written[name], value);
      else assert.deepEqual(written[name], value, name);
    }
    return written;
  };
  const submit = (name) => () => button(dialog, name).click();

  await page.getByLabel("Your answer").fill("Yes.\n  Both sizes.");
  const answer = { tool: "log_entry", body: "Yes.\n  Both sizes.", answers: RegExp(ids.question), task: ids.block };
  await writes(() => page.keyboard.press("Control+Enter"), answer);
  await button(page, "Unblock").click();
  await dialog.getByLabel("Summary").fill("Card added");
  await writes(submit("Save"), { tool: "update_progress", task: ids.stuck, status: "todo", summary: "Card added" });
  await sees(page, "Nothing waits for you");

  await button(page, "New task").press("Enter");
  await page.keyboard.type("Tell support");
  await dialog.getByLabel("Needs").fill(`${ids.ship}, ${ids.stuck}`);
  const added = { tool: "create_task", title: "Tell support", needs: [ids.ship, ids.stuck] };
  const { task } = await writes(() => page.keyboard.press("Enter"), added);

  await go("board");
  await page.locator(`[data-key="${task}"]`).dragTo(region(page, "Doing"), { sourcePosition: { x: 8, y: 45 } });
  await writes(submit("Save"), { task, status: "doing" });

  await go(`task?id=${ids.block}`);
  await button(page, "Edit").click();
  await dialog.getByLabel("High").check();
  await dialog.getByLabel("Labels").fill("");
  await writes(submit("Save"), { tool: "edit_task", priority: "high", labels: [], title: undefined, needs: undefined });
  await button(page, "Add note").click();
  await dialog.getByLabel("Rule").check();
  await dialog.getByLabel("Text").fill("Measure first");
  await writes(submit("Record"), { kind: "rule", task: ids.block, body: "Measure first" });

  await go(`entry?id=${ids.deadEnd}`);
  await page.getByRole("heading", { level: 1, name: "Dead end" }).waitFor();
  await writes(() => button(page, "Confirm").click(), { tool: "link_files", entry: RegExp(ids.deadEnd) });
  await sees(page, "unchanged");
  await button(page, "Supersede").click();
  await dialog.getByLabel("What holds now").fill("Interception doubled it.");
  const successor = await writes(submit("Supersede"), { kind: "dead_end", supersedes: RegExp(ids.deadEnd) });
  await page
    .locator("main")
    .getByRole("link", { name: successor.id.slice(0, 8) })
    .click();
  await button(page, "Retract").click();
  await dialog.getByLabel("Reason").fill("Misread");
  await writes(submit("Retract"), { tool: "retract", entry: successor.id, reason: "Misread" });
  await sees(page, "Retracted: Misread");
});

test("what is typed outlasts an agent's writes, a refusal, another view and the server", inBrowser, async (t) => {
  const { repo, agent, ui, page, go, ids } = await shop(t);
  const field = page.locator(`[data-key^="${ids.question}"]`).getByLabel("Your answer");
  await field.fill("Only the");
  await agent.call("log_entry", { kind: "question", body: "And the fonts?" });
  await sees(region(page, "Questions"), "And the fonts?");
  await page.keyboard.type(" small");
  await go("board");
  await region(page, "Doing").waitFor();
  await page.goBack();
  await field.press("End");
  await agent.call("log_entry", { kind: "note", answers: ids.question, body: "Never mind." });
  await page.locator(".outlived").waitFor();
  await page.keyboard.type(" ones");
  assert.equal(await field.inputValue(), "Only the small ones");

  await go(`task?id=${ids.measure}`);
  await button(page, "Edit").click();
  await page.getByLabel("Needs", { exact: true }).fill(ids.ship);
  const before = repo.text();
  await button(page, "Save").click();
  await sees(page.getByRole("dialog").getByRole("alert"), "`needs` would form a cycle");
  assert.equal(repo.text(), before);

  await ui.stop();
  await button(page, "Save").click();
  await sees(page.getByRole("dialog").getByRole("alert"), "The server has gone");
  await page.keyboard.press("Escape");
  await sees(page.locator("#notices"), "The server has gone");
  await button(page, "Edit").click();
  assert.equal(await page.getByLabel("Needs", { exact: true }).inputValue(), ids.ship);
});

test("stored text stays text in every view, and a damaged log shows the rest", inBrowser, async (t) => {
  const [task, step] = ["t-aaaaaaaa", "t-bbbbbbbb"];
  const script = "javascript:alert(3)";
  const hostile = { author: markup, branch: markup, model: { a: markup }, files: [{ path: script }, { path: markup }] };
  const laidOut = "retry:\n\tmax: 3\n    on: timeout\n\nفشل الاتصال بخادم Redis بعد ثلاث محاولات";
  const repo = new Repo(t, {
    events: [
      event("create_task", { task, title: markup, body: laidOut, labels: [markup], status: "doing", ...hostile }),
      event("create_task", { task: step, title: markup, parent: task, needs: [markup] }),
      event("update_progress", { task: step, status: "blocked", summary: markup }),
      event("log_entry", { task, kind: "question", title: markup, body: `${markup} [a](${script})`, ...hostile }),
      event("record_decision", {
        task,
        title: 7,
        decision: markup,
        alternatives: [markup, { a: 1 }],
        supersedes: markup,
      }),
      event("link_pr", { task, url: script, state: markup }),
      event(markup, { task, body: markup }),
    ],
  });
  fs.appendFileSync(repo.path(".worklog/events.jsonl"), '{"torn\n');
  const { address } = await startUi(t, repo);
  const page = await openPage(t, address, { viewport: { width: 360, height: 700 } });
  await sees(page.locator("#notices"), /line 8/);
  for (const place of [
    "board",
    "plans",
    `plan?id=${task}`,
    "search?q=script",
    "files",
    "worktrees",
    "report?period=all",
    "inbox",
    `task?id=${task}`,
  ]) {
    await page.goto(`${address}#/${place}`);
    await sees(page.locator(`main[data-view=${place.split("?")[0]}]`), "onerror");
    assert.equal(await page.locator("body :is(img, script, style, a:not([href^='#/']))").count(), 0, place);
    assert.ok(await fitsItsWidth(page), place);
  }
  const description = page.locator(".description > .stored");
  assert.deepEqual([await description.innerText(), await description.getAttribute("dir")], [laidOut, "auto"]);
  await page.goto(`${address}#/task?id=t-zzzzzzzz`);
  await sees(page, "no task has the id");
});

test("an empty repository says how each view gets filled, and is left as it was", inBrowser, async (t) => {
  const repo = new Repo(t);
  const page = await openPage(t, (await startUi(t, repo)).address);
  for (const [tab, words] of Object.entries({
    Inbox: "Nothing waits for you",
    Board: "No tasks yet",
    Plans: "No plan is under way",
    Files: "No notes here",
    Worktrees: "No other worktree",
    Report: "A quiet period",
  })) {
    await page.getByRole("link", { name: tab }).press("Enter");
    await sees(page, words);
  }
  await page.keyboard.press("/");
  await sees(page, "Was it tried before?");
  assert.deepEqual(fs.readdirSync(repo.dir), [".git"]);
});
