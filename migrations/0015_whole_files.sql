-- What a pasted guide says beside its steps, and the text as it was pasted.
ALTER TABLE workshop_projects ADD COLUMN about text, ADD COLUMN pasted text;

-- The blocks that someone chose to hide or to show, by their text.
ALTER TABLE briefing_source_versions ADD COLUMN choices jsonb;

-- A sheet's other columns, by name and in its order.
ALTER TABLE pursuit_opportunities ADD COLUMN details json;

-- A waiting file that is not text. Its `content` is then empty.
ALTER TABLE pursuit_uploads ADD COLUMN workbook bytea;

-- The owner's answer to which column is which, by the digest of the header that it was for.
CREATE TABLE pursuit_layouts (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    header       text COLLATE "C" NOT NULL,
    columns      jsonb NOT NULL,
    chosen_at    timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, header)
);
CALL confine_to_workspace('pursuit_layouts');
