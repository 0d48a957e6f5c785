// `docker compose up --build`, as the README says, under a project name and port of its own.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { assertKeepsWorkThroughAKill } from "./keeping.js";

const env = { ...process.env, COMPOSE_PROJECT_NAME: "carryover-test", CARRYOVER_PORT: "18080", CARRYOVER_PUBLIC_URL: "" };
const url = `http://127.0.0.1:${env.CARRYOVER_PORT}`;

async function compose(...args) {
  const { stdout } = await promisify(execFile)("docker", ["compose", ...args], { env, maxBuffer: Infinity });
  return stdout.trim();
}

test("the stack starts healthy and not as root, and its volume keeps work through a kill", async (t) => {
  t.after(() => compose("down", "--volumes"));
  await compose("up", "--build", "--wait");
  assert.deepEqual((await compose("ps", "--format", "{{.Health}}")).split("\n"), ["healthy", "healthy"]);
  assert.equal(await compose("exec", "-T", "carryover", "id", "-u"), "10001");

  const stylesheet = (await (await fetch(url)).text()).match(/href="([^"]+\.css)"/)[1];
  assert.match(await (await fetch(url + stylesheet)).text(), /\.ticket/);
  assert.match(await (await fetch(`${url}/docs`)).text(), /swagger-ui/);

  await assertKeepsWorkThroughAKill(url, compose);
});
