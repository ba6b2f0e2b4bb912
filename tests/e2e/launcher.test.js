import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { program, project, Repo, Server } from "./harness.js";

// A package as npm would unpack it. Its sources are a stand-in that builds in a moment.
function unpacked(t, { binaries = [], buildStep = "true" } = {}) {
  const repo = new Repo(t);
  const folder = repo.path("../package");
  fs.cpSync(`${project}/tools/npm`, `${folder}/tools/npm`, { recursive: true });
  for (const name of ["package.json", "projections/a", "schema/a", "src/a", "tools/cmake/a"])
    repo.write(`${folder}/${name}`, "{}");
  repo.write(`${folder}/build.sh`, `echo built >> '${repo.top}/builds'; ${buildStep}; cp '${program}' worklog`);
  repo.write(
    `${folder}/CMakeLists.txt`,
    "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\nadd_custom_target(p ALL sh ${PROJECT_SOURCE_DIR}/build.sh USES_TERMINAL)\n",
  );
  for (const platform of binaries) fs.cpSync(program, `${folder}/bin/${platform}/worklog`);
  const command = [process.execPath, `${folder}/tools/npm/launch.js`];
  return { repo, command, start: () => new Server(command, { cwd: repo.dir, env: repo.env }) };
}

test("the launcher passes on stdio, the exit status and signals", async (t) => {
  const { repo, command, start } = unpacked(t, { binaries: [`${process.platform}-${process.arch}`] });
  assert.equal(repo.run([...command, "nothing"]).status, 2);
  const server = start();
  await server.task("Through the launcher");
  server.process.kill("SIGTERM");
  // "close" comes only once the program, which shares the pipes, has ended too.
  await server.exited;
  assert.deepEqual([server.process.signalCode, server.stderr], ["SIGTERM", ""]);
});

test("two first starts build once, with nothing on stdout but protocol", async (t) => {
  const { repo, command, start } = unpacked(t, { buildStep: "sleep 1" });
  const servers = [start(), start()];
  for (const server of servers) await server.task("T");
  assert.deepEqual(await Promise.all(servers.map((server) => server.close())), [0, 0]);
  assert.equal(repo.text("../builds"), "built\n");
  assert.equal(repo.run([...command, "--version"]).stderr, "");
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  test(`after a build that ${signal} ended, the next start works`, async (t) => {
    const { repo, command, start } = unpacked(t, { buildStep: "echo compiling; sleep 1" });
    const first = start();
    while (!first.stderr.includes("compiling")) await once(first.process.stderr, "data");
    first.process.kill(signal);
    await first.exited;
    if (signal === "SIGINT") assert.match(first.stderr, /interrupted/);
    assert.match(repo.run([...command, "--version"]).stdout, /^worklog \d/);
  });
}

test("a missing compiler, an unwritable cache and an unsupported platform are named", (t) => {
  const failure = ({ repo, command }, env) => {
    const { status, stdout, stderr } = repo.run(command, { env });
    assert.deepEqual([status, stdout], [1, ""]);
    return stderr;
  };
  assert.match(failure(unpacked(t), { PATH: "/nowhere" }), /apt-get install g\+\+ cmake make/);
  assert.match(failure(unpacked(t), { HOME: "/dev/null" }), /cannot write to the cache/);
  assert.match(failure(unpacked(t, { binaries: ["plan9-mips"] })), /is not supported.*plan9-mips/);
});

test("a missing library is named with its package", (t) => {
  const repo = new Repo(t);
  const nowhere = ["-DCMAKE_FIND_ROOT_PATH=/nowhere", "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"];
  assert.match(
    repo.run(["cmake", "-S", project, "-B", "build", "-G", "Ninja", ...nowhere]).stderr,
    /apt-get install libsimdjson-dev/,
  );
});
