-- pg_dump of a fictional workspace, as the release with nine migrations left it. Never edit this.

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
    voided_at timestamp with time zone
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
    CONSTRAINT credentials_kind_check CHECK ((kind = ANY (ARRAY['cookie'::text, 'token'::text]))),
    CONSTRAINT credentials_role_check CHECK ((role = ANY (ARRAY['owner'::text, 'assistant'::text])))
);

ALTER TABLE ONLY public.credentials FORCE ROW LEVEL SECURITY;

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
    removed boolean NOT NULL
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
    relay_approvals boolean DEFAULT true NOT NULL
);

ALTER TABLE ONLY public.workspaces FORCE ROW LEVEL SECURITY;

INSERT INTO installation.secret VALUES (true, '3c8fe1d8-61b2-0765-78f1-74f9f6eb0c1a');

INSERT INTO public._sqlx_migrations VALUES (1, 'kernel', '2026-12-25 19:13:00.805515+00', true, '\x11fa0bdfed21da6375bbef0bd3f9835e0bdadcea12e3efb6182f9b1cd79a23864fd033b4a3c6c5e56841d9a7f6907594', 30246477);
INSERT INTO public._sqlx_migrations VALUES (2, 'workshop', '2026-12-25 19:13:00.837242+00', true, '\x62a86a36add7250ffbe64a494379428ea2581bd2bb73487130239791edf56866bf64dd972bd930c969f5f34f561e4a5f', 14981484);
INSERT INTO public._sqlx_migrations VALUES (3, 'approvals', '2026-12-25 19:13:00.853+00', true, '\x051bea50ea85b8fbda6e52c63c35eeed653be7d5d58d2477b97fa492b237a2ace3c464f8f82cf1afcba9557044365b46', 4940748);
INSERT INTO public._sqlx_migrations VALUES (4, 'briefings', '2026-12-25 19:13:00.85842+00', true, '\xcbc288bd019c402a83337d872891775940d3c82c0fe144ee9239613b50e4f681b96fc41d6dc141f3e8ff0b233c9af521', 18772488);
INSERT INTO public._sqlx_migrations VALUES (5, 'jobs', '2026-12-25 19:13:00.878127+00', true, '\x8c3e68362d8d4be092a2d994973ea3dd920a6ddc3dfa2a4e1ea8538ff637247e23f549957d300a9c4aac1a18cab45005', 7526090);
INSERT INTO public._sqlx_migrations VALUES (6, 'goals', '2026-12-25 19:13:00.886479+00', true, '\xd1db19b1f978fb0e927d8a94a275941de3bc51754f5d186fb4a7af74a5b8630e5a3a078ee651cc0316169421bed4c2df', 13713315);
INSERT INTO public._sqlx_migrations VALUES (7, 'vault', '2026-12-25 19:13:00.901187+00', true, '\xb3ffa81458924ada9c7dc33e3b728edcb39cbd1be772082fc51458f8f9c9e2e0eed44ff5ae7f59132f3113e4672fad88', 7907660);
INSERT INTO public._sqlx_migrations VALUES (8, 'household', '2026-12-25 19:13:00.909945+00', true, '\x827e373bba40a7a521838b5dd0c4b38249332b091e35aa2875e8de65022abff77df2625dbfebcba889dec2d672a42220', 41675801);
INSERT INTO public._sqlx_migrations VALUES (9, 'pursuits', '2026-12-25 19:13:00.952232+00', true, '\xde806ed713cf60efceef3df0734cff84d106fdb42352d908949ece854ccbb752c8caa9f0116ec31d67cc9afce5064996', 21328221);

INSERT INTO public.approvals VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9f-0331-72f9-bacc-4d0878de405f', '01a2ae9f-0346-7591-a2ce-7b8998c8c237', '2d6147f4a42c11974b942afa841161ef0d7ace677cc3a167360cbfd4701fbce0', '2026-12-25 19:13:06.36668+00', '01a2ae9e-f645-745e-a189-4b8ee50292cc', 'owner', 'Browser', 'api', '2026-12-25 19:13:06.387752+00', NULL);

INSERT INTO public.credentials VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f645-745e-a189-4b8ee50292cc', '\xf7dc881e05d64780c626abb7d4a80e90c95a44bf27b1a6e3a1655e35c9f3fc93', 'owner', 'cookie', 'Browser', '2026-12-25 19:13:03.044924+00', '2026-12-25 19:13:03.054259+00');
INSERT INTO public.credentials VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f67b-74d5-a15c-425bc0b9b5e7', '\x2827e7c63dbc43381b9ab6130fae8d41003bb880aa1bcd43c8af40fe7ba5f154', 'assistant', 'token', 'Helper', '2026-12-25 19:13:03.098015+00', NULL);

INSERT INTO public.goals VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f6cb-754e-913f-8798078a4dbb', 'shed-2026', 'Sort the shed', 300, false, 'stopped', 1, '{"wake": null, "question": null, "standing": {"stopped": {"reason": "Rain"}}, "last_yield": null, "open_phase": null, "phases_begun": 0, "idle_recoveries": 0, "phases_completed": 0}', NULL, '2026-12-25 19:13:03.193104+00');

INSERT INTO public.history VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '2026-12-25 19:13:03.098015+00', '01a2ae9e-f67b-74d5-a15c-425cc5d872c6', NULL, 'create_token', 'Created a token for “Helper”.', '01a2ae9e-f645-745e-a189-4b8ee50292cc', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '2026-12-25 19:13:03.115868+00', '01a2ae9e-f6a0-714e-95b9-e70c265d6646', NULL, 'load_sample', 'Loaded the Household sample.', '01a2ae9e-f645-745e-a189-4b8ee50292cc', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '2026-12-25 19:13:03.153704+00', '01a2ae9e-f6b4-7578-83b6-aed88392e635', '00000000-0000-8000-8000-707572737569', 'load_sample', 'Pursuits sample: Loaded four fictional tenders, a bidder and one slot.', '01a2ae9e-f645-745e-a189-4b8ee50292cc', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '2026-12-25 19:13:03.178185+00', '01a2ae9e-f6d0-75ae-a708-5a0c87e2fdd5', '01a2ae9e-f6cb-754e-913f-8798078a4dbb', 'ui_goal_phase_start_v055', 'Started the goal.', '01a2ae9e-f645-745e-a189-4b8ee50292cc', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '2026-12-25 19:13:03.193104+00', '01a2ae9e-f6dd-723e-b5ac-d4c8117cbf1d', '01a2ae9e-f6cb-754e-913f-8798078a4dbb', 'ui_goal_phase_stop_v055', 'Stopped the goal.

Rain', '01a2ae9e-f645-745e-a189-4b8ee50292cc', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '2026-12-25 19:13:03.217782+00', '01a2ae9e-f714-7143-8185-5dfdfa6cc878', '13d981db-82ec-4ae2-a3ed-85ce8ceb929c', 'find_help', 'Asked the Lees, the Parks and the Chens to take the soccer run on Thu 31 Dec at 16:00.', '01a2ae9e-f645-745e-a189-4b8ee50292cc', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', '2026-12-25 19:13:03.278504+00', '01a2ae9e-f72e-75cd-ba65-bf64ccd395da', 'ca643aa5-3746-464d-ba16-9fa5a85bbaa6', 'receive_offer', 'Offered a swap for the music run on Tue 5 Jan at 17:00. Nothing is promised until you approve.', NULL, 'timer', 'Negotiator', 'job');
INSERT INTO public.history VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', '2026-12-25 19:13:03.278504+00', '01a2ae9e-f72e-75cd-ba65-bf63c6794628', 'ca643aa5-3746-464d-ba16-9fa5a85bbaa6', 'receive_offer', 'The Ahmads asked for cover for the soccer run on Thu 31 Dec at 16:00.', NULL, 'peer', 'The Ahmads', 'between');
INSERT INTO public.history VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', '2026-12-25 19:13:03.303822+00', '01a2ae9e-f747-7515-bc8a-d53d88eb6dfd', '36c01436-e2c0-4d83-858a-b25ca84d3871', 'receive_offer', 'Offered a plain favour. Nothing is promised until you approve.', NULL, 'timer', 'Negotiator', 'job');
INSERT INTO public.history VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', '2026-12-25 19:13:03.303822+00', '01a2ae9e-f747-7515-bc8a-d53c0101a87a', '36c01436-e2c0-4d83-858a-b25ca84d3871', 'receive_offer', 'The Ahmads asked for cover for the soccer run on Thu 31 Dec at 16:00.', NULL, 'peer', 'The Ahmads', 'between');
INSERT INTO public.history VALUES ('60534964-6184-4ffd-bf79-e409e6fd56b2', '2026-12-25 19:13:03.324765+00', '01a2ae9e-f75c-7602-9c93-ad9db6f49cce', 'e0d39225-e12e-46ed-bb0e-f275f99f2f1e', 'receive_offer', 'Declined, since the household cannot take it. They were given no reason.', NULL, 'timer', 'Negotiator', 'job');
INSERT INTO public.history VALUES ('60534964-6184-4ffd-bf79-e409e6fd56b2', '2026-12-25 19:13:03.324765+00', '01a2ae9e-f75c-7602-9c93-ad9c7ee0b666', 'e0d39225-e12e-46ed-bb0e-f275f99f2f1e', 'receive_offer', 'The Ahmads asked for cover for the soccer run on Thu 31 Dec at 16:00.', NULL, 'peer', 'The Ahmads', 'between');
INSERT INTO public.history VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '2026-12-25 19:13:03.353301+00', '01a2ae9e-f779-7788-b6a1-43dec51ee1d6', '13d981db-82ec-4ae2-a3ed-85ce8ceb929c', 'receive_offer', 'The Parks offered a swap for the music run on Tue 5 Jan at 17:00.', NULL, 'peer', 'The Parks', 'between');
INSERT INTO public.history VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '2026-12-25 19:13:03.386149+00', '01a2ae9e-f79a-7084-9512-eb7dc8711a55', '13d981db-82ec-4ae2-a3ed-85ce8ceb929c', 'receive_offer', 'The Chens offered a plain favour.', NULL, 'peer', 'The Chens', 'between');
INSERT INTO public.history VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '2026-12-25 19:13:03.398909+00', '01a2ae9e-f7a6-77fd-8813-6fcbc9a80861', '13d981db-82ec-4ae2-a3ed-85ce8ceb929c', 'receive_offer', 'A proposal with the Parks is ready.', NULL, 'timer', 'Negotiator', 'job');
INSERT INTO public.history VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '2026-12-25 19:13:03.398909+00', '01a2ae9e-f7a6-77fd-8813-6fca2b3543b8', '13d981db-82ec-4ae2-a3ed-85ce8ceb929c', 'receive_offer', 'The Lees declined.', NULL, 'peer', 'The Lees', 'between');
INSERT INTO public.history VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '2026-12-25 19:13:04.781495+00', '01a2ae9e-fd20-7685-a9e8-c3708a8f112e', '13d981db-82ec-4ae2-a3ed-85ce8ceb929c', 'respond_to_proposal', 'Turned down the proposal with the Parks.', '01a2ae9e-f645-745e-a189-4b8ee50292cc', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', '2026-12-25 19:13:04.825591+00', '01a2ae9e-fd39-77b5-9bba-47557930b88d', '36c01436-e2c0-4d83-858a-b25ca84d3871', 'receive_offer', 'Nothing was agreed with you.', NULL, 'timer', 'Negotiator', 'job');
INSERT INTO public.history VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', '2026-12-25 19:13:04.825591+00', '01a2ae9e-fd39-77b5-9bba-475424ffc716', '36c01436-e2c0-4d83-858a-b25ca84d3871', 'receive_offer', 'The Ahmads no longer needed this cover.', NULL, 'peer', 'The Ahmads', 'between');
INSERT INTO public.history VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', '2026-12-25 19:13:04.840326+00', '01a2ae9e-fd48-7182-87ee-a0dd68cd6e6a', 'ca643aa5-3746-464d-ba16-9fa5a85bbaa6', 'receive_offer', 'Nothing was agreed with you.', NULL, 'timer', 'Negotiator', 'job');
INSERT INTO public.history VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', '2026-12-25 19:13:04.840326+00', '01a2ae9e-fd48-7182-87ee-a0dcca200b55', 'ca643aa5-3746-464d-ba16-9fa5a85bbaa6', 'receive_offer', 'The Ahmads no longer needed this cover.', NULL, 'peer', 'The Ahmads', 'between');
INSERT INTO public.history VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '2026-12-25 19:13:06.348095+00', '01a2ae9f-0333-73fd-b8f4-9c0687065e57', '00000000-0000-8000-8000-707572737569', 'shortlist_pursuit', 'Pursuits sample: Shortlisted “Library services platform” (sample) for 32 hours of “Bid week”; none is committed without the owner''s approval.', '01a2ae9e-f645-745e-a189-4b8ee50292cc', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '2026-12-25 19:13:06.36668+00', '01a2ae9f-0349-77ba-bbd5-8a539ce5721e', '00000000-0000-8000-8000-707572737569', 'approve_pursuit', 'Pursuits sample: “Ada” (name unverified) approved 32 hours for “Library services platform” (sample); none is committed until the permit is issued.', '01a2ae9e-f645-745e-a189-4b8ee50292cc', 'owner', 'Browser', 'api');
INSERT INTO public.history VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '2026-12-25 19:13:06.387752+00', '01a2ae9f-0360-706a-a759-96d03bccd92c', '00000000-0000-8000-8000-707572737569', 'issue_pursuit_permit', 'Pursuits sample: Issued the permit for “Library services platform” (sample), which commits 32 hours of “Bid week”.', '01a2ae9e-f645-745e-a189-4b8ee50292cc', 'owner', 'Browser', 'api');

INSERT INTO public.household_events VALUES ('60534964-6184-4ffd-bf79-e409e6fd56b2', '01a2ae9e-f691-7494-9430-c03c812662dd', NULL, NULL, '{"rule": {"every": [1, "week"], "weekdays": [[0, 3]]}, "span": {"clock": "floating", "start": 1798729200, "seconds": 10800}, "title": "Team meeting"}', '2026-12-30 15:00:00+00', '262142-12-31 23:59:59.999999+00', NULL, NULL, false, false, '{}', true);
INSERT INTO public.household_events VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', '01a2ae9e-f698-71b9-8c95-a02c173fa660', NULL, NULL, '{"rule": {"every": [1, "week"], "weekdays": [[0, 2]]}, "span": {"clock": "floating", "start": 1799262000, "seconds": 7200}, "title": "Book club"}', '2027-01-05 19:00:00+00', '262142-12-31 23:59:59.999999+00', NULL, NULL, false, false, '{}', true);
INSERT INTO public.household_events VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', '01a2ae9e-f69e-7370-ab85-114ea81770b8', NULL, NULL, '{"span": {"clock": "floating", "start": 1799168400, "seconds": 3600}, "title": "Jun''s piano"}', '2027-01-04 17:00:00+00', '2027-01-06 18:00:00+00', NULL, NULL, true, false, '{}', true);
INSERT INTO public.household_events VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f691-7494-9430-c03beda0d88f', NULL, NULL, '{"rule": {"every": [1, "week"], "weekdays": [[0, 0]]}, "span": {"clock": "floating", "start": 1799071200, "seconds": 21600}, "title": "Late shift at the clinic"}', '2027-01-03 14:00:00+00', '262142-12-31 23:59:59.999999+00', NULL, NULL, false, false, '{}', true);
INSERT INTO public.household_events VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f691-7494-9430-c03a2bbbf5a3', NULL, NULL, '{"rule": {"every": [1, "week"], "weekdays": [[0, 5]]}, "span": {"clock": "floating", "start": 1798884000, "seconds": 3600}, "title": "Zain''s swimming"}', '2027-01-01 10:00:00+00', '262142-12-31 23:59:59.999999+00', NULL, NULL, false, false, '{}', true);
INSERT INTO public.household_events VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f691-7494-9430-c0396156c08c', NULL, NULL, '{"rule": {"every": [1, "week"], "weekdays": [[0, 3]]}, "span": {"clock": "floating", "start": 1798732800, "seconds": 5400}, "title": "Maya''s soccer"}', '2026-12-30 16:00:00+00', '262142-12-31 23:59:59.999999+00', NULL, NULL, false, false, '{}', true);

INSERT INTO public.household_ledger VALUES ('60534964-6184-4ffd-bf79-e409e6fd56b2', '01a2ae9e-f691-7494-9430-c03dff57c9f6', '01a2ae9e-f691-7494-9430-c03dff57c9f6', '2026-12-25 19:13:03.115868+00', -2, 'Opening balance');
INSERT INTO public.household_ledger VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', '01a2ae9e-f698-71b9-8c95-a02d363ea3ad', '01a2ae9e-f698-71b9-8c95-a02d363ea3ad', '2026-12-25 19:13:03.115868+00', 2, 'Opening balance');
INSERT INTO public.household_ledger VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', '01a2ae9e-f69e-7370-ab85-114f4f1b2d66', '01a2ae9e-f69e-7370-ab85-114f4f1b2d66', '2026-12-25 19:13:03.115868+00', 0, 'Opening balance');
INSERT INTO public.household_ledger VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f69e-7370-ab85-11507b993b79', '01a2ae9e-f69e-7370-ab85-11507b993b79', '2026-12-25 19:13:03.115868+00', 0, 'Opening balance');
INSERT INTO public.household_ledger VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f698-71b9-8c95-a02e2161410c', '01a2ae9e-f698-71b9-8c95-a02e2161410c', '2026-12-25 19:13:03.115868+00', -2, 'Opening balance');
INSERT INTO public.household_ledger VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f691-7494-9430-c03efcbea0ab', '01a2ae9e-f691-7494-9430-c03efcbea0ab', '2026-12-25 19:13:03.115868+00', 2, 'Opening balance');

INSERT INTO public.household_negotiations VALUES ('60534964-6184-4ffd-bf79-e409e6fd56b2', 'e0d39225-e12e-46ed-bb0e-f275f99f2f1e', 'declined', NULL, '2026-12-31 16:00:00+00', '2026-12-31 17:30:00+00', NULL, true, '{"id": "e0d39225-e12e-46ed-bb0e-f275f99f2f1e", "ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "side": "helping", "event": null, "status": "declined", "proposal": null, "exchanges": [{"id": "b435ea9e-6c9d-41ce-8d12-091d9a1daaf9", "peer": "01a2ae9e-f691-7494-9430-c03dff57c9f6", "them": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "ending": "we_declined", "family": "The Ahmads", "outbox": [], "thread": {"id": "706d9f949d1d435dbb259200e0c0e8eb", "asker": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "state": "declined", "helper": "6053496461844ffdbf79e409e6fd56b2-fa8e5c9d", "counters": 0, "standing": {"id": "1c2128259e66448f9740f899193aaf55", "terms": {"ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "give": null}, "author": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "expires": "2026-12-26T19:13:03.217782Z"}, "accepted_by": []}, "was_proposed": false, "standing_since": "2026-12-25T19:13:03.322473Z", "accept_acknowledged": false}], "wants_cancel": false, "collect_until": "2026-12-25T19:13:03.322473Z", "swaps_offered": [], "must_contact_family": false}', '2026-12-25 19:13:03.322473+00');
INSERT INTO public.household_negotiations VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', '36c01436-e2c0-4d83-858a-b25ca84d3871', 'cancelled', NULL, '2026-12-31 16:00:00+00', '2026-12-31 17:30:00+00', NULL, true, '{"id": "36c01436-e2c0-4d83-858a-b25ca84d3871", "ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "side": "helping", "event": null, "status": "cancelled", "proposal": null, "exchanges": [{"id": "87954c79-70ac-4c1e-843d-cd910affe4fb", "peer": "01a2ae9e-f698-71b9-8c95-a02d363ea3ad", "them": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "ending": "they_declined", "family": "The Ahmads", "outbox": [], "thread": {"id": "c3c9ee6573994bc2af240634a0bc394c", "asker": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "state": "declined", "helper": "94791007013f4062adb92ac4b84315b2-d7212dd2", "counters": 1, "standing": {"id": "7e02d7f0815c43ed817480e7f3982682", "terms": {"ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "give": null}, "author": "94791007013f4062adb92ac4b84315b2-d7212dd2", "expires": "2026-12-26T19:13:03.291781Z"}, "accepted_by": []}, "was_proposed": false, "standing_since": "2026-12-25T19:13:03.291781Z", "accept_acknowledged": false}], "wants_cancel": false, "collect_until": "2026-12-25T19:13:03.291781Z", "swaps_offered": [], "must_contact_family": false}', '2026-12-25 19:13:04.823127+00');
INSERT INTO public.household_negotiations VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', 'ca643aa5-3746-464d-ba16-9fa5a85bbaa6', 'cancelled', NULL, '2026-12-31 16:00:00+00', '2026-12-31 17:30:00+00', NULL, true, '{"id": "ca643aa5-3746-464d-ba16-9fa5a85bbaa6", "ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "side": "helping", "event": {"id": "01a2ae9e-f69e-7370-ab85-114ea81770b8", "title": "Jun''s piano"}, "status": "cancelled", "proposal": null, "exchanges": [{"id": "d308ee35-288a-4697-9e5e-ecb3e99cfb5e", "peer": "01a2ae9e-f69e-7370-ab85-114f4f1b2d66", "them": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "ending": "they_declined", "family": "The Ahmads", "outbox": [], "thread": {"id": "7831d7efc3f0489e83178a6387d8cb51", "asker": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "state": "declined", "helper": "e274b4d44dc1408a8802964898d8a809-de4f9bff", "counters": 1, "standing": {"id": "9f01dcb4e3944c3e97e30555697ebfcc", "terms": {"ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "give": {"mins": 60, "task": "music run", "when": "2027-01-05T17:00:00Z"}}, "author": "e274b4d44dc1408a8802964898d8a809-de4f9bff", "expires": "2026-12-26T19:13:03.275956Z"}, "accepted_by": []}, "was_proposed": false, "standing_since": "2026-12-25T19:13:03.275956Z", "accept_acknowledged": false}], "wants_cancel": false, "collect_until": "2026-12-25T19:13:03.275956Z", "swaps_offered": [{"mins": 60, "task": "music run", "when": "2027-01-05T17:00:00Z"}], "must_contact_family": false}', '2026-12-25 19:13:04.834038+00');
INSERT INTO public.household_negotiations VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '13d981db-82ec-4ae2-a3ed-85ce8ceb929c', 'declined', '01a2ae9e-f691-7494-9430-c0396156c08c', '2026-12-31 16:00:00+00', '2027-01-05 18:00:00+00', NULL, false, '{"id": "13d981db-82ec-4ae2-a3ed-85ce8ceb929c", "ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "side": "asking", "event": {"id": "01a2ae9e-f691-7494-9430-c0396156c08c", "title": "Maya''s soccer"}, "status": "declined", "proposal": {"id": "6785942f-0d24-4709-8fd6-7a7b58342ef7", "why": "A swap leaves the ledger as it is. The Chens offered a favour, but you already owe them 2 favours.", "offer": "9f01dcb4e3944c3e97e30555697ebfcc", "terms": {"ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "give": {"mins": 60, "task": "music run", "when": "2027-01-05T17:00:00Z"}}, "answer": false, "exchange": "f2a5a332-c435-4c61-822e-b880801f5da5"}, "exchanges": [{"id": "345f2919-9f85-4899-936d-1325dc51e94a", "peer": "01a2ae9e-f691-7494-9430-c03efcbea0ab", "them": "6053496461844ffdbf79e409e6fd56b2-fa8e5c9d", "ending": "they_declined", "family": "The Lees", "outbox": [], "thread": {"id": "706d9f949d1d435dbb259200e0c0e8eb", "asker": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "state": "declined", "helper": "6053496461844ffdbf79e409e6fd56b2-fa8e5c9d", "counters": 0, "standing": {"id": "1c2128259e66448f9740f899193aaf55", "terms": {"ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "give": null}, "author": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "expires": "2026-12-26T19:13:03.217782Z"}, "accepted_by": []}, "was_proposed": false, "standing_since": "2026-12-25T19:13:03.217782Z", "accept_acknowledged": false}, {"id": "f2a5a332-c435-4c61-822e-b880801f5da5", "peer": "01a2ae9e-f69e-7370-ab85-11507b993b79", "them": "e274b4d44dc1408a8802964898d8a809-de4f9bff", "ending": "we_declined", "family": "The Parks", "outbox": [], "thread": {"id": "7831d7efc3f0489e83178a6387d8cb51", "asker": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "state": "declined", "helper": "e274b4d44dc1408a8802964898d8a809-de4f9bff", "counters": 1, "standing": {"id": "9f01dcb4e3944c3e97e30555697ebfcc", "terms": {"ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "give": {"mins": 60, "task": "music run", "when": "2027-01-05T17:00:00Z"}}, "author": "e274b4d44dc1408a8802964898d8a809-de4f9bff", "expires": "2026-12-26T19:13:03.275956Z"}, "accepted_by": []}, "was_proposed": true, "standing_since": "2026-12-25T19:13:03.349300Z", "accept_acknowledged": false}, {"id": "3f97ed97-dee7-4037-8be8-c59fcc6215ae", "peer": "01a2ae9e-f698-71b9-8c95-a02e2161410c", "them": "94791007013f4062adb92ac4b84315b2-d7212dd2", "ending": "we_declined", "family": "The Chens", "outbox": [], "thread": {"id": "c3c9ee6573994bc2af240634a0bc394c", "asker": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "state": "declined", "helper": "94791007013f4062adb92ac4b84315b2-d7212dd2", "counters": 1, "standing": {"id": "7e02d7f0815c43ed817480e7f3982682", "terms": {"ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "give": null}, "author": "94791007013f4062adb92ac4b84315b2-d7212dd2", "expires": "2026-12-26T19:13:03.291781Z"}, "accepted_by": []}, "was_proposed": false, "standing_since": "2026-12-25T19:13:03.382477Z", "accept_acknowledged": false}], "wants_cancel": false, "collect_until": "2026-12-25T19:13:07.217782Z", "swaps_offered": [], "must_contact_family": false}', '2026-12-25 19:13:04.781495+00');

INSERT INTO public.household_peers VALUES ('60534964-6184-4ffd-bf79-e409e6fd56b2', '01a2ae9e-f691-7494-9430-c03dff57c9f6', 'c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3', 'The Ahmads', 'MCowBQYDK2VwAyEA0AfprDMWdGbueTbfC08AaxnPbqGFM4_hLblu4NWLIQc', NULL, '{1,2}', false);
INSERT INTO public.household_peers VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', '01a2ae9e-f698-71b9-8c95-a02d363ea3ad', 'c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3', 'The Ahmads', 'MCowBQYDK2VwAyEA0AfprDMWdGbueTbfC08AaxnPbqGFM4_hLblu4NWLIQc', NULL, '{1,2}', false);
INSERT INTO public.household_peers VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', '01a2ae9e-f69e-7370-ab85-114f4f1b2d66', 'c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3', 'The Ahmads', 'MCowBQYDK2VwAyEA0AfprDMWdGbueTbfC08AaxnPbqGFM4_hLblu4NWLIQc', NULL, '{1,2}', false);
INSERT INTO public.household_peers VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f69e-7370-ab85-11507b993b79', 'e274b4d44dc1408a8802964898d8a809-de4f9bff', 'The Parks', 'MCowBQYDK2VwAyEAVqjUhj8NbXEFkPP5EsBc8ghrEs4MjkjOnJfCJj5VOt0', NULL, '{1,2}', false);
INSERT INTO public.household_peers VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f698-71b9-8c95-a02e2161410c', '94791007013f4062adb92ac4b84315b2-d7212dd2', 'The Chens', 'MCowBQYDK2VwAyEABIZh7znMlXvkgxi7-5ZqcCTCSkJ69sSGofVG4T8yXyA', NULL, '{1,2}', false);
INSERT INTO public.household_peers VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f691-7494-9430-c03efcbea0ab', '6053496461844ffdbf79e409e6fd56b2-fa8e5c9d', 'The Lees', 'MCowBQYDK2VwAyEAcY6WEup_w033XsGD48PatcnU0vkLRPyGZc3VcviFJDk', NULL, '{1,2}', false);

INSERT INTO public.household_proposals VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '6785942f-0d24-4709-8fd6-7a7b58342ef7', '13d981db-82ec-4ae2-a3ed-85ce8ceb929c');

INSERT INTO public.household_threads VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '3f97ed97-dee7-4037-8be8-c59fcc6215ae', 'c3c9ee6573994bc2af240634a0bc394c', '13d981db-82ec-4ae2-a3ed-85ce8ceb929c', NULL, '2026-12-25 19:13:03.217782+00');
INSERT INTO public.household_threads VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', 'f2a5a332-c435-4c61-822e-b880801f5da5', '7831d7efc3f0489e83178a6387d8cb51', '13d981db-82ec-4ae2-a3ed-85ce8ceb929c', NULL, '2026-12-25 19:13:03.217782+00');
INSERT INTO public.household_threads VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '345f2919-9f85-4899-936d-1325dc51e94a', '706d9f949d1d435dbb259200e0c0e8eb', '13d981db-82ec-4ae2-a3ed-85ce8ceb929c', NULL, '2026-12-25 19:13:03.217782+00');
INSERT INTO public.household_threads VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', 'd308ee35-288a-4697-9e5e-ecb3e99cfb5e', '7831d7efc3f0489e83178a6387d8cb51', 'ca643aa5-3746-464d-ba16-9fa5a85bbaa6', '01a2ae9e-f69e-7370-ab85-114f4f1b2d66', '2026-12-25 19:13:03.275956+00');
INSERT INTO public.household_threads VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', '87954c79-70ac-4c1e-843d-cd910affe4fb', 'c3c9ee6573994bc2af240634a0bc394c', '36c01436-e2c0-4d83-858a-b25ca84d3871', '01a2ae9e-f698-71b9-8c95-a02d363ea3ad', '2026-12-25 19:13:03.291781+00');
INSERT INTO public.household_threads VALUES ('60534964-6184-4ffd-bf79-e409e6fd56b2', 'b435ea9e-6c9d-41ce-8d12-091d9a1daaf9', '706d9f949d1d435dbb259200e0c0e8eb', 'e0d39225-e12e-46ed-bb0e-f275f99f2f1e', '01a2ae9e-f691-7494-9430-c03dff57c9f6', '2026-12-25 19:13:03.322473+00');

INSERT INTO public.household_wire VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', '01a2ae9e-f69e-7370-ab85-114f4f1b2d66', true, 'a101a10686a94d488f8abf6c42725437', '01a2ae9e-f72e-75cd-ba65-bf61b2550f87', '2026-12-25 19:13:03.275956+00', '{"v": 1, "id": "a101a10686a94d488f8abf6c42725437", "to": "e274b4d44dc1408a8802964898d8a809-de4f9bff", "ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "from": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "give": null, "type": "request", "sentAt": "2026-12-25T19:13:03.271347Z", "thread": "7831d7efc3f0489e83178a6387d8cb51", "expires": "2026-12-26T19:13:03.217782Z"}', 'applied');
INSERT INTO public.household_wire VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f69e-7370-ab85-11507b993b79', false, 'a101a10686a94d488f8abf6c42725437', '01a2ae9e-f70b-7426-b75a-1f7762154102', '2026-12-25 19:13:03.217782+00', '{"v": 1, "id": "a101a10686a94d488f8abf6c42725437", "to": "e274b4d44dc1408a8802964898d8a809-de4f9bff", "ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "from": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "give": null, "type": "request", "sentAt": "2026-12-25T19:13:03.271347Z", "thread": "7831d7efc3f0489e83178a6387d8cb51", "expires": "2026-12-26T19:13:03.217782Z"}', 'acknowledged');
INSERT INTO public.household_wire VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', '01a2ae9e-f698-71b9-8c95-a02d363ea3ad', true, '69cfe04b249644f68fdb65bcab43efc6', '01a2ae9e-f747-7515-bc8a-d53a9aa902df', '2026-12-25 19:13:03.291781+00', '{"v": 1, "id": "69cfe04b249644f68fdb65bcab43efc6", "to": "94791007013f4062adb92ac4b84315b2-d7212dd2", "ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "from": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "give": null, "type": "request", "sentAt": "2026-12-25T19:13:03.263630Z", "thread": "c3c9ee6573994bc2af240634a0bc394c", "expires": "2026-12-26T19:13:03.217782Z"}', 'applied');
INSERT INTO public.household_wire VALUES ('60534964-6184-4ffd-bf79-e409e6fd56b2', '01a2ae9e-f691-7494-9430-c03dff57c9f6', true, '1c2128259e66448f9740f899193aaf55', '01a2ae9e-f75c-7602-9c93-ad9a7cd50a64', '2026-12-25 19:13:03.322473+00', '{"v": 1, "id": "1c2128259e66448f9740f899193aaf55", "to": "6053496461844ffdbf79e409e6fd56b2-fa8e5c9d", "ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "from": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "give": null, "type": "request", "sentAt": "2026-12-25T19:13:03.312848Z", "thread": "706d9f949d1d435dbb259200e0c0e8eb", "expires": "2026-12-26T19:13:03.217782Z"}', 'applied');
INSERT INTO public.household_wire VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f698-71b9-8c95-a02e2161410c', false, '69cfe04b249644f68fdb65bcab43efc6', '01a2ae9e-f70b-7426-b75a-1f78a8a959f1', '2026-12-25 19:13:03.217782+00', '{"v": 1, "id": "69cfe04b249644f68fdb65bcab43efc6", "to": "94791007013f4062adb92ac4b84315b2-d7212dd2", "ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "from": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "give": null, "type": "request", "sentAt": "2026-12-25T19:13:03.263630Z", "thread": "c3c9ee6573994bc2af240634a0bc394c", "expires": "2026-12-26T19:13:03.217782Z"}', 'acknowledged');
INSERT INTO public.household_wire VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f69e-7370-ab85-11507b993b79', true, '9f01dcb4e3944c3e97e30555697ebfcc', '01a2ae9e-f778-7081-9d21-d15020baa52c', '2026-12-25 19:13:03.3493+00', '{"v": 1, "id": "9f01dcb4e3944c3e97e30555697ebfcc", "to": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "from": "e274b4d44dc1408a8802964898d8a809-de4f9bff", "give": {"mins": 60, "task": "music run", "when": "2027-01-05T17:00:00Z"}, "type": "counter", "sentAt": "2026-12-25T19:13:03.316577Z", "thread": "7831d7efc3f0489e83178a6387d8cb51", "expires": "2026-12-26T19:13:03.275956Z"}', 'applied');
INSERT INTO public.household_wire VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f691-7494-9430-c03efcbea0ab', false, '1c2128259e66448f9740f899193aaf55', '01a2ae9e-f70b-7426-b75a-1f76f33ff14c', '2026-12-25 19:13:03.217782+00', '{"v": 1, "id": "1c2128259e66448f9740f899193aaf55", "to": "6053496461844ffdbf79e409e6fd56b2-fa8e5c9d", "ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "from": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "give": null, "type": "request", "sentAt": "2026-12-25T19:13:03.312848Z", "thread": "706d9f949d1d435dbb259200e0c0e8eb", "expires": "2026-12-26T19:13:03.217782Z"}', 'acknowledged');
INSERT INTO public.household_wire VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', '01a2ae9e-f69e-7370-ab85-114f4f1b2d66', false, '9f01dcb4e3944c3e97e30555697ebfcc', '01a2ae9e-f72e-75cd-ba65-bf62c3e8233a', '2026-12-25 19:13:03.275956+00', '{"v": 1, "id": "9f01dcb4e3944c3e97e30555697ebfcc", "to": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "from": "e274b4d44dc1408a8802964898d8a809-de4f9bff", "give": {"mins": 60, "task": "music run", "when": "2027-01-05T17:00:00Z"}, "type": "counter", "sentAt": "2026-12-25T19:13:03.316577Z", "thread": "7831d7efc3f0489e83178a6387d8cb51", "expires": "2026-12-26T19:13:03.275956Z"}', 'acknowledged');
INSERT INTO public.household_wire VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f698-71b9-8c95-a02e2161410c', true, '7e02d7f0815c43ed817480e7f3982682', '01a2ae9e-f799-7739-9f67-cc941b9c84b1', '2026-12-25 19:13:03.382477+00', '{"v": 1, "id": "7e02d7f0815c43ed817480e7f3982682", "to": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "from": "94791007013f4062adb92ac4b84315b2-d7212dd2", "give": null, "type": "counter", "sentAt": "2026-12-25T19:13:03.370580Z", "thread": "c3c9ee6573994bc2af240634a0bc394c", "expires": "2026-12-26T19:13:03.291781Z"}', 'applied');
INSERT INTO public.household_wire VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', '01a2ae9e-f698-71b9-8c95-a02d363ea3ad', false, '7e02d7f0815c43ed817480e7f3982682', '01a2ae9e-f747-7515-bc8a-d53b8ee86cb0', '2026-12-25 19:13:03.291781+00', '{"v": 1, "id": "7e02d7f0815c43ed817480e7f3982682", "to": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "ask": {"mins": 90, "task": "soccer run", "when": "2026-12-31T16:00:00Z"}, "from": "94791007013f4062adb92ac4b84315b2-d7212dd2", "give": null, "type": "counter", "sentAt": "2026-12-25T19:13:03.370580Z", "thread": "c3c9ee6573994bc2af240634a0bc394c", "expires": "2026-12-26T19:13:03.291781Z"}', 'acknowledged');
INSERT INTO public.household_wire VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f691-7494-9430-c03efcbea0ab', true, '9e3b163252244a6596f27afd58123aa2', '01a2ae9e-f7a6-77fd-8813-6fc93eea50b3', '2026-12-25 19:13:03.392604+00', '{"v": 1, "id": "9e3b163252244a6596f27afd58123aa2", "to": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "from": "6053496461844ffdbf79e409e6fd56b2-fa8e5c9d", "type": "decline", "sentAt": "2026-12-25T19:13:03.369933Z", "thread": "706d9f949d1d435dbb259200e0c0e8eb", "expires": "2026-12-26T19:13:03.217782Z"}', 'applied');
INSERT INTO public.household_wire VALUES ('60534964-6184-4ffd-bf79-e409e6fd56b2', '01a2ae9e-f691-7494-9430-c03dff57c9f6', false, '9e3b163252244a6596f27afd58123aa2', '01a2ae9e-f75c-7602-9c93-ad9bbf6d7f70', '2026-12-25 19:13:03.322473+00', '{"v": 1, "id": "9e3b163252244a6596f27afd58123aa2", "to": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "from": "6053496461844ffdbf79e409e6fd56b2-fa8e5c9d", "type": "decline", "sentAt": "2026-12-25T19:13:03.369933Z", "thread": "706d9f949d1d435dbb259200e0c0e8eb", "expires": "2026-12-26T19:13:03.217782Z"}', 'acknowledged');
INSERT INTO public.household_wire VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f698-71b9-8c95-a02e2161410c', false, '56f5a5904238462592818c3972ae2f9f', '01a2ae9e-fd14-7129-8c38-56c1c3b3fe01', '2026-12-25 19:13:04.781495+00', '{"v": 1, "id": "56f5a5904238462592818c3972ae2f9f", "to": "94791007013f4062adb92ac4b84315b2-d7212dd2", "from": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "type": "decline", "sentAt": "2026-12-25T19:13:04.818902Z", "thread": "c3c9ee6573994bc2af240634a0bc394c", "expires": "2026-12-26T19:13:03.291781Z"}', 'acknowledged');
INSERT INTO public.household_wire VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f69e-7370-ab85-11507b993b79', false, '0fe803aeec364ffb9476295fcd42b7c3', '01a2ae9e-fd14-7129-8c38-56c0125484c2', '2026-12-25 19:13:04.781495+00', '{"v": 1, "id": "0fe803aeec364ffb9476295fcd42b7c3", "to": "e274b4d44dc1408a8802964898d8a809-de4f9bff", "from": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "type": "decline", "sentAt": "2026-12-25T19:13:04.815334Z", "thread": "7831d7efc3f0489e83178a6387d8cb51", "expires": "2026-12-26T19:13:03.275956Z"}', 'acknowledged');
INSERT INTO public.household_wire VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', '01a2ae9e-f698-71b9-8c95-a02d363ea3ad', true, '56f5a5904238462592818c3972ae2f9f', '01a2ae9e-fd39-77b5-9bba-4753f27e90d1', '2026-12-25 19:13:04.823127+00', '{"v": 1, "id": "56f5a5904238462592818c3972ae2f9f", "to": "94791007013f4062adb92ac4b84315b2-d7212dd2", "from": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "type": "decline", "sentAt": "2026-12-25T19:13:04.818902Z", "thread": "c3c9ee6573994bc2af240634a0bc394c", "expires": "2026-12-26T19:13:03.291781Z"}', 'applied');
INSERT INTO public.household_wire VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', '01a2ae9e-f69e-7370-ab85-114f4f1b2d66', true, '0fe803aeec364ffb9476295fcd42b7c3', '01a2ae9e-fd48-7182-87ee-a0db1e010f06', '2026-12-25 19:13:04.834038+00', '{"v": 1, "id": "0fe803aeec364ffb9476295fcd42b7c3", "to": "e274b4d44dc1408a8802964898d8a809-de4f9bff", "from": "c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3", "type": "decline", "sentAt": "2026-12-25T19:13:04.815334Z", "thread": "7831d7efc3f0489e83178a6387d8cb51", "expires": "2026-12-26T19:13:03.275956Z"}', 'applied');

INSERT INTO public.households VALUES ('60534964-6184-4ffd-bf79-e409e6fd56b2', '6053496461844ffdbf79e409e6fd56b2-fa8e5c9d', 'The Lees', 'MCowBQYDK2VwAyEAcY6WEup_w033XsGD48PatcnU0vkLRPyGZc3VcviFJDk', '{}', '{}', '{}', NULL, true, 'c446ff90-02be-40e2-bc4f-a0903c8b3b94');
INSERT INTO public.households VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', '94791007013f4062adb92ac4b84315b2-d7212dd2', 'The Chens', 'MCowBQYDK2VwAyEABIZh7znMlXvkgxi7-5ZqcCTCSkJ69sSGofVG4T8yXyA', '{}', '{}', '{}', NULL, true, 'c446ff90-02be-40e2-bc4f-a0903c8b3b94');
INSERT INTO public.households VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', 'e274b4d44dc1408a8802964898d8a809-de4f9bff', 'The Parks', 'MCowBQYDK2VwAyEAVqjUhj8NbXEFkPP5EsBc8ghrEs4MjkjOnJfCJj5VOt0', '{}', '{}', '{}', NULL, true, 'c446ff90-02be-40e2-bc4f-a0903c8b3b94');
INSERT INTO public.households VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', 'c446ff9002be40e2bc4fa0903c8b3b94-828ae9d3', 'The Ahmads', 'MCowBQYDK2VwAyEA0AfprDMWdGbueTbfC08AaxnPbqGFM4_hLblu4NWLIQc', '{}', '{}', '{}', NULL, true, NULL);

INSERT INTO public.pursuit_custody VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', 1, 'imported', 'Loaded four fictional tenders, a bidder and one slot.', NULL, 'owner', 'Browser', '2026-12-25 19:13:03+00', 1, '2026-12-25 19:13:03+00', 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', '3682aabf531c66462d698a3c2f705b71920acf11f8e3ff81d82736162cf73262');
INSERT INTO public.pursuit_custody VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', 2, 'shortlisted', 'Shortlisted “Library services platform” (sample) for 32 hours of “Bid week”; none is committed without the owner''s approval.', '2d6147f4a42c11974b942afa841161ef0d7ace677cc3a167360cbfd4701fbce0', 'owner', 'Browser', '2026-12-25 19:13:06+00', 1, '2026-12-25 19:13:06+00', '3682aabf531c66462d698a3c2f705b71920acf11f8e3ff81d82736162cf73262', 'd2ae9c355cbc0ee3cb9828b11c03047cf555da4488db98812679e98700ae9860');
INSERT INTO public.pursuit_custody VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', 3, 'approved', '“Ada” (name unverified) approved 32 hours for “Library services platform” (sample); none is committed until the permit is issued.', '2d6147f4a42c11974b942afa841161ef0d7ace677cc3a167360cbfd4701fbce0', 'owner', 'Browser', '2026-12-25 19:13:06+00', 1, '2026-12-25 19:13:06+00', 'd2ae9c355cbc0ee3cb9828b11c03047cf555da4488db98812679e98700ae9860', 'd851236611c4c3783636e64ff059180b2cc2c4db672c011068df3db5a1b49137');
INSERT INTO public.pursuit_custody VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', 4, 'issued', 'Issued the permit for “Library services platform” (sample), which commits 32 hours of “Bid week”.', '2d6147f4a42c11974b942afa841161ef0d7ace677cc3a167360cbfd4701fbce0', 'owner', 'Browser', '2026-12-25 19:13:06+00', 1, '2026-12-25 19:13:06+00', 'd851236611c4c3783636e64ff059180b2cc2c4db672c011068df3db5a1b49137', 'ca68361025698677314f10aec90223ba52c220db235a9f0d4a776d85ca2d9880');

INSERT INTO public.pursuit_desks VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', 4, 2, true, 'GBP', '{"name": "Larkfield Digital", "facts": [{"name": "Turnover", "value": "£1.4m", "source": "Last year''s filed accounts"}, {"name": "Certificates", "value": "ISO 9001, Cyber Essentials Plus", "source": "Certificates on file"}, {"name": "Public sector references", "value": "3", "source": "Signed letters"}, {"name": "Liability insurance", "value": "£5m", "source": "Broker''s letter", "expires_on": "2027-07-13"}]}', '[{"id": "01a2ae9e-f6b3-775f-8381-877ade30d40d", "name": "Bid week", "hours": 32}]', '[]', NULL, '{"hash": "ca68361025698677314f10aec90223ba52c220db235a9f0d4a776d85ca2d9880", "entries": 4}', 'e1a98ebd4aeb0886d9c1b1b65a667a9b0d23b85bfbe9be0eba1962370a842ff4');

INSERT INTO public.pursuit_opportunities VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f6b3-775f-8381-87790f4d5669', 'title:harbourdataexchange | portofkilvarra', 500000000, 'EUR', '2027-02-05 12:00:00+00', 'open', 24, 30, '[{"fact":"Certificates","test":"includes","value":"ISO 9001"}]', NULL, NULL, 'Harbour data exchange', 'Port of Kilvarra', NULL, 'Fictional sample', 'port of kilvarra harbour data exchange', NULL);
INSERT INTO public.pursuit_opportunities VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f6b3-775f-8381-877853037e26', 'title:parkingpermitsportal | boroughoftarrowby', 320000000, 'GBP', '2027-01-15 12:00:00+00', 'open', 20, 60, '[{"fact":"Certificates","test":"includes","value":"Cyber Essentials Plus"}]', NULL, NULL, 'Parking permits portal', 'Borough of Tarrowby', NULL, 'Fictional sample', 'borough of tarrowby parking permits portal', NULL);
INSERT INTO public.pursuit_opportunities VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f6b3-775f-8381-877787340cf7', 'title:libraryservicesplatform | ashcombevalecouncil', 750000000, 'GBP', '2027-01-22 12:00:00+00', 'open', 32, 45, '[{"fact":"Turnover","test":"at_least","value":"£1m"},{"fact":"Public sector references","test":"at_least","value":"3"},{"fact":"Liability insurance","test":"valid_on_deadline","value":""}]', NULL, NULL, 'Library services platform', 'Ashcombe Vale Council', NULL, 'Fictional sample', 'ashcombe vale council library services platform', NULL);
INSERT INTO public.pursuit_opportunities VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9e-f6b2-71a8-afce-c6c014298021', 'title:patientrecordsmigration | wendlemerehealthpartnership', 900000000, 'GBP', '2027-01-29 12:00:00+00', 'open', 32, 40, '[{"fact":"Turnover","test":"at_least","value":"£1.8m"},{"fact":"Certificates","test":"includes","value":"ISO 27001"},{"fact":"Liability insurance","test":"valid_on_deadline","value":""}]', NULL, NULL, 'Patient records migration', 'Wendlemere Health Partnership', NULL, 'Fictional sample', 'wendlemere health partnership patient records migration', NULL);

INSERT INTO public.pursuit_permits VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9f-035c-76fc-87b6-cbeb91a272d7', '01a2ae9f-035c-76fc-87b6-cbecd290f08a', '01a2ae9f-0331-72f9-bacc-4d0878de405f', '2d6147f4a42c11974b942afa841161ef0d7ace677cc3a167360cbfd4701fbce0', '01a2ae9e-f6b3-775f-8381-877787340cf7', 'Library services platform', '01a2ae9e-f6b3-775f-8381-877ade30d40d', 32, '2026-12-25 19:13:06.387752+00', 'active', NULL, NULL, '{
  "format": "carryover-pursuit-receipt",
  "version": 1,
  "receipt_id": "01a2ae9f-035c-76fc-87b6-cbecd290f08a",
  "permit_id": "01a2ae9f-035c-76fc-87b6-cbeb91a272d7",
  "sample": true,
  "issued_at": "2026-12-25T19:13:06.387752Z",
  "issued_by": "Browser",
  "approval": {
    "digest": "2d6147f4a42c11974b942afa841161ef0d7ace677cc3a167360cbfd4701fbce0",
    "reviewer": "Ada",
    "reviewer_verified": false,
    "device": "Browser",
    "approved_at": "2026-12-25T19:13:06.366680Z"
  },
  "terms": {
    "proposal_id": "01a2ae9f-0331-72f9-bacc-4d0878de405f",
    "revision": 3,
    "evidence_revision": 2,
    "bidder": "Larkfield Digital",
    "evidence_digest": "79e6fa61fb09d307c634575bfb8576ebf1ceeab8138096956591e8e5bd19b327",
    "opportunity_id": "01a2ae9e-f6b3-775f-8381-877787340cf7",
    "tender": {
      "reference": null,
      "title": "Library services platform",
      "buyer": "Ashcombe Vale Council",
      "description": null,
      "value": {
        "amount": 750000,
        "currency": "GBP"
      },
      "deadline": "2027-01-22T12:00:00Z",
      "status": "open",
      "effort_hours": 32,
      "win_chance": 45,
      "source": "Fictional sample"
    },
    "gates": [
      {
        "gate": {
          "fact": "Turnover",
          "test": "at_least",
          "value": "£1m"
        },
        "result": "pass",
        "note": null,
        "evidence": {
          "name": "Turnover",
          "value": "£1.4m",
          "source": "Last year''s filed accounts"
        }
      },
      {
        "gate": {
          "fact": "Public sector references",
          "test": "at_least",
          "value": "3"
        },
        "result": "pass",
        "note": null,
        "evidence": {
          "name": "Public sector references",
          "value": "3",
          "source": "Signed letters"
        }
      },
      {
        "gate": {
          "fact": "Liability insurance",
          "test": "valid_on_deadline",
          "value": ""
        },
        "result": "pass",
        "note": null,
        "evidence": {
          "name": "Liability insurance",
          "value": "£5m",
          "expires_on": "2027-07-13",
          "source": "Broker''s letter"
        }
      }
    ],
    "eligible_until": "2027-01-22T12:00:00Z",
    "rank": 1,
    "why": "£750,000 at a 45% chance is worth £337,500",
    "slot": {
      "id": "01a2ae9e-f6b3-775f-8381-877ade30d40d",
      "name": "Bid week",
      "hours": 32
    },
    "hours": 32,
    "supersedes": null,
    "rivals": [
      {
        "opportunity_id": "01a2ae9e-f6b3-775f-8381-877853037e26",
        "title": "Parking permits portal",
        "value": {
          "amount": 320000,
          "currency": "GBP"
        },
        "rank": 2,
        "why": "£320,000 at a 60% chance is worth £192,000",
        "reopens_when": [
          {
            "condition": "ranks_higher"
          }
        ]
      },
      {
        "opportunity_id": "01a2ae9e-f6b3-775f-8381-87790f4d5669",
        "title": "Harbour data exchange",
        "value": {
          "amount": 500000,
          "currency": "EUR"
        },
        "rank": null,
        "why": "Its value is in EUR, which is never converted",
        "reopens_when": [
          {
            "condition": "ranks_higher"
          }
        ]
      },
      {
        "opportunity_id": "01a2ae9e-f6b2-71a8-afce-c6c014298021",
        "title": "Patient records migration",
        "value": {
          "amount": 900000,
          "currency": "GBP"
        },
        "rank": null,
        "why": "It fails 2 gates (Turnover and Certificates)",
        "reopens_when": [
          {
            "condition": "gate_passes",
            "gate": {
              "fact": "Turnover",
              "test": "at_least",
              "value": "£1.8m"
            }
          },
          {
            "condition": "gate_passes",
            "gate": {
              "fact": "Certificates",
              "test": "includes",
              "value": "ISO 27001"
            }
          }
        ]
      }
    ],
    "other_rivals": 0
  },
  "custody": {
    "entries": 4,
    "hash": "ca68361025698677314f10aec90223ba52c220db235a9f0d4a776d85ca2d9880"
  },
  "public_key": "e1a98ebd4aeb0886d9c1b1b65a667a9b0d23b85bfbe9be0eba1962370a842ff4",
  "signature": "2678afc21cc86ba25183bac98dddafff12d428049b4d170a1908874b5442dad6e19ef96778ee0497b6980b0beeccb1fa6f30440faf2f4ae6fbbb0f192cc10501"
}
');

INSERT INTO public.pursuit_proposals VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '01a2ae9f-0331-72f9-bacc-4d0878de405f', '{"why": "£750,000 at a 45% chance is worth £337,500", "rank": 1, "slot": {"id": "01a2ae9e-f6b3-775f-8381-877ade30d40d", "name": "Bid week", "hours": 32}, "gates": [{"gate": {"fact": "Turnover", "test": "at_least", "value": "£1m"}, "note": null, "result": "pass", "evidence": {"name": "Turnover", "value": "£1.4m", "source": "Last year''s filed accounts"}}, {"gate": {"fact": "Public sector references", "test": "at_least", "value": "3"}, "note": null, "result": "pass", "evidence": {"name": "Public sector references", "value": "3", "source": "Signed letters"}}, {"gate": {"fact": "Liability insurance", "test": "valid_on_deadline", "value": ""}, "note": null, "result": "pass", "evidence": {"name": "Liability insurance", "value": "£5m", "source": "Broker''s letter", "expires_on": "2027-07-13"}}], "hours": 32, "bidder": "Larkfield Digital", "rivals": [{"why": "£320,000 at a 60% chance is worth £192,000", "rank": 2, "title": "Parking permits portal", "value": {"amount": 320000, "currency": "GBP"}, "reopens_when": [{"condition": "ranks_higher"}], "opportunity_id": "01a2ae9e-f6b3-775f-8381-877853037e26"}, {"why": "Its value is in EUR, which is never converted", "rank": null, "title": "Harbour data exchange", "value": {"amount": 500000, "currency": "EUR"}, "reopens_when": [{"condition": "ranks_higher"}], "opportunity_id": "01a2ae9e-f6b3-775f-8381-87790f4d5669"}, {"why": "It fails 2 gates (Turnover and Certificates)", "rank": null, "title": "Patient records migration", "value": {"amount": 900000, "currency": "GBP"}, "reopens_when": [{"gate": {"fact": "Turnover", "test": "at_least", "value": "£1.8m"}, "condition": "gate_passes"}, {"gate": {"fact": "Certificates", "test": "includes", "value": "ISO 27001"}, "condition": "gate_passes"}], "opportunity_id": "01a2ae9e-f6b2-71a8-afce-c6c014298021"}], "tender": {"buyer": "Ashcombe Vale Council", "title": "Library services platform", "value": {"amount": 750000, "currency": "GBP"}, "source": "Fictional sample", "status": "open", "deadline": "2027-01-22T12:00:00Z", "reference": null, "win_chance": 45, "description": null, "effort_hours": 32}, "revision": 3, "supersedes": null, "proposal_id": "01a2ae9f-0331-72f9-bacc-4d0878de405f", "other_rivals": 0, "eligible_until": "2027-01-22T12:00:00Z", "opportunity_id": "01a2ae9e-f6b3-775f-8381-877787340cf7", "evidence_digest": "79e6fa61fb09d307c634575bfb8576ebf1ceeab8138096956591e8e5bd19b327", "evidence_revision": 2}', 'Ada', NULL);

INSERT INTO public.receipts VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '85d7b8e3-bd92-4aaf-85bb-7d3967f1c0c1', '\xc15b06b6bb3f36bae3c0ad78474e62a7bd80ed2b426609d7fdca31d9d8afd0db', '{"summary":"Shortlisted “Library services platform” (sample) for 32 hours of “Bid week”; none is committed without the owner''s approval.","revision":3,"evidence_revision":2,"sample":true,"capacity":{"total":32,"proposed":32,"approved":0,"committed":0},"slots":[{"id":"01a2ae9e-f6b3-775f-8381-877ade30d40d","name":"Bid week","hours":32}],"proposal":{"id":"01a2ae9f-0331-72f9-bacc-4d0878de405f","digest":"2d6147f4a42c11974b942afa841161ef0d7ace677cc3a167360cbfd4701fbce0","opportunity_id":"01a2ae9e-f6b3-775f-8381-877787340cf7","title":"Library services platform","slot_id":"01a2ae9e-f6b3-775f-8381-877ade30d40d","hours":32,"approval":"awaiting","approval_url":"http://127.0.0.1:8080/pursuits/proposals/01a2ae9f-0331-72f9-bacc-4d0878de405f"},"permits":[]}', '2026-12-25 19:13:06.348095+00');
INSERT INTO public.receipts VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', 'fcbc37b1-75ab-4993-8bc7-dfd4bebd86b8', '\x68faba9d897dfedbf5b7b55251f713bee99baa397ef83dcc41f431aca84bac95', '{"summary":"Issued the permit for “Library services platform” (sample), which commits 32 hours of “Bid week”.","permit":{"id":"01a2ae9f-035c-76fc-87b6-cbeb91a272d7","receipt_id":"01a2ae9f-035c-76fc-87b6-cbecd290f08a","opportunity_id":"01a2ae9e-f6b3-775f-8381-877787340cf7","title":"Library services platform","slot_id":"01a2ae9e-f6b3-775f-8381-877ade30d40d","hours":32,"status":"active"},"granted":true,"historical":false,"receipt_url":"http://127.0.0.1:8080/pursuits/permits/01a2ae9f-035c-76fc-87b6-cbeb91a272d7/receipt.json","revision":4,"evidence_revision":2,"sample":true,"capacity":{"total":32,"proposed":0,"approved":0,"committed":32},"slots":[{"id":"01a2ae9e-f6b3-775f-8381-877ade30d40d","name":"Bid week","hours":32}],"permits":[{"id":"01a2ae9f-035c-76fc-87b6-cbeb91a272d7","receipt_id":"01a2ae9f-035c-76fc-87b6-cbecd290f08a","opportunity_id":"01a2ae9e-f6b3-775f-8381-877787340cf7","title":"Library services platform","slot_id":"01a2ae9e-f6b3-775f-8381-877ade30d40d","hours":32,"status":"active"}]}', '2026-12-25 19:13:06.387752+00');

INSERT INTO public.sealed VALUES ('60534964-6184-4ffd-bf79-e409e6fd56b2', '00000000-0000-0000-0000-000000000000', '3c8fe1d8-61b2-0765-78f1-74f9f6eb0c1a', '\x0fee8eca798e60abb9597b2b48bdb6b32f492f2f64e210140b3f80b933506048045dd6c6658efbf57b6829ed4a79fdf092abdfccd78f81717d3982fe3a2d45bc40ab293972d0b439');
INSERT INTO public.sealed VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', '00000000-0000-0000-0000-000000000000', '3c8fe1d8-61b2-0765-78f1-74f9f6eb0c1a', '\xd4ebd12975cc3de625a4d4774bd9a1b21b03d1b820f91a1ce79cb1b9b01844c54ab7914259c5c09350c10d32cba95c4c62f6bd5f8ebcb8ae940b879c5327346554021d64182257ae');
INSERT INTO public.sealed VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', '00000000-0000-0000-0000-000000000000', '3c8fe1d8-61b2-0765-78f1-74f9f6eb0c1a', '\x43af2991ad352cfadf3309bcb6c454a43e83e5e443e75bc017aa739d0d7e8ce2615c270f2afa3455b9f63d5671da4aed00094a72ae41acc359805b091cfac654036c850218e8a8e1');
INSERT INTO public.sealed VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '00000000-0000-0000-0000-000000000000', '3c8fe1d8-61b2-0765-78f1-74f9f6eb0c1a', '\xf98c1ebb653ccfe517b7cecf1a10d2d8d5891c2214c5c20703e0d0ece7461af6cb8d1379f931d3979e8f7623506ad511c91f165968307a534d9316f0393b8f924aa6c0354c5ee4c1');
INSERT INTO public.sealed VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', '00000000-0000-8000-8000-707572737569', '3c8fe1d8-61b2-0765-78f1-74f9f6eb0c1a', '\xcbe8b6da54153320b5b69e2e3be5d7c94e606bd65b82a6d80be6857fdfb357952b473480eeebc1aeed6101bc2b79c15e3c6b3705d564025f059258f6e2b040e02ddb7118ab2149c8');

INSERT INTO public.workspaces VALUES ('c446ff90-02be-40e2-bc4f-a0903c8b3b94', 'My workspace', NULL, true, true, '2026-12-25 19:13:03.044924+00', '2026-12-25 19:13:03.054259+00', true);
INSERT INTO public.workspaces VALUES ('60534964-6184-4ffd-bf79-e409e6fd56b2', 'The Lees (sample)', NULL, true, true, '2026-12-25 19:13:03.115868+00', '2026-12-25 19:13:03.115868+00', true);
INSERT INTO public.workspaces VALUES ('94791007-013f-4062-adb9-2ac4b84315b2', 'The Chens (sample)', NULL, true, true, '2026-12-25 19:13:03.115868+00', '2026-12-25 19:13:03.115868+00', true);
INSERT INTO public.workspaces VALUES ('e274b4d4-4dc1-408a-8802-964898d8a809', 'The Parks (sample)', NULL, true, true, '2026-12-25 19:13:03.115868+00', '2026-12-25 19:13:03.115868+00', true);

ALTER TABLE ONLY installation.secret
    ADD CONSTRAINT secret_pkey PRIMARY KEY (is_the_one);

ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);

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

ALTER TABLE ONLY public.workshop_notes
    ADD CONSTRAINT workshop_notes_pkey PRIMARY KEY (workspace_id, project_id, id);

ALTER TABLE ONLY public.workshop_parts
    ADD CONSTRAINT workshop_parts_pkey PRIMARY KEY (workspace_id, project_id, id);

ALTER TABLE ONLY public.workshop_projects
    ADD CONSTRAINT workshop_projects_pkey PRIMARY KEY (workspace_id, id);

ALTER TABLE ONLY public.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (workspace_id);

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

CREATE INDEX workspaces_never_written ON public.workspaces USING btree (last_seen_at) WHERE (NOT written);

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

ALTER TABLE ONLY public.workshop_notes
    ADD CONSTRAINT workshop_notes_workspace_id_project_id_fkey FOREIGN KEY (workspace_id, project_id) REFERENCES public.workshop_projects(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.workshop_parts
    ADD CONSTRAINT workshop_parts_workspace_id_project_id_fkey FOREIGN KEY (workspace_id, project_id) REFERENCES public.workshop_projects(workspace_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.workshop_projects
    ADD CONSTRAINT workshop_projects_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(workspace_id) ON DELETE CASCADE;

ALTER TABLE public.approvals ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.briefing_drafts ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.briefing_source_versions ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.briefing_sources ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.briefing_uses ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.briefings ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.claim_links ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.credentials ENABLE ROW LEVEL SECURITY;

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

CREATE POLICY own_workspace ON public.approvals TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.briefing_drafts TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.briefing_source_versions TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.briefing_sources TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.briefing_uses TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.briefings TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.claim_links TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.credentials TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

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

CREATE POLICY own_workspace ON public.pursuit_custody TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.pursuit_desks TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.pursuit_opportunities TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.pursuit_permits TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.pursuit_proposals TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.pursuit_uploads TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.receipts TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

CREATE POLICY own_workspace ON public.sealed TO carryover_app USING ((workspace_id = (NULLIF(current_setting('carryover.workspace'::text, true), ''::text))::uuid));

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

CREATE POLICY worker_lists ON public.jobs FOR SELECT TO carryover_worker USING (true);

CREATE POLICY worker_lists ON public.receipts FOR SELECT TO carryover_worker USING (true);

CREATE POLICY worker_lists ON public.sealed FOR SELECT TO carryover_worker USING (true);

CREATE POLICY worker_lists ON public.workspaces FOR SELECT TO carryover_worker USING (true);

ALTER TABLE public.workshop_notes ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.workshop_parts ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.workshop_projects ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.workspaces ENABLE ROW LEVEL SECURITY;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.approvals TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.briefing_drafts TO carryover_app;

GRANT SELECT,INSERT,DELETE ON TABLE public.briefing_source_versions TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.briefing_sources TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.briefing_uses TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.briefings TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.claim_links TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.credentials TO carryover_app;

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

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.workshop_notes TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.workshop_parts TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.workshop_projects TO carryover_app;

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.workspaces TO carryover_app;

GRANT SELECT(workspace_id) ON TABLE public.workspaces TO carryover_worker;

GRANT SELECT(written) ON TABLE public.workspaces TO carryover_worker;

GRANT SELECT(last_seen_at) ON TABLE public.workspaces TO carryover_worker;

