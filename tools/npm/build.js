// From a git URL there are sources and no program, so it is built once, into a cache of the user's.
"use strict";

const { spawn, spawnSync } = require("node:child_process");
const crypto = require("node:crypto");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

const sourcePaths = ["CMakeLists.txt", "package.json", "projections", "schema", "src", "tools/cmake"];
// A builder touches its folder this often, since a process id alone may have been reused.
const heartbeatMs = 2000;

/** @param {string} message */
function say(message) {
  process.stderr.write(`worklog: ${message}\n`);
}

// Not XDG's folder: some clients hide that variable from the server, which would then build a second time.
function cacheFolder() {
  const base = process.platform === "win32" ? process.env.LOCALAPPDATA : undefined;
  return base ? path.join(base, "worklog", "cache") : path.join(os.homedir(), ".cache", "worklog");
}

/**
 * @param {string} packageFolder
 * @returns {string} A name that changes whenever the sources do.
 */
function fingerprint(packageFolder) {
  const hash = crypto.createHash("sha256");
  /** @param {string} name */
  const add = (name) => {
    const full = path.join(packageFolder, name);
    if (!fs.statSync(full).isDirectory()) {
      hash.update(`${name}\0`).update(fs.readFileSync(full));
      return;
    }
    for (const child of fs.readdirSync(full).sort()) add(`${name}/${child}`);
  };
  sourcePaths.forEach(add);
  return `${process.platform}-${process.arch}-${hash.digest("hex").slice(0, 16)}`;
}

function requireTools() {
  /** @param {string} program */
  const has = (program) => !spawnSync(program, ["--version"], { stdio: "ignore" }).error;
  const missing = [];
  if (!process.env.CXX && !["c++", "g++", "clang++"].some(has)) missing.push("g++");
  if (!has("cmake")) missing.push("cmake");
  if (!has("ninja") && !has("make")) missing.push("make");
  if (missing.length > 0) {
    throw new Error(
      `building from source needs ${missing.join(", ")}, which this machine lacks. On Debian or Ubuntu, run:\n` +
        `  sudo apt-get install ${missing.join(" ")}\nOr use the packed tarball, which needs no compiler.`,
    );
  }
  return has("ninja") ? ["-G", "Ninja"] : [];
}

/**
 * @param {string} workFolder
 * @returns {boolean} Whether the process that made it is still building.
 */
function isInUse(workFolder) {
  try {
    process.kill(Number(path.extname(workFolder).slice(1)), 0);
    return Date.now() - fs.statSync(workFolder).mtimeMs < 15 * heartbeatMs;
  } catch {
    return false;
  }
}

/**
 * Of several that start together, the first by name builds. Should two build all the same, no harm is done: each
 * has its own folder, and the program appears by a rename.
 * @param {string} ownFolder
 */
function isFirst(ownFolder) {
  const parent = path.dirname(ownFolder);
  const folders = fs.readdirSync(parent).filter((name) => name.startsWith("work-"));
  for (const folder of folders.sort().map((name) => path.join(parent, name))) {
    if (folder === ownFolder) break;
    if (isInUse(folder)) return false;
    fs.rm(folder, { recursive: true, force: true }, () => {});
  }
  return true;
}

/**
 * @param {string[]} args
 * @param {AbortSignal} interruption
 * @returns {Promise<void>}
 */
function cmake(args, interruption) {
  return new Promise((resolve, reject) => {
    // In a process group of its own, so that an interruption reaches the compilers too.
    const grouped = process.platform !== "win32";
    const child = spawn("cmake", args, { stdio: ["ignore", 2, 2], detached: grouped });
    const stop = () => (grouped && child.pid ? process.kill(-child.pid) : child.kill());
    interruption.addEventListener("abort", stop);
    child.on("error", reject);
    child.on("exit", (status) => {
      interruption.removeEventListener("abort", stop);
      if (status === 0) resolve();
      else reject(new Error("the build failed; the messages above say why. The next start tries again."));
    });
  });
}

/**
 * @param {string} packageFolder
 * @param {string} program
 * @param {string} workFolder
 * @param {AbortSignal} interruption
 */
async function buildOrWait(packageFolder, program, workFolder, interruption) {
  if (!isFirst(workFolder)) say("another start is building the program; waiting for it");
  while (!fs.existsSync(program) && !isFirst(workFolder)) await sleep(250, undefined, { signal: interruption });
  if (fs.existsSync(program)) return;

  const generator = requireTools();
  say(`building the program into ${path.dirname(program)}. This takes a few minutes, once.`);
  await cmake(["-S", packageFolder, "-B", workFolder, ...generator, "-DWORKLOG_TESTS=OFF"], interruption);
  const jobs = Math.max(1, Math.min(os.cpus().length, Math.floor(os.totalmem() / 2 ** 30)));
  await cmake(["--build", workFolder, "--parallel", String(jobs)], interruption);
  fs.renameSync(path.join(workFolder, path.basename(program)), program);
}

/**
 * @param {string} packageFolder
 * @param {string} programName
 * @param {NodeJS.Signals[]} signals Those that interrupt a build.
 * @returns {Promise<string>}
 */
async function builtProgram(packageFolder, programName, signals) {
  const folder = path.join(cacheFolder(), fingerprint(packageFolder));
  const program = path.join(folder, programName);
  if (fs.existsSync(program)) return program;

  const workFolder = path.join(folder, `work-${Date.now()}.${process.pid}`);
  try {
    fs.mkdirSync(workFolder, { recursive: true });
  } catch (cause) {
    throw new Error(`cannot write to the cache ${cacheFolder()} (${cause}). Make it writable, and start again.`, {
      cause,
    });
  }
  const interruption = new AbortController();
  const interrupt = () => interruption.abort();
  const heartbeat = setInterval(() => fs.utimes(workFolder, new Date(), new Date(), () => {}), heartbeatMs);
  for (const signal of signals) process.on(signal, interrupt);
  try {
    await buildOrWait(packageFolder, program, workFolder, interruption.signal);
    return program;
  } catch (error) {
    throw interruption.signal.aborted ? new Error("the build was interrupted; the next start begins it again.") : error;
  } finally {
    clearInterval(heartbeat);
    for (const signal of signals) process.off(signal, interrupt);
    fs.rmSync(workFolder, { recursive: true, force: true, maxRetries: 5 });
  }
}

module.exports = { builtProgram };
