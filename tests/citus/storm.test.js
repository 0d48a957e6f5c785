// The storm on Citus. The cluster is not ours to crash, so shards move instead.

import assert from "node:assert/strict";
import { test } from "node:test";
import { check, offersCarried } from "../faults/checker.js";
import { FAULTS } from "../faults/faults.js";
import { report } from "../faults/report.js";
import { connected, startRig } from "../faults/rig.js";
import { Storm } from "../faults/storm.js";
import { Cluster } from "./cluster.js";

const WRITES = Number(process.env.FAULT_WRITES || 6000);

test("no write is lost or repeated while shards move between workers", async (t) => {
  const moves = [];
  const faults = {
    ...Object.fromEntries(Object.entries(FAULTS).filter(([kind]) => !kind.startsWith("Postgres"))),
    async "shard moved"({ rig, journal }) {
      const before = journal.acknowledged;
      moves.push({ ...(await rig.postgres.moveBusyShard()), writes: journal.acknowledged - before });
    },
  };
  const rig = await startRig(t, Cluster.start);
  const storm = new Storm(rig, { seed: 1, writes: WRITES, count: 2 * Object.keys(faults).length }, faults);
  await storm.run();
  for (const line of [...report(storm), `writes during each move: ${moves.map(({ writes }) => writes)}`]) t.diagnostic(line);

  assert.deepEqual(storm.errors, []);
  assert.deepEqual(moves.map(({ from, to, writes }) => from !== to && writes > 0), [true, true]);
  await connected(rig.postgres.url, async (database) => {
    await offersCarried(database);
    assert.deepEqual((await check(database, storm.journal)).slice(0, 10), []);
  });
});
