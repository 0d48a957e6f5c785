-- `steps` is [{id, text, done?: {at, revision}}], the done ones first; `steps_done` counts them.
-- `checkpoint` is {reason?, next_action?, at, revision}.
CREATE TABLE workshop_projects (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    id           uuid NOT NULL,
    title        text NOT NULL,
    revision     bigint NOT NULL,
    status       text NOT NULL CHECK (status IN ('active', 'paused', 'done')),
    steps        jsonb NOT NULL,
    steps_done   integer NOT NULL,
    checkpoint   jsonb,
    parts_total  integer NOT NULL,
    archived     boolean NOT NULL,
    sample       boolean NOT NULL,
    created_at   timestamptz NOT NULL,
    touched_at   timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, id)
);
CALL confine_to_workspace('workshop_projects');

-- One row for each place that a part lies in. `name_key` is the name without case or spacing.
CREATE TABLE workshop_parts (
    workspace_id uuid NOT NULL,
    project_id   uuid NOT NULL,
    id           uuid NOT NULL,
    name         text NOT NULL,
    name_key     text COLLATE "C" NOT NULL,
    location     text NOT NULL,
    quantity     integer NOT NULL CHECK (quantity > 0),
    PRIMARY KEY (workspace_id, project_id, id),
    FOREIGN KEY (workspace_id, project_id) REFERENCES workshop_projects ON DELETE CASCADE
);
CREATE INDEX workshop_parts_by_name ON workshop_parts (workspace_id, project_id, name_key);
CALL confine_to_workspace('workshop_parts');

-- A note outlives its step: `step_id` may name one that was since removed.
CREATE TABLE workshop_notes (
    workspace_id uuid NOT NULL,
    project_id   uuid NOT NULL,
    id           uuid NOT NULL,
    step_id      uuid,
    text         text NOT NULL,
    at           timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, project_id, id),
    FOREIGN KEY (workspace_id, project_id) REFERENCES workshop_projects ON DELETE CASCADE
);
CREATE INDEX workshop_notes_by_step ON workshop_notes (workspace_id, project_id, step_id, id);
CALL confine_to_workspace('workshop_notes');
