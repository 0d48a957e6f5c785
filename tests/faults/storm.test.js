import assert from "node:assert/strict";
import { test } from "node:test";
import { check, offersCarried } from "./checker.js";
import { FAULTS } from "./faults.js";
import { plants } from "./plants.js";
import { callsInOutages, report } from "./report.js";
import { connected, startRig } from "./rig.js";
import { Storm } from "./storm.js";
import { WORKLOADS } from "./workloads/index.js";

const KINDS = Object.keys(FAULTS);
const RACES = ["confirm_briefing", "respond_to_proposal", "approve_pursuit", "issue_pursuit_permit", "approve_triage"];
const PROMISED_MS = 5000;

function setting(name, usual, least) {
  const value = Number(process.env[name] || usual);
  assert.ok(Number.isInteger(value) && value >= least, `${name} must be a whole number, at least ${least}`);
  return value;
}

const size = { seed: setting("FAULT_SEED", 1, 0), writes: setting("FAULT_WRITES", 2000, 1), count: setting("FAULT_COUNT", KINDS.length, KINDS.length) };
const distinct = (items, field) => new Set(items.map((item) => item[field]));
const assertNone = (items, what) => assert.equal(items.length, 0, `${items.length} ${what}, beginning with ${JSON.stringify(items.slice(0, 10), null, 1)}`);

test("two replicas keep their promises through a storm of faults", async (t) => {
  console.log(`FAULT_SEED=${size.seed} FAULT_WRITES=${size.writes} FAULT_COUNT=${size.count}`);
  const rig = await startRig(t);
  const storm = new Storm(rig, size);
  await storm.run();
  const { journal } = storm;
  for (const line of report(storm)) t.diagnostic(line);

  await t.test("no call gets a 500 or a wrong refusal, and service returns unaided after each fault", () => {
    assertNone(storm.errors.map((error) => error.stack), "errors");
  });

  await t.test("the storm was as large and as varied as was asked", () => {
    assert.ok(journal.acknowledged >= size.writes);
    assert.equal(storm.faults.length, size.count);
    assert.deepEqual(distinct(storm.faults, "kind"), new Set(KINDS));
    assert.deepEqual(distinct(journal.writes, "domain"), new Set(["setup", ...Object.keys(WORKLOADS)]));
    assert.deepEqual(distinct(journal.races, "name"), new Set(RACES));
  });

  await t.test("while the database is away, every caller is told so within 5 seconds", () => {
    const calls = callsInOutages(storm);
    assert.deepEqual(distinct(calls.filter(({ isWithin }) => isWithin), "kind"), new Set(["Postgres crashed", "Postgres frozen"]));
    assertNone(calls.filter(({ waited }) => waited > PROMISED_MS), "calls waited too long");
    assertNone(calls.filter(({ isWithin, isUnavailable }) => isWithin && !isUnavailable), "calls got something else");
  });

  await connected(rig.postgres.url, async (database) => {
    await t.test("nothing is lost, applied twice, approved twice, untold or in the wrong workspace", async () => {
      await offersCarried(database);
      assertNone(await check(database, journal), "findings");
    });

    for (const { name, problems, first = "", sql, values } of plants(journal)) {
      await t.test(`the checker catches ${name}`, async (t) => {
        t.after(() => database.query("ROLLBACK"));
        await database.query(`BEGIN; ${first}`);
        const [{ mark }] = (await database.query(sql, values)).rows;
        const findings = await check(database, journal);
        assert.deepEqual(findings.map((finding) => [finding.problem, finding.mark]), problems.map((problem) => [problem, mark]));
      });
    }
  });
});
