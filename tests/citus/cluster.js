// A distributed database of its own, on the Citus cluster whose coordinator TEST_DATABASE_URL names.

import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { connected } from "../faults/rig.js";

const run = promisify(execFile);
const NAME = "carryover_test_storm";
const SHARDS = 8;

const changed = (url, parts) => Object.assign(new URL(url), parts);
const query = (url, ...statement) => connected(`${url}`, async (database) => (await database.query(...statement)).rows);

export class Cluster {
  static async start() {
    const cluster = new Cluster();
    const coordinator = new URL(process.env.TEST_DATABASE_URL);
    const found = await query(coordinator, "SELECT node_name AS hostname, node_port AS port FROM citus_get_active_worker_nodes()");
    cluster.nodes = [coordinator, ...found.map((worker) => changed(coordinator, worker))];
    cluster.url = changed(coordinator, { pathname: NAME }).href;
    cluster.port = Number(coordinator.port || 5432);

    await cluster.stop();
    for (const node of cluster.nodes) {
      await query(node, `CREATE DATABASE ${NAME}`);
      await query(changed(node, { pathname: NAME }), "CREATE EXTENSION citus");
    }
    await query(cluster.url, "SELECT citus_set_coordinator_host($1, $2)", [coordinator.hostname, cluster.port]);
    for (const { hostname, port } of found) await query(cluster.url, "SELECT citus_add_node($1, $2)", [hostname, port]);

    await run(process.env.CARRYOVER_BIN, ["migrate"], { env: { DATABASE_URL: cluster.url } });
    const script = fileURLToPath(new URL("../../deploy/citus.sql", import.meta.url));
    await run("psql", [cluster.url, "--no-psqlrc", "--file", script], { env: { ...process.env, PGOPTIONS: `-c citus.shard_count=${SHARDS}` } });
    return cluster;
  }

  /** Moves the shard of the workspace that was written to last, with all its tables, and resolves to that shard's `from` and `to`. */
  async moveBusyShard() {
    const [{ workspace_id }] = await query(this.url, "SELECT workspace_id FROM history ORDER BY at DESC LIMIT 1");
    const [{ shard }] = await query(this.url, "SELECT get_shard_id_for_distribution_column('workspaces', $1::uuid) AS shard", [workspace_id]);
    const home = async () => (await query(this.url, "SELECT nodeid FROM pg_dist_placement JOIN pg_dist_node USING (groupid) WHERE shardid = $1", [shard]))[0].nodeid;
    const from = await home();
    const [other] = await query(this.url, "SELECT nodeid FROM pg_dist_node WHERE shouldhaveshards AND nodeid <> $1", [from]);
    await query(this.url, "SELECT citus_move_shard_placement($1, $2::int, $3::int, 'force_logical')", [shard, from, other.nodeid]);
    return { from, to: await home() };
  }

  async stop() {
    for (const node of this.nodes) await query(node, `DROP DATABASE IF EXISTS ${NAME} WITH (FORCE)`);
  }
}
