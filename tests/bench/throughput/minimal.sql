-- For pgbench: the least that any service must do for one write, on Carryover's own tables.
-- Its session is already carryover_app. It checks no credential and stores no part.
\set n random(1, :workspaces)
BEGIN;
SELECT set_config('carryover.workspace', workspace::text, true) AS tenant, project FROM bench.targets WHERE n = :n \gset
SELECT revision FROM workshop_projects WHERE workspace_id = :tenant AND id = :project FOR NO KEY UPDATE \gset
WITH updated AS (
    UPDATE workshop_projects SET revision = :revision::bigint + 1, touched_at = now() WHERE workspace_id = :tenant AND id = :project
), noted AS (
    INSERT INTO history (workspace_id, at, id, subject_id, action, description, actor_role, actor_name, interface)
    VALUES (:tenant, now(), gen_random_uuid(), :project, 'stash_part', 'Stashed a part.', 'assistant', 'Helper', 'mcp')
)
INSERT INTO receipts (workspace_id, request_id, fingerprint, result, created_at)
VALUES (:tenant, gen_random_uuid(), '\x00', '{"summary": "Stashed a part."}', now());
COMMIT;
