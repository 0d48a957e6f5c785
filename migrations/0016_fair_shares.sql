-- Each kind of job has its own queue in a workspace, so the worker must tell the kinds apart.
GRANT SELECT (kind) ON jobs TO carryover_worker;

-- Every page counts the inbox.
CREATE INDEX goals_needing_attention ON goals (workspace_id) WHERE status = 'needs_attention';
CREATE INDEX briefings_needing_review ON briefings (workspace_id)
    WHERE status = 'active' AND work ->> 'draft' IS NOT NULL;

-- What a very long draft has beyond its own row: one section and its text in each of these.
CREATE TABLE briefing_draft_parts (
    workspace_id uuid NOT NULL,
    briefing_id  uuid NOT NULL,
    digest       text NOT NULL,
    -- Among all the draft's sections, from 0.
    place        integer NOT NULL,
    source_id    text COLLATE "C" NOT NULL,
    section      jsonb NOT NULL,
    text         text NOT NULL,
    PRIMARY KEY (workspace_id, briefing_id, digest, place),
    FOREIGN KEY (workspace_id, briefing_id, digest) REFERENCES briefing_drafts ON DELETE CASCADE
);
CALL confine_to_workspace('briefing_draft_parts');
