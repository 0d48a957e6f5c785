-- Who uses a browser, or let an assistant in. Empty for someone who has given no name.
ALTER TABLE credentials ADD COLUMN person text NOT NULL DEFAULT '';
ALTER TABLE device_invites ADD COLUMN person text NOT NULL DEFAULT '';
-- Whom the passphrase lets in.
ALTER TABLE workspaces ADD COLUMN recovery_person text NOT NULL DEFAULT '';

-- A row that is dismissed or has run out stays for as long as its cause, so that it is raised once.
CREATE TABLE notices (
    workspace_id  uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    subject_id    uuid NOT NULL,
    kind          text COLLATE "C" NOT NULL,
    id            uuid NOT NULL,
    domain        text NOT NULL,
    cause         text NOT NULL,
    state         text NOT NULL,
    line          text NOT NULL,
    title         text NOT NULL,
    text          text NOT NULL,
    path          text NOT NULL CHECK (path ~ '^/[a-z]'),
    sample        boolean NOT NULL,
    is_mild       boolean NOT NULL,
    is_deliberate boolean NOT NULL,
    raised_by     text,
    concerns      timestamptz,
    shows_from    timestamptz NOT NULL,
    expires_at    timestamptz,
    dismissed_at  timestamptz,
    PRIMARY KEY (workspace_id, subject_id, kind)
);
CALL confine_to_workspace('notices');

-- A way to reach someone. Its address is sealed under its id.
CREATE TABLE channels (
    workspace_id  uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    id            uuid NOT NULL,
    kind          text NOT NULL,
    person        text NOT NULL,
    topics        text[] NOT NULL,
    is_confirmed  boolean NOT NULL,
    -- The browser, for push.
    credential_id uuid,
    -- For the webhook.
    host          text,
    format        text,
    -- For email: of the key in its links.
    link_hash     bytea,
    delivered_at  timestamptz,
    failure       text,
    PRIMARY KEY (workspace_id, id)
);
CALL confine_to_workspace('channels');

-- A row stays for as long as its item matters, so that each channel is told of it once.
CREATE TABLE outbox (
    workspace_id uuid NOT NULL,
    channel_id   uuid NOT NULL,
    item_key     text COLLATE "C" NOT NULL,
    queued_at    timestamptz NOT NULL,
    -- Null once it has gone, or need not go.
    due_at       timestamptz,
    PRIMARY KEY (workspace_id, channel_id, item_key),
    FOREIGN KEY (workspace_id, channel_id) REFERENCES channels ON DELETE CASCADE
);
CALL confine_to_workspace('outbox');

-- The webhook becomes a channel, under the id that its address is sealed with. Its jobs get new
-- kinds and its old tables are left empty, so a replica of the last release neither sends a message
-- twice nor fails. Under forced row-level security, the tables' owner would see no row to move.
ALTER TABLE workspaces NO FORCE ROW LEVEL SECURITY;
ALTER TABLE webhooks NO FORCE ROW LEVEL SECURITY;
ALTER TABLE webhook_outbox NO FORCE ROW LEVEL SECURITY;
ALTER TABLE channels NO FORCE ROW LEVEL SECURITY;
ALTER TABLE outbox NO FORCE ROW LEVEL SECURITY;
ALTER TABLE jobs NO FORCE ROW LEVEL SECURITY;

INSERT INTO channels (workspace_id, id, kind, person, topics, is_confirmed, host, format, delivered_at, failure)
SELECT workspace_id, '00000000-0000-8000-8000-776562686f6b', 'webhook', '', '{questions,changes,reminders}', true,
       host, format, delivered_at, failure
FROM webhooks;
INSERT INTO outbox (workspace_id, channel_id, item_key, queued_at, due_at)
SELECT workspace_id, '00000000-0000-8000-8000-776562686f6b', item_key, queued_at, CASE WHEN NOT settled THEN queued_at END
FROM webhook_outbox;
INSERT INTO jobs (workspace_id, kind, subject_id, due_at, attempts)
SELECT workspace_id, 'outbox', channel_id, min(due_at), 0 FROM outbox WHERE due_at IS NOT NULL GROUP BY workspace_id, channel_id;
UPDATE jobs SET kind = 'announce' WHERE kind = 'after_change';
DELETE FROM jobs WHERE kind = 'webhook_message';
DELETE FROM webhooks;

-- What stands already, such as evidence that will expire, gets its notice.
INSERT INTO jobs (workspace_id, kind, subject_id, due_at, attempts)
SELECT workspace_id, 'first_review', workspace_id, '2000-01-01Z', 0 FROM workspaces WHERE written;

ALTER TABLE workspaces FORCE ROW LEVEL SECURITY;
ALTER TABLE webhooks FORCE ROW LEVEL SECURITY;
ALTER TABLE webhook_outbox FORCE ROW LEVEL SECURITY;
ALTER TABLE channels FORCE ROW LEVEL SECURITY;
ALTER TABLE outbox FORCE ROW LEVEL SECURITY;
ALTER TABLE jobs FORCE ROW LEVEL SECURITY;
