import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { CLIENTS, briefingRunner, connect } from "../support/assistant.js";
import { startGoal } from "../support/goals.js";
import { newOwner } from "../support/owner.js";
import { TINY_PHOTO } from "../support/photo.js";
import { Server, newToken } from "../support/server.js";

let server;
before(async () => (server = await Server.start()));
after(() => server.stop());

/** Plays both the model and the view. */
async function runGoal(call) {
  const model = await startGoal(call);
  const { invocation_key, id: goal_id } = model.goal;
  const { generation } = await call("ui_goal_phase_controller_attach_v059", { invocation_key, controller_id: "view" });
  const view = (verb, input) => call(`ui_goal_phase_resume_${verb}_v055`, { goal_id, controller_id: "view", generation, ...input });
  await model.write("commit", { title: "Shelves" });
  await model.write("checkpoint", { summary: "One is up" });
  await model.write("yield", { summary: "Two are up" });
  const wake_id = (await view("acquire")).goal.wake.id;
  const { message } = await view("prepare", { wake_id });
  await view("ack", { wake_id });
  await model.wakeTo(message);
  await model.write("plan", { items: [{ title: "Shelves" }] });
  await model.write("note", { text: "Mind the wasps" });
  model.goal = (await call("resume_goal", { goal_id })).goal;
  await model.write("complete", { evidence: "A photo of three" });
  await model.write("finish", { evidence: "The floor is clear" });
  assert.equal((await model.state()).status, "finished");
  await (await startGoal(call)).write("stop", { reason: "Not today" });
}

async function putItBack(client, call, change) {
  const { photo_id } = await change("add_photo", { image: TINY_PHOTO });
  assert.equal((await client.callTool({ name: "get_photo", arguments: { photo_id } })).content[1].mimeType, "image/jpeg");
  await change("complete_step");
  await change("start_reassembly");
  assert.match((await call("search", { query: "red wire" })).results[0].title, /Lamp/);
}

async function askAGuest(call, request) {
  const { url, negotiation_id } = await call("create_cover_link", request);
  await fetch(url, { method: "POST", body: new URLSearchParams({ _operation: "respond_to_proposal", approve: true }) });
  const { proposal } = await call("negotiation_status", { negotiation_id });
  await call("respond_to_proposal", { proposal_id: proposal.proposal_id, approve: true });
  await call("report_run", { negotiation_id, message: "Thank you" });
  const { runs, messages } = await call("negotiation_status", { negotiation_id });
  assert.deepEqual([runs.length, messages.length], [2, 1]);
  assert.equal((await call("revoke_cover_link", { negotiation_id })).status, "cancelled");
}

async function askForCover(call) {
  assert.equal((await call("negotiation_status")).status, undefined);
  await call("load_sample", { domain: "household" });
  const day = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
  const { event_id } = await call("add_calendar_event", { title: "Dentist", start: `${day(20)}T09:00`, minutes: 30 });
  await call("edit_calendar_event", { event_id, repeat: "weekly" });
  await call("skip_occurrence", { event_id, date: day(27) });
  await call("set_handover", { event_id, handover: { children: "Maya", phone: "07700 900123" } });
  await askAGuest(call, { event_id, date: day(20), repeat_until: day(34), name: "Gran" });
  const [soccer] = (await call("list_calendar", { from: day(0), to: day(9) })).events;
  const { negotiation_id } = await call("find_help", { activity: "soccer", date: soccer.start.slice(0, 10) });
  let proposal;
  while (!proposal) ({ proposal } = await call("negotiation_status", { negotiation_id }));
  await call("respond_to_proposal", { proposal_id: proposal.proposal_id, approve: true });
  assert.equal((await call("cancel_cover", { negotiation_id })).status, "cancelled");
  assert.equal((await call("ledger")).ask_first, "The Lees");
}

async function decideABid(call, owner) {
  await call("load_sample", { domain: "pursuits" });
  assert.equal((await call("search_opportunities", { min_value: 700_000 })).total, 2);
  const [{ id }] = (await call("search_opportunities", { query: "harbour" })).opportunities;
  assert.equal((await call("get_opportunity", { opportunity_id: id })).opportunity.gates[0].result, "pass");
  assert.equal((await call("read_evidence")).profile.name, "Larkfield Digital");
  const { triage } = await call("propose_triage", { verdicts: [{ opportunity_id: id, verdict: "no_bid", reason: "Abroad" }] });
  await owner("approve_triage", { triage_id: triage.id, digest: triage.digest });
  const { recommended, revision } = await call("compare_opportunities");
  const { proposal } = await call("shortlist_pursuit", { opportunity_id: recommended, expected_revision: revision, request_id: crypto.randomUUID() });
  const exactly = { proposal_id: proposal.id, digest: proposal.digest };
  await owner("approve_pursuit", { ...exactly, reviewer: "Ada" });
  const request = { ...exactly, request_id: crypto.randomUUID() };
  const { permit } = await call("issue_pursuit_permit", request);
  await owner("revise_sample_evidence");
  assert.equal((await call("issue_pursuit_permit", request)).historical, true);
  assert.deepEqual((await call("retest_pursuit_permit", { receipt_id: permit.receipt_id })).would_displace, permit);
}

for (const [name, kind] of Object.entries(CLIENTS)) {
  describe(name, () => {
    async function assistant(t, token) {
      const connected = await connect(server.url, token, kind);
      t.after(() => connected.client.close());
      return connected;
    }

    test(`calls every tool over ${kind.speaks}, and each result fits its schema`, async (t) => {
      const owner = await newOwner(server.url);
      const { client, transport, tools, call, change } = await assistant(t, (await owner("create_token", { name: "Helper" })).token);
      assert.equal(transport.protocolVersion, kind.speaks);
      const called = new Set();
      const callTool = client.callTool.bind(client);
      client.callTool = (request) => (called.add(request.name), callTool(request));

      await call("load_sample", { domain: "workshop" });
      const creation = { title: "Lamp", steps: ["Unplug it", "Open it"], request_id: crypto.randomUUID() };
      const { project } = await call("create_project", creation);
      await change("complete_step");
      await change("undo_completion");
      await change("add_note", { text: "red wire on top" });
      await change("edit_project", { add_steps: ["Close it"] });
      await change("stash_part", { name: "Brass screws", location: "blue tray", quantity: 6 });
      await change("pause_project", { reason: "the phone rang" });
      await change("resume_project");

      const briefing = await call("get_resume_briefing");
      assert.equal(briefing.checkpoint.reason, "the phone rang");
      assert.equal((await call("find_parts", { query: "screw" })).parts[0].location, "blue tray");
      assert.equal((await call("get_project", { project_id: project.id })).project.history.length, 8);
      assert.match((await call("open_workbench")).url.replace(server.url, ""), /^\/w\/[0-9a-f]{32}\/$/);
      const replay = await call("create_project", creation);
      assert.deepEqual([replay.replayed, replay.project, replay.original_result.project], [true, briefing.project, project]);
      const { source } = await call("save_source", { title: "Rota", text: "Lead: Ana", request_id: crypto.randomUUID() });
      const runner = briefingRunner(call, "Ada", await call("start_briefing", { request_id: crypto.randomUUID() }));
      await runner.takeOver();
      assert.equal((await runner.work("check_next_source")).checked, source.id);
      await runner.write("edit_briefing", { title: "Fair" });
      await runner.work("prepare_briefing");
      const quotes = ["Lead", "Ana"].map((quote) => ({ source_id: source.id, quote }));
      await runner.write("flag_conflict", { about: "Who leads", quotes });
      const sections = [{ heading: "People", statements: [{ text: "Ana leads.", quotes }] }];
      const { digest } = (await runner.work("compose_briefing", { sections })).briefing.draft;
      await runner.write("confirm_briefing", { digest });
      await runner.write("withdraw_permission");
      assert.equal((await call("read_workshop", { source_id: source.id })).source.facts[0].value, "Ana");
      await runGoal(call);
      await askForCover(call);
      await decideABid(call, owner);
      assert.deepEqual((await call("where_was_i")).in_progress.map(({ domain }) => domain), ["pursuits", "workshop", "workshop"]);
      const { needs_you, as_of } = await call("where_was_i", { domain: "goals" });
      assert.deepEqual(needs_you.map(({ next_step }) => next_step), ["Helper stopped it unfinished: “Not today”", "Helper says that it is finished. Look at the evidence."]);
      await call("dismiss_notice", { notice_id: needs_you[0].notice_id });
      const later = await call("where_was_i", { domain: "goals", since: as_of });
      assert.deepEqual([later.needs_you.length, later.changed.length], [1, 1]);
      await putItBack(client, call, change);
      assert.deepEqual(tools.map((tool) => tool.name).filter((name) => !called.has(name)), []);
    });

    test("gets a refusal as a result that it can read", async (t) => {
      const { client } = await assistant(t, await newToken(server.url));
      const result = await client.callTool({ name: "get_project", arguments: { project_id: crypto.randomUUID() } });
      assert.deepEqual([result.isError, JSON.parse(result.content[0].text).code], [true, "not_found"]);
    });

    test("with no token, can list the tools but is told what to do when it calls one", async (t) => {
      const { tools, call } = await assistant(t, undefined);
      assert.ok(tools.length > 0);
      const creation = { title: "Lost", steps: ["a"], request_id: crypto.randomUUID() };
      for (const attempt of [1, 2]) {
        await assert.rejects(call("create_project", creation), /Create a token at http.*\/connect/, `attempt ${attempt}`);
      }
    });
  });
}
