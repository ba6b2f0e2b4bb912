// Drives the built program from outside, in scratch repositories with a scratch home folder.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { fileURLToPath } from "node:url";
import Ajv from "ajv/dist/2020.js";

export const project = path.resolve(fileURLToPath(import.meta.url), "../../..");
export const program = process.env.WORKLOG_BIN ?? path.join(project, "build/worklog");
export const projectFile = (name) => fs.readFileSync(path.join(project, name), "utf8");

const ajv = new Ajv({ strictTypes: false });
export const validate = ajv.compile(JSON.parse(projectFile("schema/event.schema.json")));

export const hoursAgo = (hours) => new Date(Date.now() - hours * 3600e3).toISOString();
export const line = (value) => `${JSON.stringify(value)}\n`;
export const event = (tool, fields) => ({
  at: hoursAgo(1),
  tool,
  sessionId: "earlier",
  id: randomUUID(),
  v: 1,
  ...fields,
});

// Picks one of the items, the same on every run.
export function seeded(seed) {
  let state = seed;
  return (items) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[(state >>> 16) % items.length];
  };
}

export class Server {
  constructor(command, options) {
    this.process = spawn(command[0], command.slice(1), options);
    this.stderr = "";
    this.process.stderr.on("data", (text) => (this.stderr += text));
    this.process.stdin.on("error", () => {});
    this.lines = readline.createInterface({ input: this.process.stdout })[Symbol.asyncIterator]();
    this.exited = new Promise((resolve) => this.process.on("close", resolve));
    this.serial = 0;
  }

  send(text) {
    this.process.stdin.write(text);
  }

  async receive() {
    const { value, done } = await this.lines.next();
    assert.ok(!done, `the server closed its output: ${this.stderr}`);
    return JSON.parse(value);
  }

  post(method, params) {
    this.send(line({ jsonrpc: "2.0", id: ++this.serial, method, params }));
  }

  request(method, params) {
    this.post(method, params);
    return this.receive();
  }

  async attempt(name, args = {}) {
    const { result } = await this.request("tools/call", { name, arguments: args });
    return { refused: result.isError === true, text: result.content[0].text };
  }

  async call(name, args) {
    const { refused, text } = await this.attempt(name, args);
    assert.ok(!refused, text);
    return text;
  }

  async refusal(name, args) {
    const { refused, text } = await this.attempt(name, args);
    assert.ok(refused, text);
    return text;
  }

  async read(name, args) {
    return JSON.parse(await this.call(name, { ...args, format: "json" }));
  }

  async task(title, args) {
    return (await this.call("create_task", { title, ...args })).split(" ")[0];
  }

  close() {
    this.process.stdin.end();
    return this.exited;
  }
}

export class Repo {
  // `from` is a repository to clone, and `home` a home folder to share.
  constructor(t, { events = [], from, home } = {}) {
    this.top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "worklog-e2e-")));
    this.dir = path.join(this.top, "repo");
    this.home = home ?? path.join(this.top, "home");
    this.servers = [];
    this.env = { PATH: "/usr/bin:/bin", HOME: this.home, TZ: "UTC", LANG: "C.UTF-8", GIT_CONFIG_NOSYSTEM: "1" };
    fs.mkdirSync(this.dir);
    fs.mkdirSync(this.home, { recursive: true });
    fs.writeFileSync(path.join(this.home, ".gitconfig"), "[user]\nname = Ada\nemail = ada@example.com\n");
    if (from) {
      this.git("clone", "-q", from.dir, ".");
    } else {
      this.git("init", "-q", "-b", "main");
      this.git("commit", "-q", "--allow-empty", "-m", "start");
    }
    if (events.length > 0) this.write(".worklog/events.jsonl", events.map(line).join(""));
    t.after(async () => {
      const statuses = await Promise.all(this.servers.map((server) => server.close()));
      fs.rmSync(this.top, { recursive: true, force: true });
      // A sanitizer's report ends the process with a status; null means that the test killed it.
      statuses.forEach((status, index) => assert.ok(!status, this.servers[index].stderr));
    });
  }

  path(name) {
    return path.resolve(this.dir, name);
  }

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
  }

  text(name = ".worklog/events.jsonl") {
    return fs.readFileSync(this.path(name), "utf8");
  }

  // The log's lines, each checked against our schema.
  events() {
    const events = this.text()
      .split("\n")
      .filter(Boolean)
      .map((text) => JSON.parse(text));
    for (const item of events) assert.ok(validate(item), `${JSON.stringify(item)}: ${ajv.errorsText(validate.errors)}`);
    return events;
  }

  run(command, { env, cwd = ".", input = "" } = {}) {
    const options = { cwd: this.path(cwd), env: { ...this.env, ...env }, input, encoding: "utf8", maxBuffer: 1 << 28 };
    return spawnSync(command[0], command.slice(1), options);
  }

  git(...args) {
    const { status, stdout, stderr } = this.run(["git", ...args]);
    assert.equal(status, 0, `git ${args.join(" ")}: ${stdout}${stderr}`);
    return stdout;
  }

  commit() {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", `work ${randomUUID()}`);
  }

  // Adds one on a new branch, and returns its folder.
  worktree(branch) {
    this.git("worktree", "add", "-q", "-b", branch, `../${branch}`);
    return this.path(`../${branch}`);
  }

  // Returns stdout and then stderr.
  cli(args, { status = 0, ...options } = {}) {
    const done = this.run([program, ...args], options);
    assert.equal(done.status, status, `worklog ${args.join(" ")}: ${done.stdout}${done.stderr}`);
    assert.doesNotMatch(done.stderr, /Sanitizer|runtime error/);
    return done.stdout + done.stderr;
  }

  call(tool, args, options) {
    return this.cli(["call", tool, JSON.stringify(args)], options);
  }

  json(args, options) {
    return JSON.parse(this.cli([...args, "--json"], options));
  }

  serve({ env, cwd = ".", command = [program, "serve"] } = {}) {
    const server = new Server(command, { cwd: this.path(cwd), env: { ...this.env, ...env } });
    this.servers.push(server);
    return server;
  }
}

// Every file below a folder with its content, and every empty folder.
export function snapshot(folder, skipped = /^(\.git|\.worklog)$/) {
  const found = {};
  for (const name of fs.readdirSync(folder).filter((entry) => !skipped.test(entry))) {
    const full = path.join(folder, name);
    found[name] = fs.lstatSync(full).isDirectory() ? snapshot(full, skipped) : fs.readFileSync(full, "latin1");
  }
  return found;
}
