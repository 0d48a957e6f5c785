// Requests that Schemathesis makes up from the OpenAPI document, valid and not, in a workspace with every sample.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { Server } from "../support/server.js";

const SETTINGS = `${import.meta.dirname}/schemathesis.toml`;
const CHECKS = ["not_a_server_error", "status_code_conformance", "content_type_conformance", "response_schema_conformance"];
/** These can end the credential, so they get one of their own, and all the rest are reached. */
const ENDING = "/(delete_workspace|revoke_credential|set_recovery|recover|join_device|set_approval_policy)$";
/** These would send requests to whatever address was made up. */
const REACHING_OUT = "/(set_webhook|test_webhook|subscribe_push|test_channel|subscribe_calendar|accept_invite|add_peer)$";

async function ownerOfSamples(url) {
  const cookie = (await fetch(url)).headers.get("set-cookie").split(";")[0];
  for (const domain of ["workshop", "briefings", "goals", "household", "pursuits"]) {
    const response = await fetch(`${url}/api/v1/load_sample`, { method: "POST", headers: { cookie }, body: JSON.stringify({ domain, request_id: crypto.randomUUID() }) });
    assert.equal(response.status, 200);
  }
  return cookie;
}

for (const [name, choice] of [["most operations", ["--exclude-path-regex", `${ENDING}|${REACHING_OUT}`]], ["those that can end a credential", ["--include-path-regex", ENDING]]]) {
  test(`no 500 and no undocumented answer from ${name}`, async (t) => {
    const server = await Server.start();
    t.after(() => server.stop());
    const flags = ["--checks", CHECKS.join(), "--max-examples", process.env.SCHEMA_EXAMPLES ?? "50", "--header", `Cookie: ${await ownerOfSamples(server.url)}`];
    const run = spawn(process.env.SCHEMATHESIS, ["--config-file", SETTINGS, "run", `${server.url}/openapi.json`, ...flags, ...choice], { cwd: server.folder, stdio: "inherit" });
    assert.deepEqual(await once(run, "exit"), [0, null]);
  });
}
