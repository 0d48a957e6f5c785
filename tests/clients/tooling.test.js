// The Python client, the Inspector and the conformance suite, each as a process of its own.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { Server, newToken } from "../support/server.js";

let server;
before(async () => (server = await Server.start()));
after(() => server.stop());

async function run(program, ...args) {
  try {
    return await promisify(execFile)(program, args);
  } catch (error) {
    assert.fail(`${error.message}\n${error.stdout?.match(/^.*(FAILURE|WARNING|Error:).*$/gm)?.join("\n")}`);
  }
}

for (const [mode, protocol] of [["auto", "2026-07-28"], ["legacy", "2025-11-25"]]) {
  test(`the Python client works over ${protocol} on its cookie alone`, async () => {
    const python = process.env.PYTHON ?? "target/tools/python/bin/python";
    const { stdout: link } = await run(python, "tests/clients/cookie_only.py", `${server.url}/mcp`, mode, protocol);
    assert.match(await (await fetch(link.trim())).text(), /ねじを探す 🔩/);
  });
}

for (const path of ["/mcp", "/mcp/workshop", "/mcp/briefings"]) {
  test(`the Inspector's strict lint has nothing to say of ${path}`, async () => {
    const args = ["--cli", server.url + path, "--transport", "http", "--method", "tools/list", "--strict"];
    const { stdout, stderr } = await run("node_modules/.bin/mcp-inspector", ...args);
    assert.ok(JSON.parse(stdout).tools.some((tool) => tool.name === "open_workbench"));
    assert.equal(stderr, "");
  });
}

/** The suite calls tools but keeps no cookie and takes no header, so this adds a token on the way. */
async function addressWithToken(t) {
  const authorization = `Bearer ${await newToken(server.url)}`;
  const proxy = createServer((incoming, outgoing) => {
    const headers = [...incoming.rawHeaders, "authorization", authorization];
    const onward = request(server.url + incoming.url, { method: incoming.method, headers }, (answer) => {
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.rawHeaders));
    });
    incoming.pipe(onward);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  return `http://127.0.0.1:${proxy.address().port}`;
}

const CALL_TOOLS = ["server-stateless", "http-header-validation"];
const IN_BOTH = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"];
const SCENARIOS = {
  "2025-11-25": ["server-initialize", "ping", ...IN_BOTH],
  "2026-07-28": [
    ...IN_BOTH,
    "server-stateless",
    "http-header-validation",
    "caching",
    "sep-2164-resource-not-found",
    "server-sse-multiple-streams",
  ],
};

for (const [version, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    test(`conformance ${version}: ${scenario}`, async (t) => {
      const url = CALL_TOOLS.includes(scenario) ? await addressWithToken(t) : server.url;
      const target = ["--url", `${url}/mcp`, "--spec-version", version, "--scenario", scenario];
      const baseline = ["--expected-failures", "tests/clients/expected-failures.yml"];
      const { stdout } = await run("node_modules/.bin/conformance", "server", ...target, ...baseline);
      assert.match(stdout, /Passed: [1-9]/);
    });
  }
}
