// Starts `worklog ui` in a scratch repository, and a browser to look at it with.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import readline from "node:readline";
import { after } from "node:test";
import { program } from "./harness.js";

export async function startUi(t, repo, { command = [program], args = ["--no-open"], env, cwd = "." } = {}) {
  const options = { cwd: repo.path(cwd), env: { ...repo.env, ...env } };
  const server = spawn(command[0], [...command.slice(1), "ui", ...args], options);
  const exited = once(server, "exit");
  let stderr = "";
  server.stderr.on("data", (text) => (stderr += text));
  const stop = () => (server.kill(), exited);
  t.after(async () => (await stop(), assert.doesNotMatch(stderr, /Sanitizer|runtime error/)));
  const { value: address } = await readline.createInterface({ input: server.stdout })[Symbol.asyncIterator]().next();
  assert.ok(address, stderr);
  const url = new URL(address);

  const request = (target, { method = "GET", headers, body } = {}) =>
    new Promise((resolve, reject) => {
      const where = { host: url.hostname, port: url.port, path: target, method, headers, agent: false };
      const sent = http.request(where, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        resolve({ status: response.statusCode, headers: response.headers, text });
      });
      sent.on("error", reject).end(body);
    });
  const post = (name, given = {}, headers = {}) =>
    request(`/api/${name}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${url.searchParams.get("key")}`, ...headers },
      body: typeof given === "string" ? given : JSON.stringify(given),
    });
  const ask = async (name, given) => {
    const { status, text } = await post(name, given);
    assert.equal(status, 200, text);
    return JSON.parse(text);
  };
  return { address, url, request, post, ask, stop, stderr: () => stderr };
}

const executablePath = process.env.PATH.split(path.delimiter)
  .map((folder) => path.join(folder, "chromium"))
  .find((file) => fs.existsSync(file));
// Playwright needs Node 20.
const canDrive = executablePath && parseInt(process.versions.node) >= 20;
export const inBrowser = { skip: !canDrive && "needs Chromium, and Node 20" };

let browser;
after(async () => (await browser)?.close());

// A test fails if its page throws, breaks its own policy, opens an alert or asks another origin for anything.
export async function openPage(t, address, options = {}) {
  const args = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"];
  args.push("--disable-background-networking", "--disable-component-update");
  browser ??= import("playwright-core").then(({ chromium }) => chromium.launch({ executablePath, args }));
  const page = await (await browser).newPage(options);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => (faults.push(dialog.message()), dialog.dismiss()));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => {
    const { protocol, origin } = new URL(request.url());
    if (protocol !== "data:" && origin !== new URL(address).origin) faults.push(request.url());
  });
  t.after(async () => (await page.close(), assert.deepEqual(faults, [])));
  page.setDefaultTimeout(20e3);
  await page.goto(address);
  await page.locator("h1").waitFor();
  return page;
}

// Waits until each text is in the part of the page.
export async function sees(part, ...texts) {
  for (const text of texts) await part.getByText(text).filter({ visible: true }).first().waitFor();
}

export const fitsItsWidth = (page) => page.evaluate("document.documentElement.scrollWidth <= innerWidth");

export const markup = `</script></style></p><img src=x onerror="alert(1)"><script>alert(2)</script><!--${"w".repeat(200)}`;
