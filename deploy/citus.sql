-- Distributes Carryover's tables by workspace: see docs/operating/citus.md.
-- Run it with psql, on the coordinator, as a superuser, in the migrated database, with no replica running.
-- It skips what is distributed already, so run it again after a release that adds a table.
--
-- These stay on the coordinator, since they belong to no workspace: the schemas
-- `directory`, `feeds` and `installation`, and `_sqlx_migrations`. No foreign key leads to or from them.
\set ON_ERROR_STOP on
SET client_min_messages = warning;

DO $$
BEGIN
    IF NOT (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) THEN
        RAISE 'run this as a superuser: row-level security would hide the rows that must be copied';
    END IF;
END
$$;

-- Row-level security on a worker needs the workspace that the transaction named with SET LOCAL.
-- For the database, so that it holds for every later connection.
ALTER DATABASE :"DBNAME" SET citus.propagate_set_commands = 'local';

-- The coordinator connects to the workers as the current role.
ALTER ROLE carryover_app LOGIN;
ALTER ROLE carryover_worker LOGIN;

-- Citus passes SET LOCAL on together with the BEGIN before it, and a worker would warn of that in every transaction.
ALTER ROLE carryover_app SET client_min_messages = error;
ALTER ROLE carryover_app SET log_min_messages = error;
ALTER ROLE carryover_worker SET client_min_messages = error;
ALTER ROLE carryover_worker SET log_min_messages = error;

-- A table's depth is its longest chain of foreign keys to `workspaces`, so it follows all that it refers to.
-- \gexec runs each row as a transaction of its own.
WITH RECURSIVE chains (tenant_table, depth) AS (
    SELECT 'public.workspaces'::regclass::oid, 0
    UNION
    SELECT conrelid, depth + 1 FROM chains JOIN pg_constraint ON confrelid = tenant_table
    WHERE contype = 'f' AND conrelid <> confrelid
)
SELECT format(
    'SELECT %1$L AS distributed FROM create_distributed_table(%1$L, ''workspace_id'', colocate_with => %2$L)',
    tenant_table::regclass,
    CASE max(depth) WHEN 0 THEN 'none' ELSE 'public.workspaces' END
)
FROM chains
WHERE tenant_table NOT IN (SELECT logicalrelid FROM pg_dist_partition WHERE partmethod = 'h')
GROUP BY tenant_table
ORDER BY max(depth), tenant_table
\gexec

-- Rows that were there before have been copied to the workers. Left here too, they would outlive their workspace.
SELECT FROM truncate_local_data_after_distributing_table('public.workspaces');
