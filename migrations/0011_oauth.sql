-- What OAuth adds to a credential of the kind 'grant'. `state` holds hashes, and no usable secret.
CREATE TABLE oauth_grants (
    workspace_id  uuid NOT NULL,
    credential_id uuid NOT NULL,
    client_id     text NOT NULL,
    audience      text,
    code_hash     bytea NOT NULL,
    family_hash   bytea,
    state         jsonb NOT NULL,
    PRIMARY KEY (workspace_id, credential_id),
    FOREIGN KEY (workspace_id, credential_id) REFERENCES credentials ON DELETE CASCADE
);
CALL confine_to_workspace('oauth_grants');

-- `audience` is the one domain whose MCP address the token is for, if it is for only one.
CREATE TABLE access_tokens (
    workspace_id  uuid NOT NULL,
    key_hash      bytea NOT NULL,
    credential_id uuid NOT NULL,
    audience      text,
    expires_at    timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, key_hash),
    FOREIGN KEY (workspace_id, credential_id) REFERENCES credentials ON DELETE CASCADE
);
CALL confine_to_workspace('access_tokens');

-- Clients that registered themselves.
CREATE TABLE directory.oauth_clients (
    id            text COLLATE "C" PRIMARY KEY,
    name          text NOT NULL,
    redirect_uris text[] NOT NULL,
    secret_hash   text,
    was_granted   boolean NOT NULL DEFAULT false,
    expires_at    timestamptz NOT NULL
);
CREATE INDEX oauth_clients_never_granted ON directory.oauth_clients (expires_at) WHERE NOT was_granted;
GRANT SELECT, INSERT, UPDATE, DELETE ON directory.oauth_clients TO carryover_app;
