-- Both are null in older rows, and in the rows of an older export.
ALTER TABLE workshop_projects ADD COLUMN photos_total integer;
ALTER TABLE workshop_projects ADD CONSTRAINT workshop_projects_photos_total_check CHECK (photos_total >= 0);
-- The step at which it came off, which may since have been removed.
ALTER TABLE workshop_parts ADD COLUMN step_id uuid;

-- What a step of a reassembly took off the tray, for undo to put back.
CREATE TABLE workshop_fitted_parts (
    workspace_id uuid NOT NULL,
    project_id   uuid NOT NULL,
    step_id      uuid NOT NULL,
    parts        jsonb NOT NULL,
    PRIMARY KEY (workspace_id, project_id, step_id),
    FOREIGN KEY (workspace_id, project_id) REFERENCES workshop_projects ON DELETE CASCADE
);
CALL confine_to_workspace('workshop_fitted_parts');

-- A photo outlives its step, and names its part, whose row goes when it is put back.
CREATE TABLE workshop_photos (
    workspace_id  uuid NOT NULL,
    id            uuid NOT NULL,
    project_id    uuid NOT NULL,
    step_id       uuid NOT NULL,
    part          text,
    on_pause_note boolean NOT NULL,
    caption       text,
    at            timestamptz NOT NULL,
    image         bytea NOT NULL,
    thumbnail     bytea NOT NULL,
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, project_id) REFERENCES workshop_projects ON DELETE CASCADE
);
-- JPEG does not compress.
ALTER TABLE workshop_photos ALTER image SET STORAGE EXTERNAL, ALTER thumbnail SET STORAGE EXTERNAL;
CREATE INDEX workshop_photos_by_project ON workshop_photos (workspace_id, project_id);
CALL confine_to_workspace('workshop_photos');
