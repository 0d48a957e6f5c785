import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { Postgres } from "../support/postgres.js";
import { check } from "./checker.js";
import { Client } from "./client.js";
import { Journal } from "./journal.js";
import { Random } from "./random.js";
import { connected, keeper, startReplica } from "./rig.js";
import { API, MCP, send } from "./wire.js";
import { WORKLOADS } from "./workloads/index.js";

const run = promisify(execFile);

/** A new cluster, set up for an ordinary user as docs/operating/running.md says. */
async function newCluster(keep) {
  const postgres = keep(await Postgres.start());
  await connected(postgres.url, async (database) => {
    await database.query(`CREATE ROLE keeper LOGIN;
                          CREATE ROLE carryover_app NOLOGIN;
                          CREATE ROLE carryover_worker NOLOGIN;
                          GRANT carryover_app, carryover_worker TO keeper`);
    await database.query("CREATE DATABASE carryover OWNER keeper");
  });
  const as = (user) => `postgres://${user}@127.0.0.1:${postgres.port}/carryover`;
  return { postgres, adminUrl: as("postgres"), url: as("keeper") };
}

test("a dump restored into a new cluster carries on where it left off", async (t) => {
  const [keep, journal] = [keeper(t), new Journal()];
  const clientOf = (server) => new Client({ ports: [server.port], journal, random: new Random("restore") });
  const fetchFrom = (server, request) => send(server.port, request);

  const old = await newCluster(keep);
  const before = keep(await startReplica(old.url));
  const workspace = await clientOf(before).openWorkspace();
  const page = (path) => ({ method: "GET", path, headers: { cookie: workspace.cookie } });

  /** Resolves to the signed receipt of the round's permit. */
  async function workInEveryDomain(server, number) {
    const [client, results] = [clientOf(server), {}];
    for (const [domain, { round }] of Object.entries(WORKLOADS)) results[domain] = await round(client, workspace, number);
    return JSON.parse((await fetchFrom(server, page(new URL(results.pursuits.receipt_url).pathname))).text);
  }
  const firstReceipt = await workInEveryDomain(before, 0);

  const [dump, fresh] = [join(old.postgres.folder, "carryover.dump"), await newCluster(keep)];
  await run(old.postgres.bin("pg_dump"), ["--format=custom", "--file", dump, old.adminUrl]);
  await old.postgres.crash();
  await run(fresh.postgres.bin("pg_restore"), ["--exit-on-error", "--dbname", fresh.adminUrl, dump]);
  const after = keep(await startReplica(fresh.url));
  const findings = () => connected(fresh.adminUrl, (database) => check(database, journal));
  const project = journal.writes.find(({ name }) => name === "create_project");

  await t.test("every acknowledged write is there", async () => {
    assert.deepEqual(await findings(), []);
  });

  await t.test("the old cookie opens the pages, and the old token calls tools", async () => {
    assert.match((await fetchFrom(after, page("/workshop"))).text, new RegExp(project.input.title));
    const { projects } = await clientOf(after).read(workspace, "list_projects", { include_archived: true }, { via: MCP });
    assert.deepEqual(projects.map(({ title }) => title), [project.input.title]);
  });

  await t.test("a request from before the dump is replayed", async () => {
    const { result } = API.read(await fetchFrom(after, API.request(workspace, project.name, project.input)));
    assert.deepEqual([result.replayed, result.project.status], [true, "done"]);
  });

  await t.test("the sealed keys sign a permit and the paired households' offers", async () => {
    const receipt = await workInEveryDomain(after, 1);
    assert.equal(receipt.public_key, firstReceipt.public_key);
    assert.deepEqual(await findings(), []);
  });
});
