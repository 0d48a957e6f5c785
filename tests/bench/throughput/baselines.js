// What Carryover is measured against.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { CONNECTIONS, SECONDS } from "./load.js";

export async function preparePgbench({ database, postgres, targets }) {
  await database.query(`
    CREATE SCHEMA bench;
    CREATE TABLE bench.targets (n int PRIMARY KEY, workspace uuid, project uuid);
    GRANT USAGE ON SCHEMA bench TO carryover_app;
    GRANT SELECT ON bench.targets TO carryover_app`);
  const fill = "INSERT INTO bench.targets SELECT row_number() OVER (), workspace_id, id FROM workshop_projects WHERE id = ANY($1)";
  await database.query(fill, [targets.map(({ project }) => project)]);
  const flags = ["--no-vacuum", "--protocol=prepared", `--client=${CONNECTIONS}`, "--jobs=2", `--time=${SECONDS}`, `--define=workspaces=${targets.length}`];
  const env = { PGOPTIONS: "-c role=carryover_app -c jit=off" };
  return async () => {
    const { stdout } = await promisify(execFile)(postgres.bin("pgbench"), [...flags, `--file=${import.meta.dirname}/minimal.sql`, postgres.url], { env });
    assert.match(stdout, /failed transactions: 0 /);
    return { rate: Number(/tps = ([\d.]+)/.exec(stdout)[1]) };
  };
}

function startNode(script, env) {
  const child = spawn(process.execPath, [script], { env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    say: (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`),
    hear: async () => JSON.parse((await lines.next()).value),
    stop: () => child.kill() && once(child, "exit"),
  };
}

export async function startTypeScript({ postgres }) {
  const { hear, stop } = startNode(`${import.meta.dirname}/typescript/server.js`, { DATABASE_URL: postgres.url, NODE_ENV: "production" });
  return { port: await hear(), stop };
}

/** Each write adds an observation to one of `items` entities, over stdio, with a client as bare as the load's. */
export async function startMemoryServer(items) {
  const folder = await mkdtemp(join(tmpdir(), "carryover-bench-"));
  const file = join(folder, "memory.jsonl");
  const entity = (_, n) => JSON.stringify({ type: "entity", name: `part ${n}`, entityType: "part", observations: ["the blue tin"] });
  await writeFile(file, Array.from({ length: items }, entity).join("\n"));
  const { say, hear, stop } = startNode("node_modules/@modelcontextprotocol/server-memory/dist/index.js", { MEMORY_FILE_PATH: file });
  say({ id: 0, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } } });
  await hear();
  say({ method: "notifications/initialized" });

  let id = 0;
  return {
    async write() {
      const [began, first] = [performance.now(), id];
      while (performance.now() - began < SECONDS * 1000) {
        const [entityName, contents] = [`part ${(id += 1) % items}`, [`tin ${id}`]];
        say({ id, method: "tools/call", params: { name: "add_observations", arguments: { observations: [{ entityName, contents }] } } });
        assert.deepEqual((await hear()).result.structuredContent.results, [{ entityName, addedObservations: contents }]);
      }
      const rate = ((id - first) * 1000) / (performance.now() - began);
      assert.equal((await readFile(file, "utf8")).trim().split("\n").length, items);
      return { rate };
    },
    async stop() {
      await stop();
      await rm(folder, { recursive: true });
    },
  };
}
