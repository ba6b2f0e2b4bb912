// A real receiver for forwarded events, on loopback.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";

// A self-signed certificate for 127.0.0.1.
export function makeCertificate(repo) {
  const [key, cert] = [repo.path("../key.pem"), repo.path("../cert.pem")];
  const subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, ...subject], {
    stdio: "ignore",
  });
  return { key: fs.readFileSync(key), cert: fs.readFileSync(cert), file: cert };
}

export const answer = (status, body, headers) => (response) =>
  response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));

// Each request takes the next of `answers`. Once they are used up it takes what `usual` gives for its body, or succeeds.
export async function startReceiver(t, certificate) {
  const receiver = { seen: [], answers: [] };
  const handle = async (request, response) => {
    const pieces = [];
    for await (const piece of request) pieces.push(piece);
    receiver.seen.push({ path: request.url, headers: request.headers, body: JSON.parse(Buffer.concat(pieces)) });
    const success = answer(200, { success: true, data: { sessionId: `theirs-${receiver.seen.length}`, eventId: "e" } });
    (receiver.answers.shift() ?? receiver.usual?.(receiver.seen.at(-1).body) ?? success)(response);
  };
  const server = certificate ? https.createServer(certificate, handle) : http.createServer(handle);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  receiver.stop = () => {
    server.close();
    server.closeAllConnections();
  };
  t.after(receiver.stop);
  receiver.env = {
    WORKLOG_URL: `${certificate ? "https" : "http"}://127.0.0.1:${server.address().port}/`,
    WORKLOG_API_KEY: "made-up-key",
  };
  receiver.summaries = () => receiver.seen.map(({ body }) => body.summary);
  return receiver;
}
