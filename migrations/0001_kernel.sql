-- Roles belong to the whole server, so another database may be creating them at this moment.
--   carryover_app     runs every request, and sees one workspace at a time.
--   carryover_worker  finds what is due across workspaces, and can read only ids and dates.
DO $$
DECLARE
    wanted text;
BEGIN
    FOREACH wanted IN ARRAY ARRAY['carryover_app', 'carryover_worker'] LOOP
        BEGIN
            IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = wanted) THEN
                EXECUTE format('CREATE ROLE %I NOLOGIN NOSUPERUSER NOBYPASSRLS', wanted);
            END IF;
        EXCEPTION WHEN duplicate_object OR unique_violation THEN
            NULL;
        END;
        IF NOT pg_has_role(wanted, 'USAGE') THEN
            EXECUTE format('GRANT %I TO CURRENT_USER', wanted);
        END IF;
    END LOOP;
END
$$;

-- Every table that holds a workspace's data passes through here.
-- A setting made with SET LOCAL reads '' once its transaction ends, hence NULLIF.
CREATE PROCEDURE confine_to_workspace(tenant_table regclass) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', tenant_table);
    EXECUTE format('ALTER TABLE %s FORCE ROW LEVEL SECURITY', tenant_table);
    EXECUTE format(
        'CREATE POLICY own_workspace ON %s TO carryover_app USING '
        '(workspace_id = NULLIF(current_setting(''carryover.workspace'', true), '''')::uuid)',
        tenant_table
    );
    EXECUTE format('GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO carryover_app', tenant_table);
END
$$;

CREATE TABLE workspaces (
    workspace_id uuid PRIMARY KEY,
    name         text NOT NULL,
    time_zone    text,
    owned        boolean NOT NULL,
    written      boolean NOT NULL DEFAULT false,
    created_at   timestamptz NOT NULL,
    last_seen_at timestamptz NOT NULL
);
CREATE INDEX workspaces_never_written ON workspaces (last_seen_at) WHERE NOT written;
CALL confine_to_workspace('workspaces');

CREATE TABLE credentials (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    id           uuid NOT NULL,
    key_hash     bytea NOT NULL,
    role         text NOT NULL CHECK (role IN ('owner', 'assistant')),
    kind         text NOT NULL CHECK (kind IN ('cookie', 'token')),
    name         text NOT NULL,
    created_at   timestamptz NOT NULL,
    last_used_at timestamptz,
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, key_hash)
);
CALL confine_to_workspace('credentials');

CREATE TABLE claim_links (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    key_hash     bytea NOT NULL,
    PRIMARY KEY (workspace_id, key_hash)
);
CALL confine_to_workspace('claim_links');

CREATE TABLE receipts (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    request_id   text COLLATE "C" NOT NULL,
    fingerprint  bytea NOT NULL,
    result       json NOT NULL,
    created_at   timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, request_id)
);
CREATE INDEX receipts_by_age ON receipts (created_at);
CALL confine_to_workspace('receipts');

-- The actor is copied in, not referred to, so that history outlives a revoked credential.
CREATE TABLE history (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    at           timestamptz NOT NULL,
    id           uuid NOT NULL,
    subject_id   uuid,
    action       text NOT NULL,
    description  text NOT NULL,
    actor_id     uuid,
    actor_role   text NOT NULL,
    actor_name   text NOT NULL,
    interface    text NOT NULL,
    PRIMARY KEY (workspace_id, at, id)
);
CREATE INDEX history_by_subject ON history (workspace_id, subject_id, at, id);
CALL confine_to_workspace('history');
REVOKE UPDATE ON history FROM carryover_app;

CREATE POLICY worker_lists ON workspaces FOR SELECT TO carryover_worker USING (true);
GRANT SELECT (workspace_id, written, last_seen_at) ON workspaces TO carryover_worker;
CREATE POLICY worker_lists ON receipts FOR SELECT TO carryover_worker USING (true);
GRANT SELECT (workspace_id, created_at) ON receipts TO carryover_worker;
