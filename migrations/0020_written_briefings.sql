-- A written draft's statements, which outlast the draft when a source changes.
CREATE TABLE briefing_compositions (
    workspace_id uuid NOT NULL,
    briefing_id  uuid NOT NULL,
    composition  jsonb NOT NULL,
    PRIMARY KEY (workspace_id, briefing_id),
    FOREIGN KEY (workspace_id, briefing_id) REFERENCES briefings ON DELETE CASCADE
);
CALL confine_to_workspace('briefing_compositions');

-- `issue` is all that the link shows. It is only ever read whole, which json serves faster than jsonb.
CREATE TABLE briefing_links (
    workspace_id uuid NOT NULL,
    briefing_id  uuid NOT NULL,
    key_hash     bytea NOT NULL,
    issue        json,
    PRIMARY KEY (workspace_id, briefing_id),
    FOREIGN KEY (workspace_id, briefing_id) REFERENCES briefings ON DELETE CASCADE
);
CALL confine_to_workspace('briefing_links');
