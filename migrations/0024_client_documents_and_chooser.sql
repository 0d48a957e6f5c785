-- Set for a client whose id is the address of its metadata: the row is then the last good copy of that.
ALTER TABLE directory.oauth_clients ADD COLUMN fresh_until timestamptz;

-- Since when, how often and why the chooser has given no pick. Null while it works.
ALTER TABLE households ADD COLUMN chooser_trouble json;
