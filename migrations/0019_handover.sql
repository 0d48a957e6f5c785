-- What whoever takes the run needs to know. It outlives a new import, as the marks do.
ALTER TABLE household_events ADD COLUMN handover jsonb;

-- Of the key in a guest's link.
ALTER TABLE household_negotiations ADD COLUMN link_hash bytea;
CREATE INDEX household_negotiations_by_link ON household_negotiations (workspace_id, link_hash) WHERE link_hash IS NOT NULL;

-- The opening balance that would mirror theirs, while ours differs.
ALTER TABLE household_peers ADD COLUMN offered_opening integer;

-- Under forced row-level security, the tables' owner would see no row to update.
ALTER TABLE household_peers NO FORCE ROW LEVEL SECURITY;
ALTER TABLE jobs NO FORCE ROW LEVEL SECURITY;

-- A household of this host speaks what this host does. Any other host is asked.
UPDATE household_peers SET versions = '{1,2,3}' WHERE url IS NULL AND versions <> '{}';
INSERT INTO jobs (workspace_id, kind, subject_id, due_at, attempts)
SELECT workspace_id, 'household_versions', id, '2000-01-01Z', 0 FROM household_peers WHERE url IS NOT NULL AND NOT removed;

ALTER TABLE household_peers FORCE ROW LEVEL SECURITY;
ALTER TABLE jobs FORCE ROW LEVEL SECURITY;
