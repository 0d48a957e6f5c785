// What an assistant meets on first contact: the calls that results point to, prompts, and pages that it is asked to open.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { connect } from "../support/assistant.js";
import { newOwner } from "../support/owner.js";
import { Server } from "../support/server.js";
import { until } from "../support/until.js";

const DOMAINS = ["workshop", "briefings", "goals", "household", "pursuits"];

const day = (ahead) => new Date(Date.now() + ahead * 86_400_000).toISOString().slice(0, 10);

let server;
before(async () => (server = await Server.start()));
after(() => server.stop());

async function newcomerTo(t, owner) {
  const assistant = await connect(server.url, (await owner("create_token", { name: "Newcomer" })).token);
  t.after(() => assistant.client.close());
  return assistant;
}

/** Makes a call with what results have given, and words of its own where the schema needs more. A refusal fails the test. */
function use({ call, tools }, name, given) {
  const tool = tools.find((each) => each.name === name);
  assert.ok(tool, `${name} is not listed`);
  const { properties, required = [] } = tool.inputSchema;
  const own = Object.fromEntries(required.map((field) => [field, field === "request_id" ? crypto.randomUUID() : `Words ${crypto.randomUUID()}`]));
  return call(name, { ...own, ...given(properties) });
}

/** Does just what each result says, for so many calls, and returns the tools that it called. */
async function follow(assistant, first, most) {
  const called = [];
  let [next, lease_token] = [{ tool: first.tool, given: () => first.arguments }, undefined];
  while (next && called.length < most) {
    const result = await use(assistant, next.tool, next.given);
    called.push(next.tool);
    lease_token = result.lease_token ?? lease_token;
    const { id, revision, next_tool, draft } = result.briefing ?? {};
    const known = Object.entries({ briefing_id: id, expected_revision: revision, lease_token, digest: draft?.digest });
    if (next_tool) next = { tool: next_tool, given: (fields) => Object.fromEntries(known.filter(([field]) => field in fields)) };
    else next = result.next?.tool && { tool: result.next.tool, given: () => result.next.arguments };
  }
  return called;
}

test("wherever one assistant breaks off, each call that the results point the next one to succeeds", async (t) => {
  const [seen, domains] = [new Set(), new Set()];
  for (const breaksOffAfter of [0, 1, 2, 3, 4, 5]) {
    const owner = await newOwner(server.url);
    for (const domain of DOMAINS.filter((each) => each !== "goals")) await owner("load_sample", { domain });
    await owner("create_goal", { goal: "Build the shed", items: ["Floor", "Walls"] });
    const first = await newcomerTo(t, owner);
    const { recommended, revision } = await first.call("compare_opportunities");
    const { proposal } = await use(first, "shortlist_pursuit", () => ({ opportunity_id: recommended, expected_revision: revision }));
    await owner("approve_pursuit", { proposal_id: proposal.id, digest: proposal.digest, reviewer: "Ada" });
    const soccer = (await first.call("list_calendar", { from: day(0), to: day(14) })).events.find(({ title }) => title === "Maya's soccer");
    await first.call("find_help", { activity: "soccer", date: soccer.start.slice(0, 10) });
    await until(() => first.call("negotiation_status"), (status) => status.proposal);

    for (const [assistant, most] of [[first, breaksOffAfter], [await newcomerTo(t, owner), 12]]) {
      const { needs_you, coming_up, in_progress } = await assistant.call("where_was_i");
      for (const item of [...needs_you, ...coming_up, ...in_progress].filter(({ tool }) => tool)) {
        (await follow(assistant, item, most)).forEach((tool) => seen.add(tool) && domains.add(item.domain));
      }
    }
  }
  assert.deepEqual([...domains].sort(), DOMAINS.toSorted());
  for (const tool of ["take_over", "check_next_source", "confirm_briefing", "resume_goal", "ui_goal_phase_commit_v055", "issue_pursuit_permit"]) {
    assert.ok(seen.has(tool), `nothing led to ${tool}`);
  }
});

test("a prompt carries the person's words, and each result names the server", async (t) => {
  const { client } = await newcomerTo(t, await newOwner(server.url));
  const { messages, _meta } = await client.getPrompt({ name: "start_goal", arguments: { goal: "Sort the shed" } });
  assert.match(messages[0].content.text, /The goal: Sort the shed$/);
  const called = await client.callTool({ name: "where_was_i", arguments: {} });
  assert.deepEqual([_meta, called._meta].map((meta) => meta["io.modelcontextprotocol/serverInfo"].name), ["carryover", "carryover"]);
});

/** A client that can open pages. `onPage` stands for the person, and returns what the client reports. */
async function opening(t, headers, onPage) {
  const options = { capabilities: { elicitation: { url: {} } }, versionNegotiation: { mode: "auto" } };
  const [client, opened] = [new Client({ name: "opener", version: "1" }, options), []];
  client.setRequestHandler("elicitation/create", async ({ params }) => ({ action: await onPage(opened.push(params.url)) }));
  await client.connect(new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { requestInit: { headers } }));
  t.after(() => client.close());
  const call = async (name, input = {}) => JSON.parse((await client.callTool({ name, arguments: input })).content[0].text);
  return { call, opened };
}

test("an approval is opened in the chat, and only the yes on the page counts", async (t) => {
  const owner = await newOwner(server.url);
  await owner("load_sample", { domain: "pursuits" });
  const authorization = `Bearer ${(await owner("create_token", { name: "Opener" })).token}`;
  const { call, opened } = await opening(t, { authorization }, async (time) => {
    if (time === 3) await owner("approve_pursuit", { proposal_id: proposal.id, digest: proposal.digest, reviewer: "Ada" });
    return time === 1 ? "decline" : "accept";
  });
  const { recommended, revision } = await call("compare_opportunities");
  const { proposal } = await call("shortlist_pursuit", { opportunity_id: recommended, expected_revision: revision, request_id: crypto.randomUUID() });
  await Promise.all([call("compare_opportunities"), call("open_workbench")]);
  assert.deepEqual(opened, [proposal.approval_url]);

  const issue = () => call("issue_pursuit_permit", { proposal_id: proposal.id, digest: proposal.digest, request_id: crypto.randomUUID() });
  assert.equal((await issue()).code, "approval_required");
  assert.equal((await issue()).granted, true);
  assert.deepEqual(opened, Array(3).fill(proposal.approval_url));
});

test("a workspace that nobody owns is offered for claiming", async (t) => {
  const ping = await fetch(`${server.url}/mcp`, { method: "POST", body: '{"jsonrpc":"2.0","id":1,"method":"ping"}' });
  const { call, opened } = await opening(t, { cookie: ping.headers.get("set-cookie").split(";")[0] }, () => "cancel");
  assert.match((await call("open_workbench")).url, /\/claim\//);
  assert.equal(opened.length, 1);
  assert.match(await (await fetch(opened[0])).text(), /<form[^>]* method="post"/);
});
