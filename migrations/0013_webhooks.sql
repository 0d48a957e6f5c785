-- Whether it has a job that each change wakes.
ALTER TABLE workspaces ADD COLUMN watched boolean NOT NULL DEFAULT false;

-- Its address is in `sealed`.
CREATE TABLE webhooks (
    workspace_id uuid PRIMARY KEY REFERENCES workspaces ON DELETE CASCADE,
    host         text NOT NULL,
    format       text NOT NULL,
    delivered_at timestamptz,
    failure      text
);
CALL confine_to_workspace('webhooks');

-- A row stays for as long as its item is in the inbox, so that the item is announced once.
CREATE TABLE webhook_outbox (
    workspace_id uuid NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    id           uuid NOT NULL,
    item_key     text COLLATE "C" NOT NULL,
    line         text NOT NULL,
    path         text NOT NULL,
    queued_at    timestamptz NOT NULL,
    settled      boolean NOT NULL,
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, item_key)
);
CALL confine_to_workspace('webhook_outbox');
