#!/usr/bin/env node
// Starts the program for this platform. Stdout belongs to the program alone, as it may be speaking MCP.
"use strict";

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const packageFolder = path.join(__dirname, "..", "..");
const platform = `${process.platform}-${process.arch}`;
const programName = process.platform === "win32" ? "worklog.exe" : "worklog";

/** @type {NodeJS.Signals[]} */
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];

/** @returns {Promise<string>} */
async function findProgram() {
  const binaries = path.join(packageFolder, "bin");
  if (!fs.existsSync(binaries)) return require("./build.js").builtProgram(packageFolder, programName, signals);
  // Windows on Arm runs x64 programs.
  const program = path.join(binaries, platform === "win32-arm64" ? "win32-x64" : platform, programName);
  if (fs.existsSync(program)) return program;
  throw new Error(
    `${platform} is not supported by this package, which has programs for ${fs.readdirSync(binaries).join(", ")}. ` +
      "Start worklog from its git URL instead, which builds it here.",
  );
}

/** @param {string} message */
function fail(message) {
  process.stderr.write(`worklog: ${message}\n`);
  process.exitCode = 1;
}

/** @param {string} program */
function run(program) {
  const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
  for (const signal of signals) process.on(signal, () => child.kill(signal));
  child.on("error", (error) => {
    const hint = process.platform === "linux" ? " It needs glibc; elsewhere, start worklog from its git URL." : "";
    fail(`cannot start ${program}: ${error.message}.${hint}`);
  });
  child.on("exit", (status, signal) => {
    process.exitCode = signal ? 128 + os.constants.signals[signal] : (status ?? 1);
    if (!signal || !signals.includes(signal)) return;
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}

findProgram().then(run, (error) => fail(error.message));
