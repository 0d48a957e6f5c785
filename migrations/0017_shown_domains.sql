-- The domains that the owner has chosen to see. A new workspace has an empty list, and so shows those
-- that it uses. One from before this column has none, and goes on showing them all.
ALTER TABLE workspaces ADD COLUMN domains text[];

-- The browser in which an assistant was let in. That browser may have been revoked since.
ALTER TABLE credentials ADD COLUMN made_by uuid;
