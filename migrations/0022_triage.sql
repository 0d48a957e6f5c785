-- Every new column is null in older rows, and in the rows of an older export.
ALTER TABLE pursuit_desks
    -- What the firm does.
    ADD COLUMN fit json,
    ADD COLUMN following json,
    -- The proposals that stand beside the one in `proposal_id`.
    ADD COLUMN other_proposals json;

ALTER TABLE pursuit_opportunities
    ADD COLUMN scope json,
    ADD COLUMN rationale json,
    ADD COLUMN amendments json,
    ADD COLUMN added_at timestamptz,
    ADD COLUMN feed text,
    -- Worked out again whenever the tender or the desk's `fit` changes, so that a ranking reads no text.
    ADD COLUMN is_outside boolean,
    -- The latest change to many tenders that touched this one, and what undoing it puts back.
    ADD COLUMN triage_id uuid,
    ADD COLUMN undo json;

ALTER TABLE pursuit_proposals
    ADD COLUMN footing json,
    ADD COLUMN void_reason text,
    ADD COLUMN person text;

ALTER TABLE pursuit_permits
    ADD COLUMN person text,
    ADD COLUMN outcome text,
    ADD COLUMN hours_spent integer,
    -- True if its slot was shared when it was issued, and otherwise null.
    ADD COLUMN is_shared boolean;
ALTER TABLE pursuit_permits ADD CONSTRAINT pursuit_permits_hours_spent_check CHECK (hours_spent >= 0);

DROP INDEX pursuit_permits_one_per_slot;
CREATE UNIQUE INDEX pursuit_permits_one_per_slot ON pursuit_permits (workspace_id, slot_id)
    WHERE status = 'active' AND is_shared IS NULL;
CREATE INDEX pursuit_permits_active ON pursuit_permits (workspace_id) WHERE status = 'active';

CREATE TABLE pursuit_triages (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    id           uuid NOT NULL,
    status       text NOT NULL,
    proposed_by  text NOT NULL,
    proposed_at  timestamptz NOT NULL,
    count        integer NOT NULL,
    verdicts     json NOT NULL,
    outcome      json,
    PRIMARY KEY (workspace_id, id)
);
CALL confine_to_workspace('pursuit_triages');

-- Public notices, fetched once for the whole installation. Nothing here tells of any workspace.
CREATE SCHEMA feeds;
GRANT USAGE ON SCHEMA feeds TO carryover_app;

CREATE TABLE feeds.sources (
    feed    text PRIMARY KEY,
    -- What is still to be fetched.
    harvest json NOT NULL,
    due_at  timestamptz NOT NULL,
    -- Raised by each claim, so that one which was taken for dead saves nothing.
    claims  bigint NOT NULL,
    -- The last that was given to a release.
    number  bigint NOT NULL
);

CREATE TABLE feeds.releases (
    feed       text NOT NULL,
    -- They are numbered under their source's lock, so none appears behind a follower's place.
    number     bigint NOT NULL,
    digest     text COLLATE "C" NOT NULL,
    key        text COLLATE "C" NOT NULL,
    release    text NOT NULL,
    fetched_at timestamptz NOT NULL,
    PRIMARY KEY (feed, number),
    UNIQUE (feed, digest)
);
CREATE INDEX releases_by_key ON feeds.releases (feed, key);
CREATE INDEX releases_by_age ON feeds.releases (fetched_at);
GRANT SELECT, INSERT, UPDATE, DELETE ON feeds.sources, feeds.releases TO carryover_app;
