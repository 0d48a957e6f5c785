-- `passphrase_hash` is Argon2id, as a PHC string.
ALTER TABLE workspaces
    ADD COLUMN recovery_name       text,
    ADD COLUMN passphrase_hash     text,
    ADD COLUMN passphrase_required boolean NOT NULL DEFAULT false,
    ADD CHECK (NOT passphrase_required OR (passphrase_hash IS NOT NULL AND NOT relay_approvals));

ALTER TABLE approvals ADD COLUMN with_passphrase boolean NOT NULL DEFAULT false;

-- Null `domains` means all of them. `request_hash` recognises a retry of the request that let a browser in.
ALTER TABLE credentials
    ADD COLUMN domains      text[],
    ADD COLUMN read_only    boolean NOT NULL DEFAULT false,
    ADD COLUMN expires_at   timestamptz,
    ADD COLUMN request_hash bytea,
    DROP CONSTRAINT credentials_kind_check,
    ADD CHECK (kind IN ('cookie', 'token', 'grant'));

CREATE TABLE device_invites (
    workspace_id uuid NOT NULL,
    code_hash    bytea NOT NULL,
    invited_by   uuid NOT NULL,
    expires_at   timestamptz NOT NULL,
    used         boolean NOT NULL DEFAULT false,
    PRIMARY KEY (workspace_id, code_hash),
    FOREIGN KEY (workspace_id, invited_by) REFERENCES credentials ON DELETE CASCADE
);
CALL confine_to_workspace('device_invites');

-- What must be looked up before any workspace is known. It holds none of anyone's work.
CREATE SCHEMA directory;
GRANT USAGE ON SCHEMA directory TO carryover_app;

-- Leads from the hash of a recovery name or a device's code to the workspace that can check it.
CREATE TABLE directory.pointers (
    label        bytea PRIMARY KEY,
    workspace_id uuid NOT NULL
);
CREATE INDEX pointers_by_workspace ON directory.pointers (workspace_id);
CALL confine_to_workspace('directory.pointers');
CREATE POLICY anyone_looks_up ON directory.pointers FOR SELECT TO carryover_app USING (true);

-- Each try puts `rested_at` further off, and one that would put it too far is refused.
CREATE TABLE directory.tries (
    label     bytea PRIMARY KEY,
    rested_at timestamptz NOT NULL
);
GRANT SELECT, INSERT, UPDATE, DELETE ON directory.tries TO carryover_app;
