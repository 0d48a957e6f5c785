-- A family that is known by name and ledger alone, since its pairing stayed on another server.
ALTER TABLE household_peers ADD COLUMN awaits_pairing boolean NOT NULL DEFAULT false;

-- An annex exists only for another workspace's sample, and is deleted along with that workspace.
ALTER TABLE workspaces ADD COLUMN annex_of uuid;
CREATE INDEX workspaces_annexed ON workspaces (annex_of) WHERE annex_of IS NOT NULL;
GRANT SELECT (annex_of) ON workspaces TO carryover_worker;

-- Under forced row-level security, the tables' owner would see no row to update.
ALTER TABLE workspaces NO FORCE ROW LEVEL SECURITY;
ALTER TABLE households NO FORCE ROW LEVEL SECURITY;
UPDATE workspaces w SET annex_of = h.sample_home FROM households h
WHERE h.workspace_id = w.workspace_id AND h.sample_home IS NOT NULL;
ALTER TABLE workspaces FORCE ROW LEVEL SECURITY;
ALTER TABLE households FORCE ROW LEVEL SECURITY;
