import assert from "node:assert/strict";
import { test } from "node:test";
import { Postgres } from "../support/postgres.js";
import { Client } from "./client.js";
import { Journal } from "./journal.js";
import { Random } from "./random.js";
import { connected, keeper, startReplica } from "./rig.js";
import { until } from "./until.js";

const REPLICAS = 4;

test("replicas that start at once on an empty database all come up, and migrate it once", async (t) => {
  const keep = keeper(t);
  const postgres = keep(await Postgres.start());

  const replicas = await connected(postgres.url, async (database) => {
    // No table can be made under this lock, so every replica is in the middle of migrating before any gets anywhere.
    await database.query("BEGIN; LOCK pg_catalog.pg_depend IN SHARE MODE");
    const starting = Promise.allSettled(Array.from({ length: REPLICAS }, () => startReplica(postgres.url).then(keep)));
    await until("every replica waits", async () => (await database.query("SELECT FROM pg_locks WHERE NOT granted")).rowCount === REPLICAS);
    await database.query("COMMIT");
    return starting;
  });
  assert.deepEqual(replicas.map(({ status }) => status), Array(REPLICAS).fill("fulfilled"));

  const { rows } = await connected(postgres.url, (database) => database.query("SELECT version::int, success FROM _sqlx_migrations ORDER BY installed_on"));
  assert.ok(rows.length > 0);
  assert.deepEqual(rows, rows.map((_, index) => ({ version: index + 1, success: true })));

  const journal = new Journal();
  const clients = replicas.map(({ value }) => new Client({ ports: [value.port], journal, random: new Random("migrating") }));
  const workspace = await clients[0].openWorkspace();
  for (const client of clients) await client.write(workspace, "create_project", { title: workspace.mark(), steps: ["Begin"] });
  assert.equal((await clients[0].read(workspace, "list_projects")).projects.length, REPLICAS);
});
