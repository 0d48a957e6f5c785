// Damage that the checker must find. Each statement returns the `mark` of what it spoilt.

import { APPROVAL_TWICE, LEDGERS_DIFFER, LOST, MISPLACED, TWICE, UNACKNOWLEDGED, UNTOLD } from "./checker.js";

const ONE_EVENT = "(SELECT id FROM household_events WHERE handover IS NULL LIMIT 1)";

/** `problems` are all that the checker should then report. */
export const plants = ({ writes, pairs }) => [
  {
    name: "a note that has gone",
    problems: [LOST],
    sql: "DELETE FROM workshop_notes WHERE id = (SELECT id FROM workshop_notes LIMIT 1) RETURNING text AS mark",
  },
  {
    name: "a notice that has gone",
    problems: [UNTOLD],
    sql: "DELETE FROM notices WHERE id = (SELECT id FROM notices WHERE kind = 'goal_ended' LIMIT 1) RETURNING kind || ' ' || subject_id AS mark",
  },
  {
    name: "an event that was added twice",
    problems: [TWICE],
    sql: `INSERT INTO household_events (workspace_id, id, series, starts_at, ends_at)
          SELECT workspace_id, gen_random_uuid(), series, starts_at, ends_at FROM household_events WHERE id = ${ONE_EVENT}
          RETURNING series->>'title' AS mark`,
  },
  {
    name: "a second permit under one approval",
    problems: [APPROVAL_TWICE],
    // The schema itself forbids it.
    first: "ALTER TABLE pursuit_permits DROP CONSTRAINT pursuit_permits_workspace_id_proposal_id_key",
    sql: `INSERT INTO pursuit_permits
          SELECT (jsonb_populate_record(permit, jsonb_build_object('id', gen_random_uuid(), 'receipt_id', gen_random_uuid()))).*
          FROM pursuit_permits permit LIMIT 1 RETURNING title AS mark`,
  },
  {
    name: "an event that moved to another workspace",
    problems: [MISPLACED, LOST],
    sql: `UPDATE household_events event
          SET workspace_id = (SELECT workspace_id FROM workspaces WHERE workspace_id <> event.workspace_id LIMIT 1)
          WHERE id = ${ONE_EVENT} RETURNING series->>'title' AS mark`,
  },
  {
    name: "a part from a refused write",
    problems: [UNACKNOWLEDGED],
    sql: "INSERT INTO workshop_parts SELECT workspace_id, id, gen_random_uuid(), $2::text, $2, 'Tin', 1 FROM workshop_projects WHERE id = $1 RETURNING name AS mark",
    values: refusedPart(writes),
  },
  {
    name: "a favour in only one of two ledgers",
    problems: [LOST, LEDGERS_DIFFER],
    sql: "DELETE FROM household_ledger WHERE id = (SELECT id FROM household_ledger WHERE workspace_id = $1 LIMIT 1) RETURNING workspace_id AS mark",
    values: [pairs[0][0]],
  },
];

function refusedPart(writes) {
  const { input } = writes.find(({ name, acknowledged }) => name === "stash_part" && !acknowledged);
  return [input.project_id, input.name];
}
