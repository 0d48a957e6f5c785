-- Whether an assistant may pass on the person's spoken yes.
ALTER TABLE workspaces ADD COLUMN relay_approvals boolean NOT NULL DEFAULT true;

-- A yes to the exact content whose SHA-256 is `digest`. `subject_id` is a record of any domain.
CREATE TABLE approvals (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    subject_id   uuid NOT NULL,
    id           uuid NOT NULL,
    digest       text NOT NULL,
    given_at     timestamptz NOT NULL,
    actor_id     uuid NOT NULL,
    actor_role   text NOT NULL,
    actor_name   text NOT NULL,
    interface    text NOT NULL,
    used_at      timestamptz,
    voided_at    timestamptz,
    PRIMARY KEY (workspace_id, subject_id, id)
);
CREATE UNIQUE INDEX approvals_one_standing ON approvals (workspace_id, subject_id) WHERE voided_at IS NULL;
CALL confine_to_workspace('approvals');
