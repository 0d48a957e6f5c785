CREATE TABLE briefing_sources (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    id           text COLLATE "C" NOT NULL,
    version      integer NOT NULL,
    sample       boolean NOT NULL,
    -- Sorts in the order that sources were made, which is their order in a new briefing.
    made         uuid NOT NULL,
    PRIMARY KEY (workspace_id, id)
);
CALL confine_to_workspace('briefing_sources');

-- Never edited, so that a citation opens what was cited.
CREATE TABLE briefing_source_versions (
    workspace_id    uuid NOT NULL,
    source_id       text COLLATE "C" NOT NULL,
    version         integer NOT NULL,
    title           text NOT NULL,
    text            text NOT NULL,
    hash            text NOT NULL,
    required_labels text[] NOT NULL,
    verbatim        boolean NOT NULL,
    saved_at        timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, source_id, version),
    FOREIGN KEY (workspace_id, source_id) REFERENCES briefing_sources ON DELETE CASCADE
);
CALL confine_to_workspace('briefing_source_versions');
REVOKE UPDATE ON briefing_source_versions FROM carryover_app;

-- `work` is {items: [{source_id, check?, outdated}], lease?, former_leases, draft?, last_confirmed?}.
CREATE TABLE briefings (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    id           uuid NOT NULL,
    title        text NOT NULL,
    revision     bigint NOT NULL,
    status       text NOT NULL CHECK (status IN ('active', 'completed', 'revoked')),
    work         jsonb NOT NULL,
    sample       boolean NOT NULL,
    touched_at   timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, id)
);
CALL confine_to_workspace('briefings');

-- Which briefing uses which source, and what its last check found there.
CREATE TABLE briefing_uses (
    workspace_id uuid NOT NULL,
    briefing_id  uuid NOT NULL,
    source_id    text COLLATE "C" NOT NULL,
    section      jsonb,
    PRIMARY KEY (workspace_id, briefing_id, source_id),
    FOREIGN KEY (workspace_id, briefing_id) REFERENCES briefings ON DELETE CASCADE,
    FOREIGN KEY (workspace_id, source_id) REFERENCES briefing_sources ON DELETE CASCADE
);
CREATE INDEX briefing_uses_by_source ON briefing_uses (workspace_id, source_id, briefing_id);
CALL confine_to_workspace('briefing_uses');

-- A briefing keeps its newest draft, and the one last confirmed to compare it with.
CREATE TABLE briefing_drafts (
    workspace_id uuid NOT NULL,
    briefing_id  uuid NOT NULL,
    digest       text NOT NULL,
    title        text NOT NULL,
    text         text NOT NULL,
    sections     jsonb NOT NULL,
    PRIMARY KEY (workspace_id, briefing_id, digest),
    FOREIGN KEY (workspace_id, briefing_id) REFERENCES briefings ON DELETE CASCADE
);
CALL confine_to_workspace('briefing_drafts');
