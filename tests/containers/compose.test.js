// `docker compose up --build`, as the README says, under a project name and port of its own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { connect } from "../support/assistant.js";
import { newToken } from "../support/server.js";

const env = { ...process.env, COMPOSE_PROJECT_NAME: "carryover-test", CARRYOVER_PORT: "18080", CARRYOVER_PUBLIC_URL: "" };
const url = `http://localhost:${env.CARRYOVER_PORT}`;

function compose(...args) {
  return execFileSync("docker", ["compose", ...args], { env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

test("the stack starts healthy and not as root, and its volume keeps work through a kill", async (t) => {
  t.after(() => compose("down", "--volumes"));
  compose("up", "--build", "--wait");
  assert.deepEqual(compose("ps", "--format", "{{.Health}}").trim().split("\n"), ["healthy", "healthy"]);
  assert.equal(compose("exec", "-T", "carryover", "id", "-u").trim(), "10001");

  const stylesheet = (await (await fetch(url)).text()).match(/href="([^"]+\.css)"/)[1];
  assert.match(await (await fetch(url + stylesheet)).text(), /\.ticket/);
  assert.match(await (await fetch(`${url}/docs`)).text(), /swagger-ui/);

  const token = await newToken(url);
  const first = await connect(url, token);
  await first.call("create_project", { title: "Lamp", steps: ["Unplug it"], request_id: crypto.randomUUID() });
  await first.change("pause_project", { next_action: "find the fuse" });
  await first.client.close();

  compose("kill");
  compose("down");
  compose("up", "--wait");

  const second = await connect(url, token);
  assert.equal((await second.call("get_resume_briefing")).checkpoint.next_action, "find the fuse");
  await second.client.close();
});
