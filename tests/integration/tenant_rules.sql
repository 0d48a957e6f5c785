-- One row for each way in which the schema breaks the rules that keep tenants apart.
WITH relations AS (
    SELECT c.*, (SELECT attnum FROM pg_attribute WHERE attrelid = c.oid AND attname = 'workspace_id' AND attnotnull) AS tenant
    FROM pg_class c
    WHERE relnamespace = 'public'::regnamespace AND relname !~ '^(_sqlx|citus)_'
), tables AS (
    SELECT * FROM relations WHERE relkind IN ('r', 'p')
), breaches (breach) AS (
    SELECT relname || ' has no workspace_id' FROM tables WHERE tenant IS NULL
    UNION ALL
    SELECT relname || ' does not force row-level security' FROM tables
    WHERE NOT (relrowsecurity AND relforcerowsecurity)
    UNION ALL
    SELECT relname || ' has no primary key' FROM tables t
    WHERE NOT EXISTS (SELECT FROM pg_index WHERE indrelid = t.oid AND indisprimary)
    UNION ALL
    SELECT indexrelid::regclass || ' does not start with workspace_id' FROM tables t JOIN pg_index ON indrelid = t.oid
    WHERE (indisunique OR indisexclusion) AND indkey[0] IS DISTINCT FROM tenant
    UNION ALL
    SELECT conname || ' does not start with workspace_id'
    FROM pg_constraint JOIN tables t ON conrelid = t.oid JOIN tables parent ON confrelid = parent.oid
    WHERE conkey[1] IS DISTINCT FROM t.tenant OR confkey[1] IS DISTINCT FROM parent.tenant
    UNION ALL
    SELECT relname || ' is not deleted with its workspace' FROM tables t
    WHERE relname <> 'workspaces' AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = t.oid AND confdeltype = 'c')
    UNION ALL
    SELECT conname || ' sets a value on delete' FROM pg_constraint WHERE confdeltype IN ('n', 'd')
    UNION ALL
    SELECT relname || ' has a trigger' FROM tables t JOIN pg_trigger ON tgrelid = t.oid WHERE NOT tgisinternal
    UNION ALL
    SELECT tablename || ' has the policy ' || policyname FROM pg_policies
    WHERE schemaname = 'public' AND NOT (roles = '{carryover_worker}' AND cmd = 'SELECT')
      AND NOT (roles = '{carryover_app}' AND with_check IS NULL
               AND qual = '(workspace_id = (NULLIF(current_setting(''carryover.workspace''::text, true), ''''::text))::uuid)')
    UNION ALL
    SELECT relname || ' is a view without security_invoker' FROM relations
    WHERE relkind IN ('v', 'm') AND NOT coalesce(reloptions && '{security_invoker=true,security_invoker=on}', false)
    UNION ALL
    SELECT schemaname || '.' || tablename || ' spans workspaces' FROM pg_tables
    WHERE schemaname NOT IN ('public', 'pg_catalog', 'information_schema') AND schemaname || '.' || tablename
          NOT IN ('installation.secret', 'directory.pointers', 'directory.tries', 'directory.oauth_clients',
                  'feeds.sources', 'feeds.releases')
    UNION ALL
    SELECT proname || ' runs as its owner' FROM pg_proc WHERE pronamespace = 'public'::regnamespace AND prosecdef
)
SELECT breach::text FROM breaches ORDER BY breach COLLATE "C"
