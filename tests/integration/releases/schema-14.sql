-- pg_dump of a fictional workspace, as the release with fourteen migrations left it. Never edit this.

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA directory;

CREATE SCHEMA installation;

CREATE PROCEDURE public.confine_to_workspace(IN tenant_table regclass)
    LANGUAGE plpgsql
    AS $$
BEGIN
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', tenant_table);
    EXECUTE format('ALTER TABLE %s FORCE ROW LEVEL SECURITY', tenant_table);
    EXECUTE format(
        'CREATE POLICY own_workspace ON %s TO carryover_app USING '
        '(workspace_id = NULLIF(current_setting(''carryover.workspace'', true), '''')::uuid)',
        tenant_table
    );
    EXECUTE format('GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO carryover_app', tenant_table);
END
$$;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE directory.oauth_clients (
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    redirect_uris text[] NOT NULL,
    secret_hash text,
    was_granted boolean DEFAULT false NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

CREATE TABLE directory.pointers (
    label bytea NOT NULL,
    workspace_id uuid NOT NULL
);

ALTER TABLE ONLY directory.pointers FORCE ROW LEVEL SECURITY;

CREATE TABLE directory.tries (
    label bytea NOT NULL,
    rested_at timestamp with time zone NOT NULL
);

CREATE TABLE installation.secret (
    is_the_one boolean NOT NULL,
    fingerprint uuid,
    CONSTRAINT secret_is_the_one_check CHECK (is_the_one)
);

CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);

CREATE TABLE public.access_tokens (
    workspace_id uuid NOT NULL,
    key_hash bytea NOT NULL,
    credential_id uuid NOT NULL,
    audience text,
    expires_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.access_tokens FORCE ROW LEVEL SECURITY;

CREATE TABLE public.approvals (
    workspace_id uuid NOT NULL,
    subject_id uuid NOT NULL,
    id uuid NOT NULL,
    digest text NOT NULL,
    given_at timestamp with time zone NOT NULL,
    actor_id uuid NOT NULL,
    actor_role text NOT NULL,
    actor_name text NOT NULL,
    interface text NOT NULL,
    used_at timestamp with time zone,
    voided_at timestamp with time zone,
    with_passphrase boolean DEFAULT false NOT NULL
);

ALTER TABLE ONLY public.approvals FORCE ROW LEVEL SECURITY;

CREATE TABLE public.briefing_drafts (
    workspace_id uuid NOT NULL,
    briefing_id uuid NOT NULL,
    digest text NOT NULL,
    title text NOT NULL,
    text text NOT NULL,
    sections jsonb NOT NULL
);

ALTER TABLE ONLY public.briefing_drafts FORCE ROW LEVEL SECURITY;

CREATE TABLE public.briefing_source_versions (
    workspace_id uuid NOT NULL,
    source_id text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    title text NOT NULL,
    text text NOT NULL,
    hash text NOT NULL,
    required_labels text[] NOT NULL,
    verbatim boolean NOT NULL,
    saved_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.briefing_source_versions FORCE ROW LEVEL SECURITY;

CREATE TABLE public.briefing_sources (
    workspace_id uuid NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    sample boolean NOT NULL,
    made uuid NOT NULL
);

ALTER TABLE ONLY public.briefing_sources FORCE ROW LEVEL SECURITY;

CREATE TABLE public.briefing_uses (
    workspace_id uuid NOT NULL,
    briefing_id uuid NOT NULL,
    source_id text NOT NULL COLLATE pg_catalog."C",
    section jsonb
);

ALTER TABLE ONLY public.briefing_uses FORCE ROW LEVEL SECURITY;

CREATE TABLE public.briefings (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    title text NOT NULL,
    revision bigint NOT NULL,
    status text NOT NULL,
    work jsonb NOT NULL,
    sample boolean NOT NULL,
    touched_at timestamp with time zone NOT NULL,
    CONSTRAINT briefings_status_check CHECK ((status = ANY (ARRAY['active'::text, 'completed'::text, 'revoked'::text])))
);

ALTER TABLE ONLY public.briefings FORCE ROW LEVEL SECURITY;

CREATE TABLE public.claim_links (
    workspace_id uuid NOT NULL,
    key_hash bytea NOT NULL
);

ALTER TABLE ONLY public.claim_links FORCE ROW LEVEL SECURITY;

CREATE TABLE public.credentials (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    key_hash bytea NOT NULL,
    role text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    last_used_at timestamp with time zone,
    domains text[],
    read_only boolean DEFAULT false NOT NULL,
    expires_at timestamp with time zone,
    request_hash bytea,
    CONSTRAINT credentials_kind_check CHECK ((kind = ANY (ARRAY['cookie'::text, 'token'::text, 'grant'::text]))),
    CONSTRAINT credentials_role_check CHECK ((role = ANY (ARRAY['owner'::text, 'assistant'::text])))
);

ALTER TABLE ONLY public.credentials FORCE ROW LEVEL SECURITY;

CREATE TABLE public.device_invites (
    workspace_id uuid NOT NULL,
    code_hash bytea NOT NULL,
    invited_by uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    used boolean DEFAULT false NOT NULL
);

ALTER TABLE ONLY public.device_invites FORCE ROW LEVEL SECURITY;

CREATE TABLE public.goal_phases (
    workspace_id uuid NOT NULL,
    goal_id uuid NOT NULL,
    number integer NOT NULL,
    id uuid NOT NULL,
    title text NOT NULL,
    last_checkpoint text,
    status text NOT NULL,
    ending text NOT NULL,
    CONSTRAINT goal_phases_ending_check CHECK ((ending <> ''::text)),
    CONSTRAINT goal_phases_status_check CHECK ((status = ANY (ARRAY['completed'::text, 'abandoned'::text])))
);

ALTER TABLE ONLY public.goal_phases FORCE ROW LEVEL SECURITY;

CREATE TABLE public.goal_turns (
    workspace_id uuid NOT NULL,
    goal_id uuid NOT NULL,
    wake_id uuid NOT NULL,
    turn bigint NOT NULL
);

ALTER TABLE ONLY public.goal_turns FORCE ROW LEVEL SECURITY;

CREATE TABLE public.goals (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    invocation_key text NOT NULL COLLATE pg_catalog."C",
    text text NOT NULL,
    recovery_seconds integer NOT NULL,
    sample boolean NOT NULL,
    status text NOT NULL,
    turn bigint NOT NULL,
    work jsonb NOT NULL,
    controller jsonb,
    touched_at timestamp with time zone NOT NULL,
    CONSTRAINT goals_status_check CHECK ((status = ANY (ARRAY['active'::text, 'needs_attention'::text, 'finished'::text, 'stopped'::text])))
);

ALTER TABLE ONLY public.goals FORCE ROW LEVEL SECURITY;

CREATE TABLE public.history (
    workspace_id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    id uuid NOT NULL,
    subject_id uuid,
    action text NOT NULL,
    description text NOT NULL,
    actor_id uuid,
    actor_role text NOT NULL,
    actor_name text NOT NULL,
    interface text NOT NULL
);

ALTER TABLE ONLY public.history FORCE ROW LEVEL SECURITY;

CREATE TABLE public.household_calendars (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    name text NOT NULL,
    adult text,
    host text,
    read_at timestamp with time zone,
    failure text,
    unread jsonb NOT NULL,
    unread_total integer NOT NULL
);

ALTER TABLE ONLY public.household_calendars FORCE ROW LEVEL SECURITY;

CREATE TABLE public.household_events (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    calendar_id uuid,
    uid text COLLATE pg_catalog."C",
    series jsonb NOT NULL,
    starts_at timestamp with time zone NOT NULL,
    ends_at timestamp with time zone NOT NULL,
    adult text,
    task_label text,
    tradeable boolean DEFAULT false NOT NULL,
    can_take_extra boolean DEFAULT false NOT NULL,
    skipped date[] DEFAULT '{}'::date[] NOT NULL,
    sample boolean DEFAULT false NOT NULL
);

ALTER TABLE ONLY public.household_events FORCE ROW LEVEL SECURITY;

CREATE TABLE public.household_invites (
    workspace_id uuid NOT NULL,
    key_hash bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    accepted_by text
);

ALTER TABLE ONLY public.household_invites FORCE ROW LEVEL SECURITY;

CREATE TABLE public.household_ledger (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    peer_id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    change integer NOT NULL,
    note text NOT NULL
);

ALTER TABLE ONLY public.household_ledger FORCE ROW LEVEL SECURITY;

CREATE TABLE public.household_negotiations (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    status text NOT NULL,
    asked_for uuid,
    starts_at timestamp with time zone NOT NULL,
    ends_at timestamp with time zone NOT NULL,
    binding jsonb,
    is_quiet boolean NOT NULL,
    state jsonb NOT NULL,
    touched_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.household_negotiations FORCE ROW LEVEL SECURITY;

CREATE TABLE public.household_peers (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    wire_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    public_key text NOT NULL,
    url text,
    versions integer[] NOT NULL,
    removed boolean NOT NULL,
    awaits_pairing boolean DEFAULT false NOT NULL
);

ALTER TABLE ONLY public.household_peers FORCE ROW LEVEL SECURITY;

CREATE TABLE public.household_proposals (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    negotiation_id uuid NOT NULL
);

ALTER TABLE ONLY public.household_proposals FORCE ROW LEVEL SECURITY;

CREATE TABLE public.household_threads (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    negotiation_id uuid NOT NULL,
    opened_by uuid,
    opened_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.household_threads FORCE ROW LEVEL SECURITY;

CREATE TABLE public.household_wire (
    workspace_id uuid NOT NULL,
    peer_id uuid NOT NULL,
    is_incoming boolean NOT NULL,
    offer_id text NOT NULL COLLATE pg_catalog."C",
    id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    offer jsonb NOT NULL,
    outcome text NOT NULL
);

ALTER TABLE ONLY public.household_wire FORCE ROW LEVEL SECURITY;

CREATE TABLE public.households (
    workspace_id uuid NOT NULL,
    wire_id text NOT NULL,
    name text NOT NULL,
    public_key text NOT NULL,
    adults text[] NOT NULL,
    activities text[] NOT NULL,
    unavailable text[] NOT NULL,
    feed_key_hash bytea,
    sample boolean NOT NULL,
    sample_home uuid
);

ALTER TABLE ONLY public.households FORCE ROW LEVEL SECURITY;

CREATE TABLE public.jobs (
    workspace_id uuid NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    subject_id uuid NOT NULL,
    due_at timestamp with time zone NOT NULL,
    attempts integer NOT NULL
);

ALTER TABLE ONLY public.jobs FORCE ROW LEVEL SECURITY;

CREATE TABLE public.oauth_grants (
    workspace_id uuid NOT NULL,
    credential_id uuid NOT NULL,
    client_id text NOT NULL,
    audience text,
    code_hash bytea NOT NULL,
    family_hash bytea,
    state jsonb NOT NULL
);

ALTER TABLE ONLY public.oauth_grants FORCE ROW LEVEL SECURITY;

CREATE TABLE public.pursuit_custody (
    workspace_id uuid NOT NULL,
    number bigint NOT NULL,
    deed text NOT NULL,
    description text NOT NULL,
    digest text,
    role text NOT NULL,
    actor text NOT NULL,
    at timestamp with time zone NOT NULL,
    times bigint NOT NULL,
    last_at timestamp with time zone NOT NULL,
    previous text NOT NULL,
    hash text NOT NULL
);

ALTER TABLE ONLY public.pursuit_custody FORCE ROW LEVEL SECURITY;

CREATE TABLE public.pursuit_desks (
    workspace_id uuid NOT NULL,
    revision bigint NOT NULL,
    evidence_revision bigint NOT NULL,
    sample boolean NOT NULL,
    currency text,
    profile jsonb NOT NULL,
    slots jsonb NOT NULL,
    gate_sets jsonb NOT NULL,
    proposal_id uuid,
    custody jsonb NOT NULL,
    public_key text
);

ALTER TABLE ONLY public.pursuit_desks FORCE ROW LEVEL SECURITY;

CREATE TABLE public.pursuit_opportunities (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    amount bigint,
    currency text,
    deadline timestamp with time zone,
    status text NOT NULL,
    effort_hours integer,
    win_chance smallint,
    gates json,
    set_aside json,
    reference text,
    title text NOT NULL,
    buyer text,
    description text,
    source text,
    words text NOT NULL COLLATE pg_catalog."C",
    stamps json
)
WITH (toast_tuple_target='8160');

ALTER TABLE ONLY public.pursuit_opportunities FORCE ROW LEVEL SECURITY;

CREATE TABLE public.pursuit_permits (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    receipt_id uuid NOT NULL,
    proposal_id uuid NOT NULL,
    digest text NOT NULL,
    opportunity_id uuid NOT NULL,
    title text NOT NULL,
    slot_id uuid NOT NULL,
    hours integer NOT NULL,
    issued_at timestamp with time zone NOT NULL,
    status text NOT NULL,
    ended_at timestamp with time zone,
    reason text,
    receipt text NOT NULL,
    CONSTRAINT pursuit_permits_hours_check CHECK ((hours > 0))
);

ALTER TABLE ONLY public.pursuit_permits FORCE ROW LEVEL SECURITY;

CREATE TABLE public.pursuit_proposals (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    terms jsonb NOT NULL,
    reviewer text,
    rejection text
);

ALTER TABLE ONLY public.pursuit_proposals FORCE ROW LEVEL SECURITY;

CREATE TABLE public.pursuit_uploads (
    workspace_id uuid NOT NULL,
    preview jsonb NOT NULL,
    content text NOT NULL
);

ALTER TABLE ONLY public.pursuit_uploads FORCE ROW LEVEL SECURITY;

CREATE TABLE public.receipts (
    workspace_id uuid NOT NULL,
    request_id text NOT NULL COLLATE pg_catalog."C",
    fingerprint bytea NOT NULL,
    result json NOT NULL,
    created_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.receipts FORCE ROW LEVEL SECURITY;

CREATE TABLE public.sealed (
    workspace_id uuid NOT NULL,
    subject_id uuid NOT NULL,
    sealed_with uuid NOT NULL,
    contents bytea NOT NULL
);

ALTER TABLE ONLY public.sealed FORCE ROW LEVEL SECURITY;

CREATE TABLE public.webhook_outbox (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    item_key text NOT NULL COLLATE pg_catalog."C",
    line text NOT NULL,
    path text NOT NULL,
    queued_at timestamp with time zone NOT NULL,
    settled boolean NOT NULL
);

ALTER TABLE ONLY public.webhook_outbox FORCE ROW LEVEL SECURITY;

CREATE TABLE public.webhooks (
    workspace_id uuid NOT NULL,
    host text NOT NULL,
    format text NOT NULL,
    delivered_at timestamp with time zone,
    failure text
);

ALTER TABLE ONLY public.webhooks FORCE ROW LEVEL SECURITY;

CREATE TABLE public.workshop_notes (
    workspace_id uuid NOT NULL,
    project_id uuid NOT NULL,
    id uuid NOT NULL,
    step_id uuid,
    text text NOT NULL,
    at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.workshop_notes FORCE ROW LEVEL SECURITY;

CREATE TABLE public.workshop_parts (
    workspace_id uuid NOT NULL,
    project_id uuid NOT NULL,
    id uuid NOT NULL,
    name text NOT NULL,
    name_key text NOT NULL COLLATE pg_catalog."C",
    location text NOT NULL,
    quantity integer NOT NULL,
    CONSTRAINT workshop_parts_quantity_check CHECK ((quantity > 0))
);

ALTER TABLE ONLY public.workshop_parts FORCE ROW LEVEL SECURITY;

CREATE TABLE public.workshop_projects (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    title text NOT NULL,
    revision bigint NOT NULL,
    status text NOT NULL,
    steps jsonb NOT NULL,
    steps_done integer NOT NULL,
    checkpoint jsonb,
    parts_total integer NOT NULL,
    archived boolean NOT NULL,
    sample boolean NOT NULL,
    created_at timestamp with time zone NOT NULL,
    touched_at timestamp with time zone NOT NULL,
    CONSTRAINT workshop_projects_status_check CHECK ((status = ANY (ARRAY['active'::text, 'paused'::text, 'done'::text])))
);

ALTER TABLE ONLY public.workshop_projects FORCE ROW LEVEL SECURITY;

CREATE TABLE public.workspaces (
    workspace_id uuid NOT NULL,
    name text NOT NULL,
    time_zone text,
    owned boolean NOT NULL,
    written boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone NOT NULL,
    last_seen_at timestamp with time zone NOT NULL,
    relay_approvals boolean DEFAULT true NOT NULL,
    recovery_name text,
    passphrase_hash text,
    passphrase_required boolean DEFAULT false NOT NULL,
    annex_of uuid,
    watched boolean DEFAULT false NOT NULL,
    stored_bytes bigint DEFAULT 0 NOT NULL,
    CONSTRAINT workspaces_check CHECK (((NOT passphrase_required) OR ((passphrase_hash IS NOT NULL) AND (NOT relay_approvals))))
);

ALTER TABLE ONLY public.workspaces FORCE ROW LEVEL SECURITY;

INSERT INTO installation.secret VALUES (true, '3c8fe1d8-61b2-0765-78f1-74f9f6eb0c1a');

INSERT INTO public._sqlx_migrations VALUES (1, 'kernel', '2026-12-29 06:52:09.599258+00', true, '\x11fa0bdfed21da6375bbef0bd3f9835e0bdadcea12e3efb6182f9b1cd79a23864fd033b4a3c6c5e56841d9a7f6907594', 31918703);
INSERT INTO public._sqlx_migrations VALUES (2, 'workshop', '2026-12-29 06:52:09.632227+00', true, '\x62a86a36add7250ffbe64a494379428ea2581bd2bb73487130239791edf56866bf64dd972bd930c969f5f34f561e4a5f', 16157995);
INSERT INTO public._sqlx_migrations VALUES (3, 'approvals', '2026-12-29 06:52:09.649037+00', true, '\x051bea50ea85b8fbda6e52c63c35eeed653be7d5d58d2477b97fa492b237a2ace3c464f8f82cf1afcba9557044365b46', 8164703);
INSERT INTO public._sqlx_migrations VALUES (4, 'briefings', '2026-12-29 06:52:09.657786+00', true, '\xcbc288bd019c402a83337d872891775940d3c82c0fe144ee9239613b50e4f681b96fc41d6dc141f3e8ff0b233c9af521', 19763982);
INSERT INTO public._sqlx_migrations VALUES (5, 'jobs', '2026-12-29 06:52:09.678277+00', true, '\x8c3e68362d8d4be092a2d994973ea3dd920a6ddc3dfa2a4e1ea8538ff637247e23f549957d300a9c4aac1a18cab45005', 7732361);
INSERT INTO public._sqlx_migrations VALUES (6, 'goals', '2026-12-29 06:52:09.686616+00', true, '\xd1db19b1f978fb0e927d8a94a275941de3bc51754f5d186fb4a7af74a5b8630e5a3a078ee651cc0316169421bed4c2df', 12905630);
INSERT INTO public._sqlx_migrations VALUES (7, 'vault', '2026-12-29 06:52:09.700239+00', true, '\xb3ffa81458924ada9c7dc33e3b728edcb39cbd1be772082fc51458f8f9c9e2e0eed44ff5ae7f59132f3113e4672fad88', 7987060);
INSERT INTO public._sqlx_migrations VALUES (8, 'household', '2026-12-29 06:52:09.70902+00', true, '\x827e373bba40a7a521838b5dd0c4b38249332b091e35aa2875e8de65022abff77df2625dbfebcba889dec2d672a42220', 46586521);
INSERT INTO public._sqlx_migrations VALUES (9, 'pursuits', '2026-12-29 06:52:09.756407+00', true, '\xde806ed713cf60efceef3df0734cff84d106fdb42352d908949ece854ccbb752c8caa9f0116ec31d67cc9afce5064996', 28013304);
INSERT INTO public._sqlx_migrations VALUES (10, 'access', '2026-12-29 06:52:09.78514+00', true, '\x3ab3d3b3715b68a07559f9e62c74a3ef0ac73cf14ee99b43f34f818b94974a843a02ca6ad2b517ad3255535ca1cf694d', 15120447);
INSERT INTO public._sqlx_migrations VALUES (11, 'oauth', '2026-12-29 06:52:09.800959+00', true, '\xcc318465e8232c1a0049e0dd3d06e2612f1129987488aabe6f1d02fc040ca3bd446d05c94a08446440a408486a66969c', 12860025);
INSERT INTO public._sqlx_migrations VALUES (12, 'moving', '2026-12-29 06:52:09.814416+00', true, '\x9d25e8a0c6f1b331df42ebdc480c6d11477f2dba2d9e775f345a4a36d50802d9808cfc9f2d8895cd118b47aa44890abf', 4126224);
INSERT INTO public._sqlx_migrations VALUES (13, 'webhooks', '2026-12-29 06:52:09.819111+00', true, '\x720d33ed4ffa5e2a0e8216da6be3bcc37603f432d43b6c3ca6e69ca1a66d4ed63e30d4e1e8c23f4fa5fda6a6b0d35d0f', 10029132);
INSERT INTO public._sqlx_migrations VALUES (14, 'storage', '2026-12-29 06:52:09.829701+00', true, '\xe657d00a3f69eceb3f14c86d51445d59e37727270861bde39c6c8941a48544a03487d3dc6b02b563944834a356402d7c', 1645408);

INSERT INTO public.approvals VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1b37-7072-a077-6da31aef63c0', '01a2c092-1b63-70d0-9cae-b1642d4c8556', '9a3731a1932e510fc68d5e08d9aed30e30f48c4904cfbdf5723aff5f967f5a43', '2026-12-29 06:52:10.466791+00', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api', '2026-12-29 06:52:10.466791+00', NULL, false);
INSERT INTO public.approvals VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1bd2-71e4-898f-c3a7574b2d0a', '01a2c092-1be2-7221-ab75-472777a89099', '3da6b59dc44465a260bd946f2935475b797d9751f866e524efee44ea74e27e8a', '2026-12-29 06:52:10.588938+00', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api', '2026-12-29 06:52:10.605039+00', NULL, false);
INSERT INTO public.approvals VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1c01-74cc-9fd4-d83dc399a969', '01a2c092-1c0e-7545-8cb0-47f75be1655d', '84451127fabc92886c68a853624f467aaca00af1c5afd49ea4dea0686aac3e2f', '2026-12-29 06:52:10.634403+00', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api', NULL, NULL, false);

INSERT INTO public.briefing_drafts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1b05-75e2-aef4-a5b75b9dac15', '0ced4cb4e96d5d2a16548b9520cafa5acf12b3e7bc5780431f5b3bda61532134', 'Fair, drafted', '# Fair, drafted

## Venue

- **Entrance:** West door [venue v1]
- **Budget:** £90 (don''t share) [venue v1]

## Rota

```text
09:30 doors open
10:00 tea
```

[rota v1]

## Sources

- [venue v1] Venue, SHA-256 `4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca`
- [rota v1] Rota, SHA-256 `4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87`
', '[{"hash": "4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca", "title": "Venue", "version": 1, "findings": {"facts": [{"line": 1, "label": "Entrance", "value": "West door"}, {"line": 3, "label": "Budget", "value": "£90 (don''t share)"}], "problems": [], "other_lines": [[2, "Mind the step"]]}, "verbatim": null, "source_id": "venue"}, {"hash": "4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87", "title": "Rota", "version": 1, "findings": {"facts": [], "problems": [], "other_lines": [[1, "09:30 doors open"], [2, "10:00 tea"]]}, "verbatim": "09:30 doors open\n10:00 tea", "source_id": "rota"}]');
INSERT INTO public.briefing_drafts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1b37-7072-a077-6da31aef63c0', '9a3731a1932e510fc68d5e08d9aed30e30f48c4904cfbdf5723aff5f967f5a43', 'Fair, confirmed', '# Fair, confirmed

## Venue

- **Entrance:** West door [venue v1]
- **Budget:** £90 (don''t share) [venue v1]

## Rota

```text
09:30 doors open
10:00 tea
```

[rota v1]

## Sources

- [venue v1] Venue, SHA-256 `4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca`
- [rota v1] Rota, SHA-256 `4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87`
', '[{"hash": "4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca", "title": "Venue", "version": 1, "findings": {"facts": [{"line": 1, "label": "Entrance", "value": "West door"}, {"line": 3, "label": "Budget", "value": "£90 (don''t share)"}], "problems": [], "other_lines": [[2, "Mind the step"]]}, "verbatim": null, "source_id": "venue"}, {"hash": "4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87", "title": "Rota", "version": 1, "findings": {"facts": [], "problems": [], "other_lines": [[1, "09:30 doors open"], [2, "10:00 tea"]]}, "verbatim": "09:30 doors open\n10:00 tea", "source_id": "rota"}]');

INSERT INTO public.briefing_source_versions VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'venue', 1, 'Venue', 'Entrance: West door
Mind the step
Budget: £90 (don''t share)', '4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca', '{Entrance}', false, '2026-12-29 06:52:10.288403+00');
INSERT INTO public.briefing_source_versions VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'rota', 1, 'Rota', '09:30 doors open
10:00 tea', '4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87', '{}', true, '2026-12-29 06:52:10.302624+00');

INSERT INTO public.briefing_sources VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'venue', 1, false, '01a2c092-1ab2-711d-b951-9f000f749627');
INSERT INTO public.briefing_sources VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'rota', 1, false, '01a2c092-1ac0-7670-af67-c376b9997f79');

INSERT INTO public.briefing_uses VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1acc-75e7-8dd7-4558ec633bc6', 'venue', '{"hash": "4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca", "title": "Venue", "version": 1, "findings": {"facts": [{"line": 1, "label": "Entrance", "value": "West door"}, {"line": 3, "label": "Budget", "value": "£90 (don''t share)"}], "problems": [], "other_lines": [[2, "Mind the step"]]}, "verbatim": null, "source_id": "venue"}');
INSERT INTO public.briefing_uses VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1acc-75e7-8dd7-4558ec633bc6', 'rota', '{"hash": "4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87", "title": "Rota", "version": 1, "findings": {"facts": [], "problems": [], "other_lines": [[1, "09:30 doors open"], [2, "10:00 tea"]]}, "verbatim": "09:30 doors open\n10:00 tea", "source_id": "rota"}');
INSERT INTO public.briefing_uses VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1b05-75e2-aef4-a5b75b9dac15', 'venue', '{"hash": "4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca", "title": "Venue", "version": 1, "findings": {"facts": [{"line": 1, "label": "Entrance", "value": "West door"}, {"line": 3, "label": "Budget", "value": "£90 (don''t share)"}], "problems": [], "other_lines": [[2, "Mind the step"]]}, "verbatim": null, "source_id": "venue"}');
INSERT INTO public.briefing_uses VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1b05-75e2-aef4-a5b75b9dac15', 'rota', '{"hash": "4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87", "title": "Rota", "version": 1, "findings": {"facts": [], "problems": [], "other_lines": [[1, "09:30 doors open"], [2, "10:00 tea"]]}, "verbatim": "09:30 doors open\n10:00 tea", "source_id": "rota"}');
INSERT INTO public.briefing_uses VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1b37-7072-a077-6da31aef63c0', 'venue', '{"hash": "4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca", "title": "Venue", "version": 1, "findings": {"facts": [{"line": 1, "label": "Entrance", "value": "West door"}, {"line": 3, "label": "Budget", "value": "£90 (don''t share)"}], "problems": [], "other_lines": [[2, "Mind the step"]]}, "verbatim": null, "source_id": "venue"}');
INSERT INTO public.briefing_uses VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1b37-7072-a077-6da31aef63c0', 'rota', '{"hash": "4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87", "title": "Rota", "version": 1, "findings": {"facts": [], "problems": [], "other_lines": [[1, "09:30 doors open"], [2, "10:00 tea"]]}, "verbatim": "09:30 doors open\n10:00 tea", "source_id": "rota"}');

INSERT INTO public.briefings VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1acc-75e7-8dd7-4558ec633bc6', 'Fair, checked', 4, 'active', '{"draft": null, "items": [{"check": {"hash": "4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca", "version": 1, "left_out": 1, "problems": [], "fact_count": 2}, "outdated": false, "source_id": "venue"}, {"check": {"hash": "4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87", "version": 1, "left_out": 0, "problems": [], "fact_count": 0}, "outdated": false, "source_id": "rota"}], "lease": {"id": "01a2c092-1adb-7486-b1a9-02e8dd368317", "runner": "Ada", "expires_at": "2026-12-29T06:53:40.358600Z", "token_hash": "68d2a24e807d4095cc410ce39b8f3163864720f68761089dbaf44590436ceb2b"}, "former_leases": [], "last_confirmed": null}', false, '2026-12-29 06:52:10.3586+00');
INSERT INTO public.briefings VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1b05-75e2-aef4-a5b75b9dac15', 'Fair, drafted', 5, 'active', '{"draft": "0ced4cb4e96d5d2a16548b9520cafa5acf12b3e7bc5780431f5b3bda61532134", "items": [{"check": {"hash": "4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca", "version": 1, "left_out": 1, "problems": [], "fact_count": 2}, "outdated": false, "source_id": "venue"}, {"check": {"hash": "4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87", "version": 1, "left_out": 0, "problems": [], "fact_count": 0}, "outdated": false, "source_id": "rota"}], "lease": {"id": "01a2c092-1b0f-766e-9dc1-73994134e383", "runner": "Ada", "expires_at": "2026-12-29T06:53:40.410958Z", "token_hash": "8dd8168fab1fa78d93baa0c8f24c4de7769e0cab0f6903cd63852cc5895a4f24"}, "former_leases": [], "last_confirmed": null}', false, '2026-12-29 06:52:10.410958+00');
INSERT INTO public.briefings VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1b37-7072-a077-6da31aef63c0', 'Fair, confirmed', 6, 'completed', '{"draft": "9a3731a1932e510fc68d5e08d9aed30e30f48c4904cfbdf5723aff5f967f5a43", "items": [{"check": {"hash": "4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca", "version": 1, "left_out": 1, "problems": [], "fact_count": 2}, "outdated": false, "source_id": "venue"}, {"check": {"hash": "4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87", "version": 1, "left_out": 0, "problems": [], "fact_count": 0}, "outdated": false, "source_id": "rota"}], "lease": null, "former_leases": [{"id": "01a2c092-1b40-7303-ab6e-bdff639bb3f8", "runner": "Ada", "expires_at": "2026-12-29T06:53:40.456297Z", "token_hash": "4ed783db0a4f4df6947965eb44dc2ff9a0939849b43fd1da4aa8efd2f8888118"}], "last_confirmed": "9a3731a1932e510fc68d5e08d9aed30e30f48c4904cfbdf5723aff5f967f5a43"}', false, '2026-12-29 06:52:10.466791+00');

INSERT INTO public.credentials VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', '\xa96b7ad28d543fdeed46db7221974c7c57ed04c1688ddacf07d02626bee2c653', 'owner', 'cookie', 'Browser', '2026-12-29 06:52:10.151682+00', '2026-12-29 06:52:10.172408+00', NULL, false, NULL, NULL);
INSERT INTO public.credentials VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1a79-73e6-945e-83219d78c474', '\x1d526989648db4fc6b6eab647b947afd97c546f5fbd41af7afebb642f1a01938', 'assistant', 'token', 'Helper', '2026-12-29 06:52:10.231524+00', NULL, NULL, false, NULL, NULL);

INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.231524+00', '01a2c092-1a7a-7441-bfb7-4cc6129e04b5', NULL, 'create_token', 'Created a token with which “Helper” can read and change all the work.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.260435+00', '01a2c092-1a95-7070-a981-4140d1ffcc0f', '01a2c092-1a95-7070-a981-413f2c71481f', 'create_project', 'Started “Fix the lamp” with 3 steps.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.275666+00', '01a2c092-1aa4-7114-8580-50d8d0179694', '01a2c092-1a95-7070-a981-413f2c71481f', 'stash_part', 'Stashed screws in “tin”.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.288403+00', '01a2c092-1ab3-714c-a0cc-2605de7580f4', NULL, 'save_source', 'Added the source “Venue”.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.302624+00', '01a2c092-1ac1-70f1-9f70-cf185b318513', NULL, 'save_source', 'Added the source “Rota”.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.315749+00', '01a2c092-1acd-7141-8035-b51000e647a6', '01a2c092-1acc-75e7-8dd7-4558ec633bc6', 'start_briefing', 'Started “Fair, checked” from 2 sources.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.331143+00', '01a2c092-1adc-71dc-964b-5f5b0e950b98', '01a2c092-1acc-75e7-8dd7-4558ec633bc6', 'take_over', '“Ada” took over.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.342927+00', '01a2c092-1ae9-7584-a194-0c82a0cf3107', '01a2c092-1acc-75e7-8dd7-4558ec633bc6', 'check_next_source', 'Checked venue v1 and found 2 facts.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.3586+00', '01a2c092-1af9-7317-9f88-788920d2d6de', '01a2c092-1acc-75e7-8dd7-4558ec633bc6', 'check_next_source', 'Checked rota v1 and found 0 facts.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.372624+00', '01a2c092-1b06-70ce-8161-a4430c6694a4', '01a2c092-1b05-75e2-aef4-a5b75b9dac15', 'start_briefing', 'Started “Fair, drafted” from 2 sources.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.383122+00', '01a2c092-1b0f-766e-9dc1-739a81dd3f7b', '01a2c092-1b05-75e2-aef4-a5b75b9dac15', 'take_over', '“Ada” took over.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.392837+00', '01a2c092-1b1a-7388-aa07-48104924d555', '01a2c092-1b05-75e2-aef4-a5b75b9dac15', 'check_next_source', 'Checked venue v1 and found 2 facts.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.402491+00', '01a2c092-1b24-70cf-89d3-706cb90ff4e6', '01a2c092-1b05-75e2-aef4-a5b75b9dac15', 'check_next_source', 'Checked rota v1 and found 0 facts.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.410958+00', '01a2c092-1b2e-74c2-af16-c99315b37075', '01a2c092-1b05-75e2-aef4-a5b75b9dac15', 'prepare_briefing', 'Wrote the draft from venue v1 and rota v1.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.421929+00', '01a2c092-1b37-7072-a077-6da4fd1cd65f', '01a2c092-1b37-7072-a077-6da31aef63c0', 'start_briefing', 'Started “Fair, confirmed” from 2 sources.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.432057+00', '01a2c092-1b40-7303-ab6e-be00612ee177', '01a2c092-1b37-7072-a077-6da31aef63c0', 'take_over', '“Ada” took over.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.439653+00', '01a2c092-1b49-73e5-bde0-21075a3c5bce', '01a2c092-1b37-7072-a077-6da31aef63c0', 'check_next_source', 'Checked venue v1 and found 2 facts.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.448045+00', '01a2c092-1b51-760c-8360-c3faccc63cde', '01a2c092-1b37-7072-a077-6da31aef63c0', 'check_next_source', 'Checked rota v1 and found 0 facts.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.456297+00', '01a2c092-1b5c-75fc-a7f4-707e1cb41874', '01a2c092-1b37-7072-a077-6da31aef63c0', 'prepare_briefing', 'Wrote the draft from venue v1 and rota v1.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.466791+00', '01a2c092-1b66-7433-a686-7dbf60a0614c', '01a2c092-1b37-7072-a077-6da31aef63c0', 'confirm_briefing', 'Confirmed the draft of venue v1 and rota v1.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.478675+00', '01a2c092-1b76-77f3-9447-2a1a8479cd3f', NULL, 'import_calendar', 'Read 1 event from “Club”: 1 new or changed, 0 removed.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.494808+00', '01a2c092-1b86-749f-9512-4d2bc1af9281', '00000000-0000-8000-8000-707572737569', 'import_opportunities', 'Imported “pipeline.csv”: 2 new, 0 changed, 0 unchanged and 0 skipped.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.51069+00', '01a2c092-1b95-73c3-bee1-f729fd66f354', '00000000-0000-8000-8000-707572737569', 'import_opportunities', 'Imported “notice.json”: 1 new, 0 changed, 0 unchanged and 0 skipped.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.533972+00', '01a2c092-1ba7-70f3-b5ef-d2c04c817b7d', '00000000-0000-8000-8000-707572737569', 'save_slot', 'The slot “January” has 40 hours.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.542522+00', '01a2c092-1bb0-71b2-b8c2-632d66f5b579', '00000000-0000-8000-8000-707572737569', 'save_slot', 'The slot “February” has 40 hours.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.551554+00', '01a2c092-1bbb-71e6-845e-a79244e38e30', '00000000-0000-8000-8000-707572737569', 'assess_opportunity', 'Assessed “Roof”: 0 gates, 8 hours and no win chance.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.564994+00', '01a2c092-1bc7-7403-ae1d-831fcb0988e7', '00000000-0000-8000-8000-707572737569', 'assess_opportunity', 'Assessed “Wall”: 0 gates, 8 hours and no win chance.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.575524+00', '01a2c092-1bd3-7464-bfeb-fc5cd459f4b8', '00000000-0000-8000-8000-707572737569', 'shortlist_pursuit', 'Shortlisted “Roof” for 8 hours of “January”; none is committed without the owner''s approval.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.588938+00', '01a2c092-1be4-704c-a8d7-60da326ce6b4', '00000000-0000-8000-8000-707572737569', 'approve_pursuit', '“Ada” (name unverified) approved 8 hours for “Roof”; none is committed until the permit is issued.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.605039+00', '01a2c092-1bf5-75f8-bb23-e724f6d1032d', '00000000-0000-8000-8000-707572737569', 'issue_pursuit_permit', 'Issued the permit for “Roof”, which commits 8 hours of “January”.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.622788+00', '01a2c092-1c03-76f1-87a6-02f361756d95', '00000000-0000-8000-8000-707572737569', 'shortlist_pursuit', 'Shortlisted “Wall” for 8 hours of “February”; none is committed without the owner''s approval.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.634403+00', '01a2c092-1c10-732a-a5c7-9da7f77ffcfc', '00000000-0000-8000-8000-707572737569', 'approve_pursuit', '“Ada” (name unverified) approved 8 hours for “Wall”; none is committed until the permit is issued.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2026-12-29 06:52:10.649375+00', '01a2c092-1c1e-76ed-9795-5899d15b6188', NULL, 'preview_import', 'Previewed “more.csv”, which raises 1 question; nothing is imported yet.', '01a2c092-1a2e-75f7-ad1a-7bc320bee229', 'owner', 'Browser', 'api');

INSERT INTO public.household_calendars VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1b70-759b-a994-107d09732ddb', 'Club', NULL, NULL, '2026-12-29 06:52:10.478675+00', NULL, '[]', 0);

INSERT INTO public.household_events VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1b73-7645-a29d-b810379d5709', '01a2c092-1b70-759b-a994-107d09732ddb', 'swim', '{"last": 4077360000, "rule": {"every": [1, "week"], "weekdays": [[0, 0]]}, "span": {"clock": "utc", "start": 4076150400, "seconds": 3600}, "title": "Swimming"}', '2099-03-01 16:00:00+00', '2099-03-17 17:00:00+00', NULL, NULL, false, false, '{}', false);

INSERT INTO public.pursuit_custody VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 1, 'imported', 'Imported “pipeline.csv”: 2 new, 0 changed, 0 unchanged and 0 skipped.', '2de0b3007e6cb413952ff3d67ebc32f114cd62023ae19b9d1fb5bf1165209bb2', 'owner', 'Browser', '2026-12-29 06:52:10+00', 1, '2026-12-29 06:52:10+00', 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', '3f58a1a2e39335a35b221a827bc41bf7223837246e7bdff67f364cefa77dbaf4');
INSERT INTO public.pursuit_custody VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 2, 'imported', 'Imported “notice.json”: 1 new, 0 changed, 0 unchanged and 0 skipped.', '2df20a2273fba71448ab58ab14ce1a65996bf32d99ca61421e0635eec85c1d21', 'owner', 'Browser', '2026-12-29 06:52:10+00', 1, '2026-12-29 06:52:10+00', '3f58a1a2e39335a35b221a827bc41bf7223837246e7bdff67f364cefa77dbaf4', 'a6e2f8ea1c3142297480b3ef60ce0c55daf900f9df5fdb4bec227d1035bccae4');
INSERT INTO public.pursuit_custody VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 3, 'edited', 'The slot “January” has 40 hours.', NULL, 'owner', 'Browser', '2026-12-29 06:52:10+00', 1, '2026-12-29 06:52:10+00', 'a6e2f8ea1c3142297480b3ef60ce0c55daf900f9df5fdb4bec227d1035bccae4', '8cc2eef7e6fc7083098e88579a3029a1f827b3dbeb8fb2e487a1ae4c5c27424a');
INSERT INTO public.pursuit_custody VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 4, 'edited', 'The slot “February” has 40 hours.', NULL, 'owner', 'Browser', '2026-12-29 06:52:10+00', 1, '2026-12-29 06:52:10+00', '8cc2eef7e6fc7083098e88579a3029a1f827b3dbeb8fb2e487a1ae4c5c27424a', 'ced7832c738d8a15e470799eebdd727204b6fa236a394e49a70997b4191b5471');
INSERT INTO public.pursuit_custody VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 5, 'edited', 'Assessed “Roof”: 0 gates, 8 hours and no win chance.', NULL, 'owner', 'Browser', '2026-12-29 06:52:10+00', 1, '2026-12-29 06:52:10+00', 'ced7832c738d8a15e470799eebdd727204b6fa236a394e49a70997b4191b5471', '2d5b47d271f262a59b89235a7f8529a00aea72b5f91c6c6f56a8ccc77fe9d7a4');
INSERT INTO public.pursuit_custody VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 6, 'edited', 'Assessed “Wall”: 0 gates, 8 hours and no win chance.', NULL, 'owner', 'Browser', '2026-12-29 06:52:10+00', 1, '2026-12-29 06:52:10+00', '2d5b47d271f262a59b89235a7f8529a00aea72b5f91c6c6f56a8ccc77fe9d7a4', '17d1bb5201d9d6200e553f67733515914b60ac4283d183a98f1fdbdabc645fda');
INSERT INTO public.pursuit_custody VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 7, 'shortlisted', 'Shortlisted “Roof” for 8 hours of “January”; none is committed without the owner''s approval.', '3da6b59dc44465a260bd946f2935475b797d9751f866e524efee44ea74e27e8a', 'owner', 'Browser', '2026-12-29 06:52:10+00', 1, '2026-12-29 06:52:10+00', '17d1bb5201d9d6200e553f67733515914b60ac4283d183a98f1fdbdabc645fda', '3489870f4dce2832259ae5184912a91d4ac185a2191e0a7b328782ca44e24d4a');
INSERT INTO public.pursuit_custody VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 8, 'approved', '“Ada” (name unverified) approved 8 hours for “Roof”; none is committed until the permit is issued.', '3da6b59dc44465a260bd946f2935475b797d9751f866e524efee44ea74e27e8a', 'owner', 'Browser', '2026-12-29 06:52:10+00', 1, '2026-12-29 06:52:10+00', '3489870f4dce2832259ae5184912a91d4ac185a2191e0a7b328782ca44e24d4a', '5e607beda8c6dd95fdbdf535430da08a338eb0018d7506a20d9f542251a9d98e');
INSERT INTO public.pursuit_custody VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 9, 'issued', 'Issued the permit for “Roof”, which commits 8 hours of “January”.', '3da6b59dc44465a260bd946f2935475b797d9751f866e524efee44ea74e27e8a', 'owner', 'Browser', '2026-12-29 06:52:10+00', 1, '2026-12-29 06:52:10+00', '5e607beda8c6dd95fdbdf535430da08a338eb0018d7506a20d9f542251a9d98e', 'e26ccef4e689cd858dd85d13fe7628e4ff1928839fdf99b8c23b09681e3b31c3');
INSERT INTO public.pursuit_custody VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 10, 'shortlisted', 'Shortlisted “Wall” for 8 hours of “February”; none is committed without the owner''s approval.', '84451127fabc92886c68a853624f467aaca00af1c5afd49ea4dea0686aac3e2f', 'owner', 'Browser', '2026-12-29 06:52:10+00', 1, '2026-12-29 06:52:10+00', 'e26ccef4e689cd858dd85d13fe7628e4ff1928839fdf99b8c23b09681e3b31c3', 'd0fb0be4317236aeb88b7cc4ae30312ef00492ee6c61aebea380b1db514635d0');
INSERT INTO public.pursuit_custody VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 11, 'approved', '“Ada” (name unverified) approved 8 hours for “Wall”; none is committed until the permit is issued.', '84451127fabc92886c68a853624f467aaca00af1c5afd49ea4dea0686aac3e2f', 'owner', 'Browser', '2026-12-29 06:52:10+00', 1, '2026-12-29 06:52:10+00', 'd0fb0be4317236aeb88b7cc4ae30312ef00492ee6c61aebea380b1db514635d0', 'df0ba30cbc458bc47b3eece2586d366393e8a0eef6af3fe52175e1a7a7638b85');

INSERT INTO public.pursuit_desks VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 10, 1, false, 'GBP', '{"facts": []}', '[{"id": "01a2c092-1ba6-70d2-b738-41dd21cef007", "name": "January", "hours": 40}, {"id": "01a2c092-1baf-731c-be5f-63446e23c9a0", "name": "February", "hours": 40}]', '[]', '01a2c092-1c01-74cc-9fd4-d83dc399a969', '{"hash": "df0ba30cbc458bc47b3eece2586d366393e8a0eef6af3fe52175e1a7a7638b85", "entries": 11}', '7855f91ba76be831136a9f873c957115dd0ae00c3ffa5ee5f4e0c77fcf8b87bb');

INSERT INTO public.pursuit_opportunities VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1b93-7328-9670-42124064518a', 'ref:ocds-demo-1', NULL, NULL, '2099-04-01 12:00:00+00', 'open', NULL, NULL, NULL, NULL, 'ocds-demo-1', 'Home care', NULL, NULL, NULL, 'ocds-demo-1 home care', '{"title":["stated",1796083200000,1437153729546],"deadline":["stated",1796083200000,1437153729546],"status":["stated",1796083200000,1437153729546]}');
INSERT INTO public.pursuit_opportunities VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1b83-7354-aaac-abd61053b7aa', 'title:roof | ashby', 5000000, 'GBP', NULL, 'open', 8, NULL, '[]', NULL, NULL, 'Roof', 'Ashby', NULL, 'pipeline.csv', 'ashby roof', '{}');
INSERT INTO public.pursuit_opportunities VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1b83-7354-aaac-abd7307edcfb', 'title:wall | brill', 3000000, 'GBP', NULL, 'open', 8, NULL, '[]', NULL, NULL, 'Wall', 'Brill', NULL, 'pipeline.csv', 'brill wall', '{}');

INSERT INTO public.pursuit_permits VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1bf2-71a1-90cb-242a12c82175', '01a2c092-1bf2-71a1-90cb-242beadd015f', '01a2c092-1bd2-71e4-898f-c3a7574b2d0a', '3da6b59dc44465a260bd946f2935475b797d9751f866e524efee44ea74e27e8a', '01a2c092-1b83-7354-aaac-abd61053b7aa', 'Roof', '01a2c092-1ba6-70d2-b738-41dd21cef007', 8, '2026-12-29 06:52:10.605039+00', 'active', NULL, NULL, '{
  "format": "carryover-pursuit-receipt",
  "version": 1,
  "receipt_id": "01a2c092-1bf2-71a1-90cb-242beadd015f",
  "permit_id": "01a2c092-1bf2-71a1-90cb-242a12c82175",
  "sample": false,
  "issued_at": "2026-12-29T06:52:10.605039Z",
  "issued_by": "Browser",
  "approval": {
    "digest": "3da6b59dc44465a260bd946f2935475b797d9751f866e524efee44ea74e27e8a",
    "reviewer": "Ada",
    "reviewer_verified": false,
    "device": "Browser",
    "approved_at": "2026-12-29T06:52:10.588938Z"
  },
  "terms": {
    "proposal_id": "01a2c092-1bd2-71e4-898f-c3a7574b2d0a",
    "revision": 8,
    "evidence_revision": 1,
    "bidder": null,
    "evidence_digest": "dd2c2794587e06d62d8ca1d6ee585494e9518d6f213a32e7d20369973ad97b7f",
    "opportunity_id": "01a2c092-1b83-7354-aaac-abd61053b7aa",
    "tender": {
      "reference": null,
      "title": "Roof",
      "buyer": "Ashby",
      "description": null,
      "value": {
        "amount": 5000,
        "currency": "GBP"
      },
      "deadline": null,
      "status": "open",
      "effort_hours": 8,
      "win_chance": null,
      "source": "pipeline.csv"
    },
    "gates": [],
    "eligible_until": null,
    "rank": 1,
    "why": "It has no win chance, so its full £5,000 counts",
    "slot": {
      "id": "01a2c092-1ba6-70d2-b738-41dd21cef007",
      "name": "January",
      "hours": 40
    },
    "hours": 8,
    "supersedes": null,
    "rivals": [
      {
        "opportunity_id": "01a2c092-1b83-7354-aaac-abd7307edcfb",
        "title": "Wall",
        "value": {
          "amount": 3000,
          "currency": "GBP"
        },
        "rank": 2,
        "why": "It has no win chance, so its full £3,000 counts",
        "reopens_when": [
          {
            "condition": "ranks_higher"
          }
        ]
      }
    ],
    "other_rivals": 0
  },
  "custody": {
    "entries": 9,
    "hash": "e26ccef4e689cd858dd85d13fe7628e4ff1928839fdf99b8c23b09681e3b31c3"
  },
  "public_key": "7855f91ba76be831136a9f873c957115dd0ae00c3ffa5ee5f4e0c77fcf8b87bb",
  "signature": "935bb23ecadc8257e4611aab571289cf187961f81eff483825ac756cb1e2165c33abad41ea719f8464562ed6440a7c228e7f8b65268635415d9aa25e67cb6006"
}
');

INSERT INTO public.pursuit_proposals VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1bd2-71e4-898f-c3a7574b2d0a', '{"why": "It has no win chance, so its full £5,000 counts", "rank": 1, "slot": {"id": "01a2c092-1ba6-70d2-b738-41dd21cef007", "name": "January", "hours": 40}, "gates": [], "hours": 8, "bidder": null, "rivals": [{"why": "It has no win chance, so its full £3,000 counts", "rank": 2, "title": "Wall", "value": {"amount": 3000, "currency": "GBP"}, "reopens_when": [{"condition": "ranks_higher"}], "opportunity_id": "01a2c092-1b83-7354-aaac-abd7307edcfb"}], "tender": {"buyer": "Ashby", "title": "Roof", "value": {"amount": 5000, "currency": "GBP"}, "source": "pipeline.csv", "status": "open", "deadline": null, "reference": null, "win_chance": null, "description": null, "effort_hours": 8}, "revision": 8, "supersedes": null, "proposal_id": "01a2c092-1bd2-71e4-898f-c3a7574b2d0a", "other_rivals": 0, "eligible_until": null, "opportunity_id": "01a2c092-1b83-7354-aaac-abd61053b7aa", "evidence_digest": "dd2c2794587e06d62d8ca1d6ee585494e9518d6f213a32e7d20369973ad97b7f", "evidence_revision": 1}', 'Ada', NULL);
INSERT INTO public.pursuit_proposals VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1c01-74cc-9fd4-d83dc399a969', '{"why": "It has no win chance, so its full £3,000 counts", "rank": 2, "slot": {"id": "01a2c092-1baf-731c-be5f-63446e23c9a0", "name": "February", "hours": 40}, "gates": [], "hours": 8, "bidder": null, "rivals": [{"why": "It has no win chance, so its full £5,000 counts", "rank": 1, "title": "Roof", "value": {"amount": 5000, "currency": "GBP"}, "reopens_when": [{"condition": "ranks_higher"}], "opportunity_id": "01a2c092-1b83-7354-aaac-abd61053b7aa"}], "tender": {"buyer": "Brill", "title": "Wall", "value": {"amount": 3000, "currency": "GBP"}, "source": "pipeline.csv", "status": "open", "deadline": null, "reference": null, "win_chance": null, "description": null, "effort_hours": 8}, "revision": 10, "supersedes": null, "proposal_id": "01a2c092-1c01-74cc-9fd4-d83dc399a969", "other_rivals": 0, "eligible_until": null, "opportunity_id": "01a2c092-1b83-7354-aaac-abd7307edcfb", "evidence_digest": "dd2c2794587e06d62d8ca1d6ee585494e9518d6f213a32e7d20369973ad97b7f", "evidence_revision": 1}', 'Ada', NULL);

INSERT INTO public.pursuit_uploads VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '{"name": "more.csv", "digest": "547d09778f077b00bfe48654cecf8c5e34b895fea931ff22a47ef12db0f45ec2", "answers": {}, "revision": 10, "questions": [{"field": "date_order", "choices": [{"answer": "day_first", "meaning": "3 April 2099"}, {"answer": "month_first", "meaning": "4 March 2099"}], "question": "Row 2: Deadline “03/04/2099” could be 3 April 2099 or 4 March 2099. Which is it?"}], "time_zone": "UTC"}', 'Title,Deadline
Gate,03/04/2099
');

INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '572b1f29-38cd-4e84-a924-0e7890393c7c', '\xca59c82fa5e39113cf9a9b83bd50d574a564c68d66c4d8b342007d6d31a921f7', '{"summary":"Created a token with which “Helper” can read and change all the work.","credential":{"id":"01a2c092-1a79-73e6-945e-83219d78c474","name":"Helper","role":"assistant","kind":"token","read_only":false,"created_at":"2026-12-29T06:52:10.231524Z"}}', '2026-12-29 06:52:10.231524+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'pasted-before-the-upgrade', '\xe7c4178bd8239c621ae16e0ee33ea7912ccec1357c50f9b5369e6ea8659319f5', '{"summary":"Started “Fix the lamp” with 3 steps.","project":{"id":"01a2c092-1a95-7070-a981-413f2c71481f","title":"Fix the lamp","revision":1,"status":"active","steps_done":0,"steps_total":3,"current_step":{"id":"01a2c092-1a95-7070-a981-413ca393e957","text":"Unplug it"},"archived":false,"sample":false,"touched_at":"2026-12-29T06:52:10.260435Z"}}', '2026-12-29 06:52:10.260435+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'e6a0a35a-0fc4-499d-99f6-8d7f117f2788', '\xf19a371849eccd69d0f103628b204f32168185ba83e65527358facb90d120431', '{"summary":"Stashed screws in “tin”.","project":{"id":"01a2c092-1a95-7070-a981-413f2c71481f","title":"Fix the lamp","revision":2,"status":"active","steps_done":0,"steps_total":3,"current_step":{"id":"01a2c092-1a95-7070-a981-413ca393e957","text":"Unplug it"},"archived":false,"sample":false,"touched_at":"2026-12-29T06:52:10.275666Z"}}', '2026-12-29 06:52:10.275666+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01165acb-87c3-46da-9dde-a10e7d40b1ab', '\x6eea212e88e6846b33c4a172be4717f22a2c64bd81f6351b300db1e999b0625d', '{"summary":"Added the source “Venue”.","source":{"id":"venue","title":"Venue","version":1,"hash":"4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca","verbatim":false,"sample":false,"required_labels":["Entrance"],"problems":[]}}', '2026-12-29 06:52:10.288403+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '85be850c-a367-4a9c-8da8-d85f8d9207dc', '\x0437dc97f8cf2f934117b146ea27b5aec4d146bb004abcd5bf214cc764fae366', '{"summary":"Added the source “Rota”.","source":{"id":"rota","title":"Rota","version":1,"hash":"4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87","verbatim":true,"sample":false,"required_labels":[],"problems":[]}}', '2026-12-29 06:52:10.302624+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '0d6b6799-c19e-44cc-8980-6ae7e94ddd79', '\xda4ccd499a5368a16422c5c4daf2e3b6e476da168a744a2d2518b329a399fc17', '{"summary":"Started the briefing; “Fair, checked” has 2 sources to check.","briefing":{"id":"01a2c092-1acc-75e7-8dd7-4558ec633bc6","title":"Fair, checked","revision":1,"status":"active","next_tool":"take_over","sample":false,"touched_at":"2026-12-29T06:52:10.315749Z","checks":[],"unchecked":["venue","rota"]}}', '2026-12-29 06:52:10.315749+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '70e2771f-3312-4a13-be7d-2def511d903e', '\xa53289c748f7e572ba675bdf6dcc9cf77b78c270904ad4dd2c1e598dface9202', '{"summary":"“Ada” took over; “Fair, checked” has 2 sources to check.","briefing":{"id":"01a2c092-1acc-75e7-8dd7-4558ec633bc6","title":"Fair, checked","revision":2,"status":"active","runner":"Ada","lease_expires_at":"2026-12-29T06:53:40.331143Z","next_tool":"check_next_source","sample":false,"touched_at":"2026-12-29T06:52:10.331143Z","checks":[],"unchecked":["venue","rota"]},"lease_id":"01a2c092-1adb-7486-b1a9-02e8dd368317"}', '2026-12-29 06:52:10.331143+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'cb2ebc7d-647c-45ae-909e-53ec284a8838', '\x9751ff13ed5735d09664ae547d7d6e940abd21e729f1e0098afd80acb9b38ecc', '{"summary":"Checked venue v1 and found 2 facts; “Fair, checked” has 1 source to check.","briefing":{"id":"01a2c092-1acc-75e7-8dd7-4558ec633bc6","title":"Fair, checked","revision":3,"status":"active","runner":"Ada","lease_expires_at":"2026-12-29T06:53:40.342927Z","next_tool":"check_next_source","sample":false,"touched_at":"2026-12-29T06:52:10.342927Z","checks":[{"source_id":"venue","version":1,"hash":"4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca","fact_count":2,"left_out":1,"problems":[]}],"unchecked":["rota"]},"checked":"venue"}', '2026-12-29 06:52:10.342927+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'b123108a-7de4-4b14-8491-d424ac421343', '\xf3a6c1a6d928466f8fe6f6ff93f7a3f9cf9df4e285634cd009a65d5df759ea5f', '{"summary":"Checked rota v1 and found 0 facts; “Fair, checked” is ready to be drafted.","briefing":{"id":"01a2c092-1acc-75e7-8dd7-4558ec633bc6","title":"Fair, checked","revision":4,"status":"active","runner":"Ada","lease_expires_at":"2026-12-29T06:53:40.358600Z","next_tool":"prepare_briefing","sample":false,"touched_at":"2026-12-29T06:52:10.358600Z","checks":[{"source_id":"venue","version":1,"hash":"4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca","fact_count":2,"left_out":1,"problems":[]},{"source_id":"rota","version":1,"hash":"4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87","fact_count":0,"left_out":0,"problems":[]}],"unchecked":[]},"checked":"rota"}', '2026-12-29 06:52:10.3586+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'c44822a2-5274-4356-8ed2-a04b2ab48bf5', '\x137a391cf3a2c6fad68b53c84039f4f51475e75373e44fd110908aaf268b96f5', '{"summary":"Started the briefing; “Fair, drafted” has 2 sources to check.","briefing":{"id":"01a2c092-1b05-75e2-aef4-a5b75b9dac15","title":"Fair, drafted","revision":1,"status":"active","next_tool":"take_over","sample":false,"touched_at":"2026-12-29T06:52:10.372624Z","checks":[],"unchecked":["venue","rota"]}}', '2026-12-29 06:52:10.372624+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '88c6d2c5-7fa6-4f59-baaa-6d51638cea91', '\x213eebfd8be7359f9598545dd9c23f44b60e13b72f1ad880bc359b4e6d4e2dbe', '{"summary":"“Ada” took over; “Fair, drafted” has 2 sources to check.","briefing":{"id":"01a2c092-1b05-75e2-aef4-a5b75b9dac15","title":"Fair, drafted","revision":2,"status":"active","runner":"Ada","lease_expires_at":"2026-12-29T06:53:40.383122Z","next_tool":"check_next_source","sample":false,"touched_at":"2026-12-29T06:52:10.383122Z","checks":[],"unchecked":["venue","rota"]},"lease_id":"01a2c092-1b0f-766e-9dc1-73994134e383"}', '2026-12-29 06:52:10.383122+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'f5f8a9f5-03cb-4169-bd31-ebf1d8db0c2a', '\x3514e31e5d3ccce980943cca3d282f5cd0b56616542223ecb5ca7e57e15d353d', '{"summary":"Checked venue v1 and found 2 facts; “Fair, drafted” has 1 source to check.","briefing":{"id":"01a2c092-1b05-75e2-aef4-a5b75b9dac15","title":"Fair, drafted","revision":3,"status":"active","runner":"Ada","lease_expires_at":"2026-12-29T06:53:40.392837Z","next_tool":"check_next_source","sample":false,"touched_at":"2026-12-29T06:52:10.392837Z","checks":[{"source_id":"venue","version":1,"hash":"4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca","fact_count":2,"left_out":1,"problems":[]}],"unchecked":["rota"]},"checked":"venue"}', '2026-12-29 06:52:10.392837+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '2e5cd79e-bf24-42c9-8bdd-2daecaa9611b', '\x0534bb0be237cde0b37c3bbab2b89f4609cc9f95fc5904f9f54fd4f3c8c23d92', '{"summary":"Checked rota v1 and found 0 facts; “Fair, drafted” is ready to be drafted.","briefing":{"id":"01a2c092-1b05-75e2-aef4-a5b75b9dac15","title":"Fair, drafted","revision":4,"status":"active","runner":"Ada","lease_expires_at":"2026-12-29T06:53:40.402491Z","next_tool":"prepare_briefing","sample":false,"touched_at":"2026-12-29T06:52:10.402491Z","checks":[{"source_id":"venue","version":1,"hash":"4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca","fact_count":2,"left_out":1,"problems":[]},{"source_id":"rota","version":1,"hash":"4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87","fact_count":0,"left_out":0,"problems":[]}],"unchecked":[]},"checked":"rota"}', '2026-12-29 06:52:10.402491+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'ebb4e9f8-9c4f-4d0f-b3d1-91dafd1a330f', '\xbc25bb6a814ea9a45b7cfd74598d6fb5d7799ff00ba9f090dcb62559f29f3a4d', '{"summary":"Started the briefing; “Fair, confirmed” has 2 sources to check.","briefing":{"id":"01a2c092-1b37-7072-a077-6da31aef63c0","title":"Fair, confirmed","revision":1,"status":"active","next_tool":"take_over","sample":false,"touched_at":"2026-12-29T06:52:10.421929Z","checks":[],"unchecked":["venue","rota"]}}', '2026-12-29 06:52:10.421929+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '5b0eeb42-51b0-41ec-9d9e-920b418ab280', '\x20fea7184a1ac8e273c0cc530fc1b95457fdedb5d56b89020beb2393f6e8e4e2', '{"summary":"Wrote the draft from venue v1 and rota v1; “Fair, drafted” has a draft that waits for review, and leaves out 1 line with no label.","briefing":{"id":"01a2c092-1b05-75e2-aef4-a5b75b9dac15","title":"Fair, drafted","revision":5,"status":"active","runner":"Ada","lease_expires_at":"2026-12-29T06:53:40.410958Z","next_tool":"confirm_briefing","sample":false,"touched_at":"2026-12-29T06:52:10.410958Z","checks":[{"source_id":"venue","version":1,"hash":"4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca","fact_count":2,"left_out":1,"problems":[]},{"source_id":"rota","version":1,"hash":"4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87","fact_count":0,"left_out":0,"problems":[]}],"unchecked":[],"draft":{"digest":"0ced4cb4e96d5d2a16548b9520cafa5acf12b3e7bc5780431f5b3bda61532134","text":"# Fair, drafted\n\n## Venue\n\n- **Entrance:** West door [venue v1]\n- **Budget:** £90 (don''t share) [venue v1]\n\n## Rota\n\n```text\n09:30 doors open\n10:00 tea\n```\n\n[rota v1]\n\n## Sources\n\n- [venue v1] Venue, SHA-256 `4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca`\n- [rota v1] Rota, SHA-256 `4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87`\n","truncated":false}}}', '2026-12-29 06:52:10.410958+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '3da29686-84cf-4c7c-9092-46554bbcac9b', '\x85e12772725314677e44e515a76ccbc6dbfc730d50cfd264e079cb9cd5010bf2', '{"summary":"“Ada” took over; “Fair, confirmed” has 2 sources to check.","briefing":{"id":"01a2c092-1b37-7072-a077-6da31aef63c0","title":"Fair, confirmed","revision":2,"status":"active","runner":"Ada","lease_expires_at":"2026-12-29T06:53:40.432057Z","next_tool":"check_next_source","sample":false,"touched_at":"2026-12-29T06:52:10.432057Z","checks":[],"unchecked":["venue","rota"]},"lease_id":"01a2c092-1b40-7303-ab6e-bdff639bb3f8"}', '2026-12-29 06:52:10.432057+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '1e8c6c7c-b131-4230-858e-a6fc75d7d66e', '\x825652c3261d5f052516bfdac38ece59406e0cce0eef842c8b96ac8896678134', '{"summary":"Checked rota v1 and found 0 facts; “Fair, confirmed” is ready to be drafted.","briefing":{"id":"01a2c092-1b37-7072-a077-6da31aef63c0","title":"Fair, confirmed","revision":4,"status":"active","runner":"Ada","lease_expires_at":"2026-12-29T06:53:40.448045Z","next_tool":"prepare_briefing","sample":false,"touched_at":"2026-12-29T06:52:10.448045Z","checks":[{"source_id":"venue","version":1,"hash":"4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca","fact_count":2,"left_out":1,"problems":[]},{"source_id":"rota","version":1,"hash":"4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87","fact_count":0,"left_out":0,"problems":[]}],"unchecked":[]},"checked":"rota"}', '2026-12-29 06:52:10.448045+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '7dc42341-35fa-4aae-8d38-c42fdd114e60', '\x692adee1ed75dc942d30fe473d5dcfdf6743bed3380c3a65fcce9165ef57e693', '{"summary":"Confirmed the draft of venue v1 and rota v1; “Fair, confirmed” is confirmed.","briefing":{"id":"01a2c092-1b37-7072-a077-6da31aef63c0","title":"Fair, confirmed","revision":6,"status":"completed","sample":false,"touched_at":"2026-12-29T06:52:10.466791Z","checks":[{"source_id":"venue","version":1,"hash":"4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca","fact_count":2,"left_out":1,"problems":[]},{"source_id":"rota","version":1,"hash":"4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87","fact_count":0,"left_out":0,"problems":[]}],"unchecked":[],"draft":{"digest":"9a3731a1932e510fc68d5e08d9aed30e30f48c4904cfbdf5723aff5f967f5a43","text":"# Fair, confirmed\n\n## Venue\n\n- **Entrance:** West door [venue v1]\n- **Budget:** £90 (don''t share) [venue v1]\n\n## Rota\n\n```text\n09:30 doors open\n10:00 tea\n```\n\n[rota v1]\n\n## Sources\n\n- [venue v1] Venue, SHA-256 `4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca`\n- [rota v1] Rota, SHA-256 `4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87`\n","truncated":false}}}', '2026-12-29 06:52:10.466791+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '433dd87c-3228-4d1a-b90b-bf9ad2d28c38', '\xeb40c64bef0674d2d62641145b7765e93821358ebd1ac4ade76763532452ac84', '{"summary":"Imported “pipeline.csv”: 2 new, 0 changed, 0 unchanged and 0 skipped.","added":2,"changed":0,"unchanged":0,"skipped":0,"additions":[{"title":"Roof","value":{"amount":5000,"currency":"GBP"},"status":"open","fields":[],"remarks":[]},{"title":"Wall","value":{"amount":3000,"currency":"GBP"},"status":"open","fields":[],"remarks":[]}],"changes":[],"skips":[],"notes":[],"revision":2,"evidence_revision":1,"sample":false,"capacity":{"total":0,"proposed":0,"approved":0,"committed":0},"slots":[],"permits":[]}', '2026-12-29 06:52:10.494808+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '669ede02-10f6-4ba9-9233-efb2c7bafb2e', '\xecf56aa7b555d289620d932d6b7ba8d5bc91b9d7bb5d7a37a3eec64aa3f38970', '{"summary":"The slot “February” has 40 hours.","revision":5,"evidence_revision":1,"sample":false,"capacity":{"total":80,"proposed":0,"approved":0,"committed":0},"slots":[{"id":"01a2c092-1ba6-70d2-b738-41dd21cef007","name":"January","hours":40},{"id":"01a2c092-1baf-731c-be5f-63446e23c9a0","name":"February","hours":40}],"permits":[]}', '2026-12-29 06:52:10.542522+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'a8b1485a-45e8-44aa-b7f8-d368d7c4cfbf', '\x26e8ae7b74f52a7b681e64c322c137eb8291d01be16a64a96c833aed058bb060', '{"summary":"Assessed “Wall”: 0 gates, 8 hours and no win chance.","opportunity":{"id":"01a2c092-1b83-7354-aaac-abd7307edcfb","title":"Wall","buyer":"Brill","value":{"amount":3000,"currency":"GBP"},"status":"open","effort_hours":8,"eligible":true,"eligibility":"eligible"},"revision":7,"evidence_revision":1,"sample":false,"capacity":{"total":80,"proposed":0,"approved":0,"committed":0},"slots":[{"id":"01a2c092-1ba6-70d2-b738-41dd21cef007","name":"January","hours":40},{"id":"01a2c092-1baf-731c-be5f-63446e23c9a0","name":"February","hours":40}],"permits":[]}', '2026-12-29 06:52:10.564994+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '089309a7-c190-4618-84c6-b92a891f2cb2', '\xf392994919f42abbcc92524ab1d5ee90e1f731ce70ce9f62da5c8538b616e18b', '{"summary":"“Ada” (name unverified) approved 8 hours for “Roof”; none is committed until the permit is issued.","revision":8,"evidence_revision":1,"sample":false,"capacity":{"total":80,"proposed":0,"approved":8,"committed":0},"slots":[{"id":"01a2c092-1ba6-70d2-b738-41dd21cef007","name":"January","hours":40},{"id":"01a2c092-1baf-731c-be5f-63446e23c9a0","name":"February","hours":40}],"proposal":{"id":"01a2c092-1bd2-71e4-898f-c3a7574b2d0a","digest":"3da6b59dc44465a260bd946f2935475b797d9751f866e524efee44ea74e27e8a","opportunity_id":"01a2c092-1b83-7354-aaac-abd61053b7aa","title":"Roof","slot_id":"01a2c092-1ba6-70d2-b738-41dd21cef007","hours":8,"approval":"approved","approval_url":"http://127.0.0.1:32991/pursuits/proposals/01a2c092-1bd2-71e4-898f-c3a7574b2d0a"},"permits":[]}', '2026-12-29 06:52:10.588938+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '666925ff-ef07-4267-b922-87fa232090f9', '\xac6dfe12e65e52ecc27a8bbd81bf747bfd4e66ca868e28163abf9e82db25fd9f', '{"summary":"Shortlisted “Wall” for 8 hours of “February”; none is committed without the owner''s approval.","revision":10,"evidence_revision":1,"sample":false,"capacity":{"total":80,"proposed":8,"approved":0,"committed":8},"slots":[{"id":"01a2c092-1ba6-70d2-b738-41dd21cef007","name":"January","hours":40},{"id":"01a2c092-1baf-731c-be5f-63446e23c9a0","name":"February","hours":40}],"proposal":{"id":"01a2c092-1c01-74cc-9fd4-d83dc399a969","digest":"84451127fabc92886c68a853624f467aaca00af1c5afd49ea4dea0686aac3e2f","opportunity_id":"01a2c092-1b83-7354-aaac-abd7307edcfb","title":"Wall","slot_id":"01a2c092-1baf-731c-be5f-63446e23c9a0","hours":8,"approval":"awaiting","approval_url":"http://127.0.0.1:32991/pursuits/proposals/01a2c092-1c01-74cc-9fd4-d83dc399a969"},"permits":[{"id":"01a2c092-1bf2-71a1-90cb-242a12c82175","receipt_id":"01a2c092-1bf2-71a1-90cb-242beadd015f","opportunity_id":"01a2c092-1b83-7354-aaac-abd61053b7aa","title":"Roof","slot_id":"01a2c092-1ba6-70d2-b738-41dd21cef007","hours":8,"status":"active"}]}', '2026-12-29 06:52:10.622788+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'b25ec0ba-4251-40fd-a9f3-d74c96a8a8e7', '\xdedca7e1f434e0f1882dfe9fce98f516e9617bfa874de2b86a4f7f29aee05168', '{"summary":"Checked venue v1 and found 2 facts; “Fair, confirmed” has 1 source to check.","briefing":{"id":"01a2c092-1b37-7072-a077-6da31aef63c0","title":"Fair, confirmed","revision":3,"status":"active","runner":"Ada","lease_expires_at":"2026-12-29T06:53:40.439653Z","next_tool":"check_next_source","sample":false,"touched_at":"2026-12-29T06:52:10.439653Z","checks":[{"source_id":"venue","version":1,"hash":"4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca","fact_count":2,"left_out":1,"problems":[]}],"unchecked":["rota"]},"checked":"venue"}', '2026-12-29 06:52:10.439653+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'aad7f6ef-59e5-4c2a-b024-00ed1cfd559e', '\x7787e311037bb72db2e91de1425c9fa95df4daf4e5aea26b7c1795986ece2859', '{"summary":"Wrote the draft from venue v1 and rota v1; “Fair, confirmed” has a draft that waits for review, and leaves out 1 line with no label.","briefing":{"id":"01a2c092-1b37-7072-a077-6da31aef63c0","title":"Fair, confirmed","revision":5,"status":"active","runner":"Ada","lease_expires_at":"2026-12-29T06:53:40.456297Z","next_tool":"confirm_briefing","sample":false,"touched_at":"2026-12-29T06:52:10.456297Z","checks":[{"source_id":"venue","version":1,"hash":"4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca","fact_count":2,"left_out":1,"problems":[]},{"source_id":"rota","version":1,"hash":"4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87","fact_count":0,"left_out":0,"problems":[]}],"unchecked":[],"draft":{"digest":"9a3731a1932e510fc68d5e08d9aed30e30f48c4904cfbdf5723aff5f967f5a43","text":"# Fair, confirmed\n\n## Venue\n\n- **Entrance:** West door [venue v1]\n- **Budget:** £90 (don''t share) [venue v1]\n\n## Rota\n\n```text\n09:30 doors open\n10:00 tea\n```\n\n[rota v1]\n\n## Sources\n\n- [venue v1] Venue, SHA-256 `4b8f5c17e5a9ae5ce673cd56b0b6a726f5c84a9ec2c58d9c4958937dbdda5dca`\n- [rota v1] Rota, SHA-256 `4a556fc209e16819bc638fbf99522871f0a24e7c42f579f2b2863942953e6f87`\n","truncated":false}}}', '2026-12-29 06:52:10.456297+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '85901d0f-fc4b-47d3-993d-617b3608392d', '\x942c9955823aa7ea7fe4aa01204249c99f5e7d174538070cb816f3df69d564c5', '{"summary":"Read 1 event from “Club”: 1 new or changed, 0 removed.","events":1,"changed":1,"removed":0,"unread":[],"unread_total":0}', '2026-12-29 06:52:10.478675+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '5dcf725b-71d5-4500-8c55-b11327d55b62', '\x22387daec9f42d14aa0f75010d0b203380a35ec23ad30f15efd66d7bb02add96', '{"summary":"Imported “notice.json”: 1 new, 0 changed, 0 unchanged and 0 skipped.","added":1,"changed":0,"unchanged":0,"skipped":0,"additions":[{"title":"Home care","deadline":"2099-04-01T12:00:00Z","status":"open","fields":[],"remarks":[]}],"changes":[],"skips":[],"notes":[],"revision":3,"evidence_revision":1,"sample":false,"capacity":{"total":0,"proposed":0,"approved":0,"committed":0},"slots":[],"permits":[]}', '2026-12-29 06:52:10.51069+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'ea3120b3-14b7-4ee8-9a5d-360fce2b24a5', '\x99e3671536015df76446623d70fc6456c99be2ef872a069eb81ef3ffa13c2866', '{"summary":"The slot “January” has 40 hours.","revision":4,"evidence_revision":1,"sample":false,"capacity":{"total":40,"proposed":0,"approved":0,"committed":0},"slots":[{"id":"01a2c092-1ba6-70d2-b738-41dd21cef007","name":"January","hours":40}],"permits":[]}', '2026-12-29 06:52:10.533972+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '794f5a08-dbc6-47b8-8bc1-d35748bf9617', '\x55037e138febbbad308c0c5df91d1c54702a5a75793b8bb180847e86d1f53dc1', '{"summary":"Assessed “Roof”: 0 gates, 8 hours and no win chance.","opportunity":{"id":"01a2c092-1b83-7354-aaac-abd61053b7aa","title":"Roof","buyer":"Ashby","value":{"amount":5000,"currency":"GBP"},"status":"open","effort_hours":8,"eligible":true,"eligibility":"eligible"},"revision":6,"evidence_revision":1,"sample":false,"capacity":{"total":80,"proposed":0,"approved":0,"committed":0},"slots":[{"id":"01a2c092-1ba6-70d2-b738-41dd21cef007","name":"January","hours":40},{"id":"01a2c092-1baf-731c-be5f-63446e23c9a0","name":"February","hours":40}],"permits":[]}', '2026-12-29 06:52:10.551554+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '4272b269-9c84-4295-9aaa-fad070bb7d9b', '\xa3500a53aedd2b6d8aad8470e8f354b7f130d7e6eece2b5699bca0fb853ec7a0', '{"summary":"Shortlisted “Roof” for 8 hours of “January”; none is committed without the owner''s approval.","revision":8,"evidence_revision":1,"sample":false,"capacity":{"total":80,"proposed":8,"approved":0,"committed":0},"slots":[{"id":"01a2c092-1ba6-70d2-b738-41dd21cef007","name":"January","hours":40},{"id":"01a2c092-1baf-731c-be5f-63446e23c9a0","name":"February","hours":40}],"proposal":{"id":"01a2c092-1bd2-71e4-898f-c3a7574b2d0a","digest":"3da6b59dc44465a260bd946f2935475b797d9751f866e524efee44ea74e27e8a","opportunity_id":"01a2c092-1b83-7354-aaac-abd61053b7aa","title":"Roof","slot_id":"01a2c092-1ba6-70d2-b738-41dd21cef007","hours":8,"approval":"awaiting","approval_url":"http://127.0.0.1:32991/pursuits/proposals/01a2c092-1bd2-71e4-898f-c3a7574b2d0a"},"permits":[]}', '2026-12-29 06:52:10.575524+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'b7323d41-fecb-4207-bb6b-f3f792bfa1e0', '\xfcad14e255f30111d0cbf593ef4d480ab085d79b8a4c1853d7846084d6c13fc4', '{"summary":"Issued the permit for “Roof”, which commits 8 hours of “January”.","permit":{"id":"01a2c092-1bf2-71a1-90cb-242a12c82175","receipt_id":"01a2c092-1bf2-71a1-90cb-242beadd015f","opportunity_id":"01a2c092-1b83-7354-aaac-abd61053b7aa","title":"Roof","slot_id":"01a2c092-1ba6-70d2-b738-41dd21cef007","hours":8,"status":"active"},"granted":true,"historical":false,"receipt_url":"http://127.0.0.1:32991/pursuits/permits/01a2c092-1bf2-71a1-90cb-242a12c82175/receipt.json","revision":9,"evidence_revision":1,"sample":false,"capacity":{"total":80,"proposed":0,"approved":0,"committed":8},"slots":[{"id":"01a2c092-1ba6-70d2-b738-41dd21cef007","name":"January","hours":40},{"id":"01a2c092-1baf-731c-be5f-63446e23c9a0","name":"February","hours":40}],"permits":[{"id":"01a2c092-1bf2-71a1-90cb-242a12c82175","receipt_id":"01a2c092-1bf2-71a1-90cb-242beadd015f","opportunity_id":"01a2c092-1b83-7354-aaac-abd61053b7aa","title":"Roof","slot_id":"01a2c092-1ba6-70d2-b738-41dd21cef007","hours":8,"status":"active"}]}', '2026-12-29 06:52:10.605039+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01772ca6-574f-472f-adf5-6ae709365473', '\x6ca55506c3a596c637ce3a926870a22596dcf2bcce3b26792e17f5a2e2c07dea', '{"summary":"“Ada” (name unverified) approved 8 hours for “Wall”; none is committed until the permit is issued.","revision":10,"evidence_revision":1,"sample":false,"capacity":{"total":80,"proposed":0,"approved":8,"committed":8},"slots":[{"id":"01a2c092-1ba6-70d2-b738-41dd21cef007","name":"January","hours":40},{"id":"01a2c092-1baf-731c-be5f-63446e23c9a0","name":"February","hours":40}],"proposal":{"id":"01a2c092-1c01-74cc-9fd4-d83dc399a969","digest":"84451127fabc92886c68a853624f467aaca00af1c5afd49ea4dea0686aac3e2f","opportunity_id":"01a2c092-1b83-7354-aaac-abd7307edcfb","title":"Wall","slot_id":"01a2c092-1baf-731c-be5f-63446e23c9a0","hours":8,"approval":"approved","approval_url":"http://127.0.0.1:32991/pursuits/proposals/01a2c092-1c01-74cc-9fd4-d83dc399a969"},"permits":[{"id":"01a2c092-1bf2-71a1-90cb-242a12c82175","receipt_id":"01a2c092-1bf2-71a1-90cb-242beadd015f","opportunity_id":"01a2c092-1b83-7354-aaac-abd61053b7aa","title":"Roof","slot_id":"01a2c092-1ba6-70d2-b738-41dd21cef007","hours":8,"status":"active"}]}', '2026-12-29 06:52:10.634403+00');
INSERT INTO public.receipts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'e028264c-543b-42d5-a7a9-a12b6c7d6f81', '\x693c424babe3139c08208cf6bd73100da610d47f71c747ec264bbd8c2d4058c3', '{"summary":"Previewed “more.csv”, which raises 1 question; nothing is imported yet.","preview":{"name":"more.csv","digest":"547d09778f077b00bfe48654cecf8c5e34b895fea931ff22a47ef12db0f45ec2","revision":10,"time_zone":"UTC","answers":{},"questions":[{"field":"date_order","question":"Row 2: Deadline “03/04/2099” could be 3 April 2099 or 4 March 2099. Which is it?","choices":[{"answer":"day_first","meaning":"3 April 2099"},{"answer":"month_first","meaning":"4 March 2099"}]}]},"revision":10,"evidence_revision":1,"sample":false,"capacity":{"total":80,"proposed":0,"approved":8,"committed":8},"slots":[{"id":"01a2c092-1ba6-70d2-b738-41dd21cef007","name":"January","hours":40},{"id":"01a2c092-1baf-731c-be5f-63446e23c9a0","name":"February","hours":40}],"proposal":{"id":"01a2c092-1c01-74cc-9fd4-d83dc399a969","digest":"84451127fabc92886c68a853624f467aaca00af1c5afd49ea4dea0686aac3e2f","opportunity_id":"01a2c092-1b83-7354-aaac-abd7307edcfb","title":"Wall","slot_id":"01a2c092-1baf-731c-be5f-63446e23c9a0","hours":8,"approval":"approved","approval_url":"http://127.0.0.1:32991/pursuits/proposals/01a2c092-1c01-74cc-9fd4-d83dc399a969"},"permits":[{"id":"01a2c092-1bf2-71a1-90cb-242a12c82175","receipt_id":"01a2c092-1bf2-71a1-90cb-242beadd015f","opportunity_id":"01a2c092-1b83-7354-aaac-abd61053b7aa","title":"Roof","slot_id":"01a2c092-1ba6-70d2-b738-41dd21cef007","hours":8,"status":"active"}]}', '2026-12-29 06:52:10.649375+00');

INSERT INTO public.sealed VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '00000000-0000-8000-8000-707572737569', '3c8fe1d8-61b2-0765-78f1-74f9f6eb0c1a', '\x575dfd41dcdd2ee5664bc5de13d84a2fffd87d777037393f5d16b1602027a8d84e80477e3d1a1f2b0d79ffab5945eb48eeedc402b27e7a5e484213e9c2824619161048c821d4fcdc');

INSERT INTO public.workshop_parts VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1a95-7070-a981-413f2c71481f', '01a2c092-1aa4-7114-8580-50d7acc9f59c', 'screws', 'screws', 'tin', 1);

INSERT INTO public.workshop_projects VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', '01a2c092-1a95-7070-a981-413f2c71481f', 'Fix the lamp', 2, 'active', '[{"id": "01a2c092-1a95-7070-a981-413ca393e957", "text": "Unplug it"}, {"id": "01a2c092-1a95-7070-a981-413d65cf2083", "text": "Open the base"}, {"id": "01a2c092-1a95-7070-a981-413e656a297b", "text": "Replace the switch"}]', 0, NULL, 1, false, false, '2026-12-29 06:52:10.260435+00', '2026-12-29 06:52:10.275666+00');

INSERT INTO public.workspaces VALUES ('862cdc40-140e-48e2-8fd2-11019e98ba05', 'My workspace', NULL, true, true, '2026-12-29 06:52:10.151682+00', '2026-12-29 06:52:10.172408+00', true, NULL, NULL, false, NULL, false, 0);

ALTER TABLE ONLY directory.oauth_clients
    ADD CONSTRAINT oauth_clients_pkey PRIMARY KEY (id);

ALTER TABLE ONLY directory.pointers
    ADD CONSTRAINT pointers_pkey PRIMARY KEY (label);

ALTER TABLE ONLY directory.tries
    ADD CONSTRAINT tries_pkey PRIMARY KEY (label);

ALTER TABLE ONLY installation.secret
    ADD CONSTRAINT secret_pkey PRIMARY KEY (is_the_one);

ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);

ALTER TABLE ONLY public.access_tokens
    ADD CONSTRAINT access_tokens_pkey PRIMARY KEY (workspace_id, key_hash);

ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT approvals_pkey PRIMARY KEY (workspace_id, subject_id, id);

ALTER TABLE ONLY public.briefing_drafts
    ADD CONSTRAINT briefing_drafts_pkey PRIMARY KEY (workspace_id, briefing_id, digest);

ALTER TABLE ONLY public.briefing_source_versions
    ADD CONSTRAINT briefing_source_versions_pkey PRIMARY KEY (workspace_id, source_id, version);

ALTER TABLE ONLY public.briefing_sources
    ADD CONSTRAINT briefing_sources_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.briefing_uses
    ADD CONSTRAINT briefing_uses_pkey PRIMARY KEY (workspace_id, briefing_id, source_id);

ALTER TABLE ONLY public.briefings
    ADD CONSTRAINT briefings_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.claim_links
    ADD CONSTRAINT claim_links_pkey PRIMARY KEY (workspace_id, key_hash);

ALTER TABLE ONLY public.credentials
    ADD CONSTRAINT credentials_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.credentials
    ADD CONSTRAINT credentials_workspace_id_key_hash_key UNIQUE (workspace_id, key_hash);

ALTER TABLE ONLY public.device_invites
    ADD CONSTRAINT device_invites_pkey PRIMARY KEY (workspace_id, code_hash);

ALTER TABLE ONLY public.goal_phases
    ADD CONSTRAINT goal_phases_pkey PRIMARY KEY (workspace_id, goal_id, number);

ALTER TABLE ONLY public.goal_turns
    ADD CONSTRAINT goal_turns_pkey PRIMARY KEY (workspace_id, goal_id, wake_id);

ALTER TABLE ONLY public.goals
    ADD CONSTRAINT goals_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.goals
    ADD CONSTRAINT goals_workspace_id_invocation_key_key UNIQUE (workspace_id, invocation_key);

ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (workspace_id, at, id);

ALTER TABLE ONLY public.household_calendars
    ADD CONSTRAINT household_calendars_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.household_events
    ADD CONSTRAINT household_events_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.household_events
    ADD CONSTRAINT household_events_workspace_id_calendar_id_uid_key UNIQUE (workspace_id, calendar_id, uid);

ALTER TABLE ONLY public.household_invites
    ADD CONSTRAINT household_invites_pkey PRIMARY KEY (workspace_id, key_hash);

ALTER TABLE ONLY public.household_ledger
    ADD CONSTRAINT household_ledger_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.household_negotiations
    ADD CONSTRAINT household_negotiations_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.household_peers
    ADD CONSTRAINT household_peers_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.household_peers
    ADD CONSTRAINT household_peers_workspace_id_wire_id_key UNIQUE (workspace_id, wire_id);

ALTER TABLE ONLY public.household_proposals
    ADD CONSTRAINT household_proposals_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.household_threads
    ADD CONSTRAINT household_threads_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.household_threads
    ADD CONSTRAINT household_threads_workspace_id_name_key UNIQUE (workspace_id, name);

ALTER TABLE ONLY public.household_wire
    ADD CONSTRAINT household_wire_pkey PRIMARY KEY (workspace_id, peer_id, is_incoming, offer_id);

ALTER TABLE ONLY public.households
    ADD CONSTRAINT households_pkey PRIMARY KEY (workspace_id);

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (workspace_id, kind, subject_id);

ALTER TABLE ONLY public.oauth_grants
    ADD CONSTRAINT oauth_grants_pkey PRIMARY KEY (workspace_id, credential_id);

ALTER TABLE ONLY public.pursuit_custody
    ADD CONSTRAINT pursuit_custody_pkey PRIMARY KEY (workspace_id, number);

ALTER TABLE ONLY public.pursuit_desks
    ADD CONSTRAINT pursuit_desks_pkey PRIMARY KEY (workspace_id);

ALTER TABLE ONLY public.pursuit_opportunities
    ADD CONSTRAINT pursuit_opportunities_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.pursuit_opportunities
    ADD CONSTRAINT pursuit_opportunities_workspace_id_key_key UNIQUE (workspace_id, key);

ALTER TABLE ONLY public.pursuit_permits
    ADD CONSTRAINT pursuit_permits_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.pursuit_permits
    ADD CONSTRAINT pursuit_permits_workspace_id_proposal_id_key UNIQUE (workspace_id, proposal_id);

ALTER TABLE ONLY public.pursuit_permits
    ADD CONSTRAINT pursuit_permits_workspace_id_receipt_id_key UNIQUE (workspace_id, receipt_id);

ALTER TABLE ONLY public.pursuit_proposals
    ADD CONSTRAINT pursuit_proposals_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.pursuit_uploads
    ADD CONSTRAINT pursuit_uploads_pkey PRIMARY KEY (workspace_id);

ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (workspace_id, request_id);

ALTER TABLE ONLY public.sealed
    ADD CONSTRAINT sealed_pkey PRIMARY KEY (workspace_id, subject_id);

ALTER TABLE ONLY public.webhook_outbox
    ADD CONSTRAINT webhook_outbox_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.webhook_outbox
    ADD CONSTRAINT webhook_outbox_workspace_id_item_key_key UNIQUE (workspace_id, item_key);

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (workspace_id);

ALTER TABLE ONLY public.workshop_notes
    ADD CONSTRAINT workshop_notes_pkey PRIMARY KEY (workspace_id, project_id, id);

ALTER TABLE ONLY public.workshop_parts
    ADD CONSTRAINT workshop_parts_pkey PRIMARY KEY (workspace_id, project_id, id);

ALTER TABLE ONLY public.workshop_projects
    ADD CONSTRAINT workshop_projects_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (workspace_id);

CREATE INDEX oauth_clients_never_granted ON directory.oauth_clients USING btree (expires_at) WHERE (NOT was_granted);

CREATE INDEX pointers_by_workspace ON directory.pointers USING btree (workspace_id);

CREATE UNIQUE INDEX approvals_one_standing ON public.approvals USING btree (workspace_id, subject_id) WHERE (voided_at IS NULL);

CREATE INDEX briefing_uses_by_source ON public.briefing_uses USING btree (workspace_id, source_id, briefing_id);

CREATE INDEX history_by_subject ON public.history USING btree (workspace_id, subject_id, at, id);

CREATE INDEX household_events_by_end ON public.household_events USING btree (workspace_id, ends_at, starts_at);

CREATE INDEX household_ledger_by_peer ON public.household_ledger USING btree (workspace_id, peer_id) INCLUDE (change);

CREATE INDEX household_negotiations_by_end ON public.household_negotiations USING btree (workspace_id, ends_at);

CREATE INDEX household_threads_by_opener ON public.household_threads USING btree (workspace_id, opened_by, opened_at);

CREATE INDEX household_wire_by_time ON public.household_wire USING btree (workspace_id, at, id);

CREATE INDEX jobs_by_time ON public.jobs USING btree (due_at);

CREATE INDEX jobs_of_workspace_by_time ON public.jobs USING btree (workspace_id, due_at);

CREATE UNIQUE INDEX pursuit_permits_one_per_slot ON public.pursuit_permits USING btree (workspace_id, slot_id) WHERE (status = 'active'::text);

CREATE INDEX receipts_by_age ON public.receipts USING btree (created_at);

CREATE INDEX workshop_notes_by_step ON public.workshop_notes USING btree (workspace_id, project_id, step_id, id);

CREATE INDEX workshop_parts_by_name ON public.workshop_parts USING btree (workspace_id, project_id, name_key);

CREATE INDEX workspaces_annexed ON public.workspaces USING btree (annex_of) WHERE (annex_of IS NOT NULL);

CREATE INDEX workspaces_never_written ON public.workspaces USING btree (last_seen_at) WHERE (NOT written);

ALTER TABLE ONLY public.access_tokens
    ADD CONSTRAINT access_tokens_workspace_id_credential_id_fkey FOREIGN KEY (workspace_id, credential_id) REFERENCES public.credentials(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT approvals_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.briefing_drafts
    ADD CONSTRAINT briefing_drafts_workspace_id_briefing_id_fkey FOREIGN KEY (workspace_id, briefing_id) REFERENCES public.briefings(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.briefing_source_versions
    ADD CONSTRAINT briefing_source_versions_workspace_id_source_id_fkey FOREIGN KEY (workspace_id, source_id) REFERENCES public.briefing_sources(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.briefing_sources
    ADD CONSTRAINT briefing_sources_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.briefing_uses
    ADD CONSTRAINT briefing_uses_workspace_id_briefing_id_fkey FOREIGN KEY (workspace_id, briefing_id) REFERENCES public.briefings(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.briefing_uses
    ADD CONSTRAINT briefing_uses_workspace_id_source_id_fkey FOREIGN KEY (workspace_id, source_id) REFERENCES public.briefing_sources(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.briefings
    ADD CONSTRAINT briefings_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.claim_links
    ADD CONSTRAINT claim_links_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.credentials
    ADD CONSTRAINT credentials_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.device_invites
    ADD CONSTRAINT device_invites_workspace_id_invited_by_fkey FOREIGN KEY (workspace_id, invited_by) REFERENCES public.credentials(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.goal_phases
    ADD CONSTRAINT goal_phases_workspace_id_goal_id_fkey FOREIGN KEY (workspace_id, goal_id) REFERENCES public.goals(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.goal_turns
    ADD CONSTRAINT goal_turns_workspace_id_goal_id_fkey FOREIGN KEY (workspace_id, goal_id) REFERENCES public.goals(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.goals
    ADD CONSTRAINT goals_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.household_calendars
    ADD CONSTRAINT household_calendars_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.household_events
    ADD CONSTRAINT household_events_workspace_id_calendar_id_fkey FOREIGN KEY (workspace_id, calendar_id) REFERENCES public.household_calendars(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.household_events
    ADD CONSTRAINT household_events_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.household_invites
    ADD CONSTRAINT household_invites_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.households(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.household_ledger
    ADD CONSTRAINT household_ledger_workspace_id_peer_id_fkey FOREIGN KEY (workspace_id, peer_id) REFERENCES public.household_peers(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.household_negotiations
    ADD CONSTRAINT household_negotiations_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.households(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.household_peers
    ADD CONSTRAINT household_peers_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.households(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.household_proposals
    ADD CONSTRAINT household_proposals_workspace_id_negotiation_id_fkey FOREIGN KEY (workspace_id, negotiation_id) REFERENCES public.household_negotiations(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.household_threads
    ADD CONSTRAINT household_threads_workspace_id_negotiation_id_fkey FOREIGN KEY (workspace_id, negotiation_id) REFERENCES public.household_negotiations(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.household_wire
    ADD CONSTRAINT household_wire_workspace_id_peer_id_fkey FOREIGN KEY (workspace_id, peer_id) REFERENCES public.household_peers(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.households
    ADD CONSTRAINT households_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.oauth_grants
    ADD CONSTRAINT oauth_grants_workspace_id_credential_id_fkey FOREIGN KEY (workspace_id, credential_id) REFERENCES public.credentials(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.pursuit_custody
    ADD CONSTRAINT pursuit_custody_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.pursuit_desks
    ADD CONSTRAINT pursuit_desks_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.pursuit_opportunities
    ADD CONSTRAINT pursuit_opportunities_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.pursuit_permits
    ADD CONSTRAINT pursuit_permits_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.pursuit_permits
    ADD CONSTRAINT pursuit_permits_workspace_id_proposal_id_fkey FOREIGN KEY (workspace_id, proposal_id) REFERENCES public.pursuit_proposals(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.pursuit_proposals
    ADD CONSTRAINT pursuit_proposals_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.pursuit_uploads
    ADD CONSTRAINT pursuit_uploads_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.sealed
    ADD CONSTRAINT sealed_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.webhook_outbox
    ADD CONSTRAINT webhook_outbox_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.webhooks(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.workshop_notes
    ADD CONSTRAINT workshop_notes_workspace_id_project_id_fkey FOREIGN KEY (workspace_id, project_id) REFERENCES public.workshop_projects(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.workshop_parts
    ADD CONSTRAINT workshop_parts_workspace_id_project_id_fkey FOREIGN KEY (workspace_id, project_id) REFERENCES public.workshop_projects(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.workshop_projects
    ADD CONSTRAINT workshop_projects_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

CREATE POLICY anyone_looks_up ON directory.pointers FOR SELECT TO carryover_app USING (true);

CREATE POLICY own_workspace ON directory.pointers TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

ALTER TABLE directory.pointers ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.access_tokens ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.approvals ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.briefing_drafts ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.briefing_source_versions ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.briefing_sources ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.briefing_uses ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.briefings ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.claim_links ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.credentials ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.device_invites ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.goal_phases ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.goal_turns ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.goals ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.history ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.household_calendars ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.household_events ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.household_invites ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.household_ledger ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.household_negotiations ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.household_peers ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.household_proposals ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.household_threads ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.household_wire ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.households ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.jobs ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.oauth_grants ENABLE ROW LEVEL SECURITY;

CREATE POLICY own_workspace ON public.access_tokens TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.approvals TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.briefing_drafts TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.briefing_source_versions TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.briefing_sources TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.briefing_uses TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.briefings TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.claim_links TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.credentials TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.device_invites TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.goal_phases TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.goal_turns TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.goals TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.history TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.household_calendars TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.household_events TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.household_invites TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.household_ledger TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.household_negotiations TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.household_peers TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.household_proposals TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.household_threads TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.household_wire TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.households TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.jobs TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.oauth_grants TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.pursuit_custody TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.pursuit_desks TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.pursuit_opportunities TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.pursuit_permits TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.pursuit_proposals TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.pursuit_uploads TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.receipts TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.sealed TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.webhook_outbox TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.webhooks TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.workshop_notes TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.workshop_parts TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.workshop_projects TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.workspaces TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

ALTER TABLE public.pursuit_custody ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.pursuit_desks ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.pursuit_opportunities ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.pursuit_permits ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.pursuit_proposals ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.pursuit_uploads ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.receipts ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.sealed ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.webhook_outbox ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.webhooks ENABLE ROW LEVEL SECURITY;

CREATE POLICY worker_lists ON public.jobs FOR SELECT TO carryover_worker USING (true);

CREATE POLICY worker_lists ON public.receipts FOR SELECT TO carryover_worker USING (true);

CREATE POLICY worker_lists ON public.sealed FOR SELECT TO carryover_worker USING (true);

CREATE POLICY worker_lists ON public.workspaces FOR SELECT TO carryover_worker USING (true);

ALTER TABLE public.workshop_notes ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.workshop_parts ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.workshop_projects ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.workspaces ENABLE ROW LEVEL SECURITY;

GRANT USAGE ON SCHEMA directory TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE directory.oauth_clients TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE directory.pointers TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE directory.tries TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.access_tokens TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.approvals TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.briefing_drafts TO carryover_app;

GRANT SELECT,INSERT,DELETE ON TABLE public.briefing_source_versions TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.briefing_sources TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.briefing_uses TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.briefings TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.claim_links TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.credentials TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.device_invites TO carryover_app;

GRANT SELECT,INSERT,DELETE ON TABLE public.goal_phases TO carryover_app;

GRANT SELECT,INSERT,DELETE ON TABLE public.goal_turns TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.goals TO carryover_app;

GRANT SELECT,INSERT,DELETE ON TABLE public.history TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.household_calendars TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.household_events TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.household_invites TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.household_ledger TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.household_negotiations TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.household_peers TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.household_proposals TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.household_threads TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.household_wire TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.households TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.jobs TO carryover_app;

GRANT SELECT(workspace_id) ON TABLE public.jobs TO carryover_worker;

GRANT SELECT(due_at) ON TABLE public.jobs TO carryover_worker;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.oauth_grants TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.pursuit_custody TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.pursuit_desks TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.pursuit_opportunities TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.pursuit_permits TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.pursuit_proposals TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.pursuit_uploads TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.receipts TO carryover_app;

GRANT SELECT(workspace_id) ON TABLE public.receipts TO carryover_worker;

GRANT SELECT(created_at) ON TABLE public.receipts TO carryover_worker;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.sealed TO carryover_app;

GRANT SELECT(workspace_id) ON TABLE public.sealed TO carryover_worker;

GRANT SELECT(sealed_with) ON TABLE public.sealed TO carryover_worker;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.webhook_outbox TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.webhooks TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.workshop_notes TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.workshop_parts TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.workshop_projects TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.workspaces TO carryover_app;

GRANT SELECT(workspace_id) ON TABLE public.workspaces TO carryover_worker;

GRANT SELECT(written) ON TABLE public.workspaces TO carryover_worker;

GRANT SELECT(last_seen_at) ON TABLE public.workspaces TO carryover_worker;

GRANT SELECT(annex_of) ON TABLE public.workspaces TO carryover_worker;
