import assert from "node:assert/strict";
import { test } from "node:test";
import { line, Repo } from "./harness.js";

const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28" };
const subscription = (id) => ({ "io.modelcontextprotocol/subscriptionId": id });

test("a subscription is acknowledged, and answered only when the server ends it", async (t) => {
  const server = new Repo(t).serve();
  for (const id of [1, 2]) {
    assert.deepEqual(
      await server.request("subscriptions/listen", { _meta, notifications: { toolsListChanged: true } }),
      {
        jsonrpc: "2.0",
        method: "notifications/subscriptions/acknowledged",
        params: { _meta: subscription(id), notifications: {} },
      },
    );
  }
  assert.equal((await server.request("subscriptions/listen", { _meta })).error.code, -32602);
  server.send(line({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } }));
  assert.equal((await server.request("tools/list", { _meta })).id, 4);
  server.close();
  assert.deepEqual(await server.receive(), {
    jsonrpc: "2.0",
    id: 2,
    result: { resultType: "complete", _meta: subscription(2) },
  });
  assert.ok((await server.lines.next()).done);
});
