// deploy/citus/compose.yml, under a project name and port of its own.
// CARRYOVER_IMAGE names an image to use instead of building one, and CITUS_IMAGE another than Citus's own.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { promisify } from "node:util";
import { assertKeepsWorkThroughAKill } from "./keeping.js";

const secrets = ["CARRYOVER_SECRET", "CARRYOVER_DATABASE_PASSWORD", "POSTGRES_PASSWORD"].map((name) => [name, randomBytes(32).toString("hex")]);
const env = {
  CARRYOVER_IMAGE: "carryover-citus-test",
  ...process.env,
  ...Object.fromEntries(secrets),
  COMPOSE_PROJECT_NAME: "carryover-citus-test",
  CARRYOVER_PORT: "18082",
  CARRYOVER_PUBLIC_URL: "",
};
const url = `http://127.0.0.1:${env.CARRYOVER_PORT}`;

const docker = async (...args) => (await promisify(execFile)("docker", args, { env, maxBuffer: Infinity })).stdout.trim();
const compose = (...args) => docker("compose", "--file", "deploy/citus/compose.yml", ...args);

test("the stack spreads its tables over both workers, lets only the owner in, and keeps work through a kill", async (t) => {
  if (!process.env.CARRYOVER_IMAGE) await docker("build", "--tag", env.CARRYOVER_IMAGE, ".");
  t.after(() => compose("down", "--volumes"));
  await compose("up", "--wait");

  const homes = "SELECT DISTINCT nodename FROM citus_shards ORDER BY 1";
  assert.equal(await compose("exec", "-T", "coordinator", "psql", "-U", "postgres", "-Atc", homes, "carryover"), "worker-a\nworker-b");
  const asTenantRole = ["--env", "DATABASE_URL=postgres://carryover_app@coordinator/carryover?sslmode=disable"];
  await assert.rejects(compose("run", "--rm", "--no-deps", ...asTenantRole, "migrate"), /no pg_hba.conf entry/);

  await assertKeepsWorkThroughAKill(url, compose);
});
