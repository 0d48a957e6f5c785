-- As last measured, which is after every sixty-fourth of the limit that is written.
ALTER TABLE workspaces ADD COLUMN stored_bytes bigint NOT NULL DEFAULT 0;
