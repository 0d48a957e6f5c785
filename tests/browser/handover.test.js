// The promise as a whole: work left in all five domains is finished by an assistant that knows nothing of it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isListening, press, shows, startProject, useWorkbench } from "../support/browser.js";
import { startGoal } from "../support/goals.js";
import { callerFor } from "../support/overview-pages.js";

const bench = useWorkbench();

async function leaveWorkUnfinished(page, neighbour) {
  const [call, parks] = [page, neighbour].map(callerFor);
  await startProject(page);
  await page.goto("/briefings");
  await press(page, "Try a fictional briefing");
  await press(page, "One step: take over");
  await press(page, "One step: check programme");

  const model = await startGoal(call);
  await model.write("commit", { title: "Shelves" });
  await model.write("yield", { summary: "Half are up" });

  await call("set_household", { name: "The Ahmads" });
  await parks("set_household", { name: "The Parks" });
  await parks("accept_invite", { invite: (await call("invite_household")).invite });
  const date = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10);
  await parks("add_calendar_event", { title: "Jun's soccer", start: `${date}T16:00`, minutes: 60 });
  await parks("find_help", { activity: "soccer", date });
  let proposal;
  while (!proposal) ({ proposal } = await parks("negotiation_status"));
  await parks("respond_to_proposal", { proposal_id: proposal.proposal_id, approve: true });

  await call("load_sample", { domain: "pursuits" });
  const { recommended, revision } = await call("compare_opportunities");
  await call("shortlist_pursuit", { opportunity_id: recommended, expected_revision: revision, request_id: crypto.randomUUID() });
  await call("set_approval_policy", { relay: false });
}

/** Stands in for a model. Every id that it sends came in a result, and it makes up only its own words. */
function modelOn({ call, tools }) {
  function use(name, given) {
    const { properties, required = [] } = tools.find((tool) => tool.name === name).inputSchema;
    const known = Object.entries({ request_id: crypto.randomUUID(), ...given }).filter(([field]) => field in properties);
    return call(name, { ...Object.fromEntries(required.map((field) => [field, "Done by the new assistant"])), ...Object.fromEntries(known) });
  }
  return async function takeUp({ tool, arguments: given }) {
    let result = await use(tool, given);
    while (result.project?.current_step) {
      result = await use("complete_step", { project_id: result.project.id, expected_revision: result.project.revision });
    }
    for (let lease_token; result.briefing && !result.briefing.draft; lease_token = result.lease_token ?? lease_token) {
      const { id, revision, next_tool } = result.briefing;
      result = await use(lease_token ? next_tool : "take_over", { briefing_id: id, expected_revision: revision, lease_token });
    }
    while (result.next?.tool) {
      // Once it has the turn, the advice names the call that ends the phase, or the goal.
      const { advice, tool: suggested, arguments: ids } = result.next;
      const ending = ids.wake_id ? suggested : advice.match(/ui_goal_phase_(complete|finish)_\w+/)[0];
      result = await use(ending, ids);
    }
  };
}

async function approveOnThePage(page, { url }) {
  await page.goto(url);
  const reviewer = page.getByLabel("Your name");
  if (await reviewer.count()) await reviewer.fill("Ada");
  await press(page, await page.getByRole("button", { name: /^(Approve|Confirm this draft)/ }).textContent());
  await page.locator("#notice").waitFor({ state: "attached" });
}

test("a fresh assistant finishes work in all five domains from where_was_i, with the owner approving on the page", async (t) => {
  const [page, neighbour] = [await bench.visitor(t), await bench.visitor(t)];
  await leaveWorkUnfinished(page, neighbour);
  const home = await page.context().newPage();
  await home.goto("/");
  await isListening(home);
  await shows(home, "#summary", "2 things need you, and 3 things are in progress");

  const assistant = await bench.assistant(t, page);
  assert.match(assistant.client.getInstructions(), /Begin with where_was_i/);
  const [takeUp, approved, told, worked] = [modelOn(assistant), [], [], new Set()];
  for (;;) {
    const { needs_you, in_progress } = await assistant.call("where_was_i");
    if (needs_you.length === 0 && in_progress.every(({ tool }) => tool === "retest_pursuit_permit")) break;
    for (const item of in_progress.filter(({ tool }) => tool !== "retest_pursuit_permit")) {
      await takeUp(item);
      worked.add(item.domain);
    }
    for (const item of needs_you) {
      if (item.notice_id) {
        await assistant.call("dismiss_notice", { notice_id: item.notice_id });
        told.push(item.domain);
        continue;
      }
      await approveOnThePage(page, item);
      approved.push(item.domain);
    }
  }

  worked.delete("household");
  assert.deepEqual([approved.sort(), [...worked].sort()], [["briefings", "household", "pursuits"], ["briefings", "goals", "pursuits", "workshop"]]);
  assert.deepEqual(told.sort(), ["goals", "household"]);
  assert.equal((await assistant.call("list_projects")).projects[0].status, "done");
  assert.equal((await assistant.call("read_workshop")).briefings[0].status, "completed");
  assert.equal((await assistant.call("negotiation_status")).status, "agreed");
  assert.equal((await assistant.call("compare_opportunities")).capacity.committed, 32);
  await page.goto("/goals");
  await shows(page, ".cards", "Finished");
  await home.bringToFront();
  await shows(home, "#summary", "Nothing needs you, and one thing is in progress");
  assert.equal(await home.title(), "Where was I? · Carryover");
});
