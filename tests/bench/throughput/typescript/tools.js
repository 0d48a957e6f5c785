// What the benchmark's calls need of the two tools, with Carryover's guarantees and its own economies:
// row-level security, prepared statements, one statement to read and lock, and one to store.

import { createHash, randomUUID } from "node:crypto";
import pg from "pg";

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 8, idleTimeoutMillis: 0, options: "-c role=carryover_app -c jit=off" });
const sha256 = (bytes) => createHash("sha256").update(bytes).digest();

async function inWorkspace(authorization, begin, work) {
  const [, workspace, secret] = /_([0-9a-f-]{32,36})_([0-9a-f]{64})$/.exec(authorization);
  const client = await pool.connect();
  try {
    await client.query(`${begin}; SET LOCAL carryover.workspace = '${workspace}'`);
    const result = await work(client, workspace, sha256(Buffer.from(secret, "hex")));
    await client.query("COMMIT");
    return result;
  } catch (error) {
    await client.query("ROLLBACK");
    throw error;
  } finally {
    client.release();
  }
}

function progress({ id, title, revision, status, steps, steps_done, archived, sample, touched_at }) {
  return { id, title, revision: Number(revision), status, steps_done, steps_total: steps.length, current_step: steps[steps_done], archived, sample, touched_at };
}

const LOCK = `
  SELECT c.id AS actor_id, c.role, c.name AS actor_name, r.fingerprint, r.result, p.*,
         (SELECT json_build_object('id', id, 'location', location) FROM workshop_parts
          WHERE workspace_id = $1 AND project_id = $4 AND name_key = $5 LIMIT 1) AS place
  FROM credentials c
  LEFT JOIN receipts r ON r.workspace_id = $1 AND r.request_id = $3
  JOIN workshop_projects p ON p.workspace_id = $1 AND p.id = $4
  WHERE c.workspace_id = $1 AND c.key_hash = $2 AND NOT c.read_only
  FOR NO KEY UPDATE OF p`;

const STORE = `
  WITH updated AS (
    UPDATE workshop_projects SET revision = revision + 1, parts_total = parts_total + $3, touched_at = $4 WHERE workspace_id = $1 AND id = $2
  ), stashed AS (
    INSERT INTO workshop_parts (workspace_id, project_id, id, name_key, name, location, quantity) VALUES ($1, $2, $5, $6, $7, $8, $9)
    ON CONFLICT (workspace_id, project_id, id) DO UPDATE SET name = $7, location = $8, quantity = $9
  ), noted AS (
    INSERT INTO history (workspace_id, at, id, subject_id, action, description, actor_id, actor_role, actor_name, interface)
    VALUES ($1, $4, $10, $2, 'stash_part', $11, $12, $13, $14, 'mcp')
  )
  INSERT INTO receipts (workspace_id, request_id, fingerprint, result, created_at) VALUES ($1, $15, $16, $17, $4)`;

export function stashPart(authorization, { request_id, ...input }) {
  const { project_id, expected_revision, name, location, quantity } = input;
  const [key, fingerprint] = [name.toLowerCase().replaceAll(/\s/g, ""), sha256(JSON.stringify(input))];
  return inWorkspace(authorization, "BEGIN", async (client, workspace, hash) => {
    const [row] = (await client.query({ name: "lock", text: LOCK, values: [workspace, hash, request_id, project_id, key] })).rows;
    if (!row) throw new Error("not_found");
    if (row.fingerprint?.equals(fingerprint)) return { ...row.result, replayed: true };
    if (row.fingerprint) throw new Error("request_id_reused");
    if (Number(row.revision) !== expected_revision) throw new Error("stale_revision");

    const [now, summary] = [new Date(), `Stashed ${name} in “${location}”${row.place ? `, instead of “${row.place.location}”` : ""}.`];
    const result = { summary, project: progress({ ...row, revision: expected_revision + 1, touched_at: now }) };
    const part = [row.place?.id ?? randomUUID(), key, name, location, quantity];
    const entry = [randomUUID(), summary, row.actor_id, row.role, row.actor_name];
    await client.query({ name: "store", text: STORE, values: [workspace, project_id, row.place ? 0 : 1, now, ...part, ...entry, request_id, fingerprint, result] });
    return { ...result, replayed: false };
  });
}

const READ = `
  SELECT p.*,
         (SELECT coalesce(json_agg(part), '[]') FROM (SELECT id, name, location, quantity FROM workshop_parts
          WHERE workspace_id = $1 AND project_id = $3 ORDER BY id LIMIT 50) part) AS parts,
         (SELECT coalesce(json_agg(note), '[]') FROM (SELECT id, step_id, text, at FROM workshop_notes
          WHERE workspace_id = $1 AND project_id = $3 AND step_id = (p.steps -> p.steps_done ->> 'id')::uuid ORDER BY id DESC LIMIT 5) note) AS notes
  FROM credentials c JOIN workshop_projects p ON p.workspace_id = $1 AND p.id = $3
  WHERE c.workspace_id = $1 AND c.key_hash = $2`;

export function getResumeBriefing(authorization, { project_id }) {
  return inWorkspace(authorization, "BEGIN READ ONLY", async (client, workspace, hash) => {
    const [row] = (await client.query({ name: "read", text: READ, values: [workspace, hash, project_id] })).rows;
    if (!row) throw new Error("not_found");
    const { title, status, checkpoint, notes, parts, parts_total } = row;
    const summary = `“${title}” is ${status}; you stopped because “${checkpoint?.reason}”; your next action was “${checkpoint?.next_action}”; the tray holds ${parts_total} parts.`;
    return { summary, project: progress(row), checkpoint, notes, parts };
  });
}
