// Holds the service's SQL to Citus's rules, with no Citus. The integration tests leave what they sent in TEST_STATEMENTS.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { breaches } from "./rules.js";

const MIGRATIONS = new URL("../../migrations/", import.meta.url);
/** No release before this schema could be distributed. */
const LAST_UNDISTRIBUTED = 14;
/** The test of row-level security forgets its filters on purpose. */
const CARELESS = /^SELECT count\(\*\) FROM (workshop_projects|\w+ WHERE workspace_id <> \$1)$|\(DELETE FROM workshop_projects\)/;

test("every statement that the integration tests made the service send keeps to the rules", async () => {
  const statements = readFileSync(process.env.TEST_STATEMENTS, "utf8").trim().split("\n").map((line) => JSON.parse(line).text);
  assert.ok(statements.length > 500, `only ${statements.length} statements were recorded`);
  const found = [];
  for (const sql of statements.filter((sql) => !CARELESS.test(sql))) found.push(...(await breaches(sql)).map((breach) => `${breach}: ${sql}`));
  assert.deepEqual(found, []);
});

test("every migration since can be run on distributed tables", async () => {
  for (const name of readdirSync(MIGRATIONS).filter((name) => parseInt(name) > LAST_UNDISTRIBUTED)) {
    // A migration reaches every workspace, and lifts row-level security to do so.
    const found = (await breaches(readFileSync(new URL(name, MIGRATIONS), "utf8"))).filter((breach) => !/(workspace_id|RETURNING)$/.test(breach));
    assert.deepEqual(found, [], name);
  }
});

for (const [sql, breach] of [
  ["SELECT * FROM goals WHERE id = $2", /^goals is neither/],
  ["SELECT * FROM goals WHERE workspace_id = $1 OR id = $2", /^goals is neither/],
  ["SELECT * FROM goals g JOIN goal_phases p ON p.goal_id = g.id WHERE g.workspace_id = $1", /^p is neither/],
  ["SELECT id FROM goals WHERE workspace_id = $1 UNION SELECT id FROM briefings", /^briefings is neither/],
  ["DELETE FROM goals WHERE workspace_id = $1 AND id IN (SELECT goal_id FROM goal_phases)", /^goal_phases is neither/],
  ["SELECT ARRAY(SELECT (id, text) FROM goals WHERE workspace_id = $1)", /no named type/],
  ["WITH a AS (INSERT INTO goals SELECT $1, unnest($2)) SELECT", /needs RETURNING/],
  ["INSERT INTO goals SELECT $1, unnest($2) ON CONFLICT (id) DO UPDATE SET text = $3 RETURNING id", /use excluded/],
  ["WITH a AS (DELETE FROM goals WHERE workspace_id = $1 AND false) SELECT", /filtered on false/],
  ["SELECT set_config('carryover.workspace', $1, true)", /^set_config/],
  ["ALTER TABLE goals ADD COLUMN n integer CHECK (n > 0)", /^n needs its constraint/],
  ["ALTER TABLE goals ADD COLUMN n integer, ADD CONSTRAINT positive CHECK (n > 0)", /ALTER TABLE of its own/],
]) {
  test(`the rules catch: ${sql}`, async () => assert.match((await breaches(sql)).join(), breach));
}
