import assert from "node:assert/strict";
import { test } from "node:test";
import { isListening, shows, startProject, useWorkbench } from "../support/browser.js";
import { startGoal } from "../support/goals.js";
import { callerFor, tell } from "../support/overview-pages.js";
import { until } from "../support/until.js";

const bench = useWorkbench();

/** On the console's page, with a stand-in for the browser's speech. */
async function atConsole(t, samples = []) {
  const page = await bench.visitor(t);
  for (const domain of samples) await callerFor(page)("load_sample", { domain });
  await page.addInitScript(() => {
    window.spoken = [];
    speechSynthesis.speak = (utterance) => window.spoken.push(utterance.text);
    window.SpeechRecognition = class {
      start() {
        window.ear = this;
      }
    };
  });
  await page.goto("/console");
  await isListening(page);
  return page;
}

async function twoFamilies(t) {
  const [asker, helper] = [await atConsole(t), await atConsole(t)];
  const [ahmads, parks] = [asker, helper].map(callerFor);
  await ahmads("set_household", { name: "The Ahmads" });
  await parks("set_household", { name: "The Parks" });
  await parks("accept_invite", { invite: (await ahmads("invite_household")).invite });
  const date = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10);
  async function ask(activity, time) {
    await ahmads("add_calendar_event", { title: activity, start: `${date}T${time}`, minutes: 60 });
    const { negotiation_id } = await ahmads("find_help", { activity, date });
    let proposal;
    while (!proposal) ({ proposal } = await ahmads("negotiation_status", { negotiation_id }));
    await ahmads("respond_to_proposal", { proposal_id: proposal.proposal_id, approve: true });
    return { status: async () => (await ahmads("negotiation_status", { negotiation_id })).status, negotiation_id };
  }
  return { helper, ahmads, parks, ask };
}

test("the box opens from any page by keyboard, and the page behind it follows", async (t) => {
  const page = await bench.visitor(t);
  await startProject(page);
  await isListening(page);
  await page.keyboard.press("Control+k");
  await page.locator("#device-line:focus").waitFor();
  await tell(page, "stash six brass screws in the blue tray", "6 brass screws");
  await tell(page, "done", "Open the base");
  await tell(page, "make me a sandwich", /did not understand.*\?/);
  await page.keyboard.press("Escape");
  await shows(page, "#ticket", "1 of 3 done");
  await shows(page, ".timeline", "through MCP");
});

test("it hears, speaks, prepares the briefing, and never approves a bid", async (t) => {
  const page = await atConsole(t, ["briefings", "pursuits"]);
  await page.getByRole("button", { name: "Listen" }).click();
  await page.evaluate(() => [window.ear.onresult({ results: [[{ transcript: "Where was I" }]] }), window.ear.onend()]);
  await shows(page, "#device-log", "where_was_i");
  assert.match((await page.evaluate(() => window.spoken)).at(-1), /^Nothing needs you, and one thing is in progress; the latest is “Volunteer briefing/);

  await tell(page, "prepare the briefing", "confirm it on its page");
  await shows(page, "#inbox-count", "1");
  assert.match(await page.title(), /^\(1\) Console/);
  await tell(page, "find tenders about data", "Open the page");
  await tell(page, "shortlist the best tender", "Shortlisted");
  await tell(page, "yes", "I have not just read a proposal out");
  await tell(page, "approve the bid", "never approved by voice");
  assert.equal((await callerFor(page)("where_was_i")).needs_you.length, 2);
});

test("a request is spoken, its real card follows it, and yes approves what was read out", async (t) => {
  const page = await atConsole(t, ["household"]);
  await tell(page, "I can't take Maya to ballet on Thursday", /The calendar has “Maya's soccer”.*Which do you mean\?/);
  await tell(page, "I can't take Maya to soccer on Thursday", "Yes or no?");
  assert.equal(await page.locator("#device iframe").getAttribute("sandbox"), "allow-scripts");
  await shows(page.frameLocator("#device iframe"), "body", "They take: Maya's soccer");
  await tell(page, "where was I?", "Yes or no?");
  await tell(page, "Yes.", "You have approved");
  await tell(page, "who owes us?", "You are owed favours by the Lees");
  await shows(page.frameLocator("#device iframe"), "body", "Who owes whom");
});

test("incoming proposals are announced one at a time, and each yes is for the one just read out", async (t) => {
  const { helper, ahmads, parks, ask } = await twoFamilies(t);
  const soccer = await ask("soccer", "09:00");
  await shows(helper, "#device-log", /soccer.*Yes or no\?/);
  const [swimming, piano] = [await ask("swimming", "12:00"), await ask("piano", "15:00")];
  await shows(helper, "#inbox-count", "3");
  assert.doesNotMatch(await helper.locator("#device-log").textContent(), /swimming|piano/);

  await tell(helper, "yes", /swimming.*Yes or no\?/);
  while ((await soccer.status()) !== "agreed");
  const { negotiation_id: asked } = await parks("negotiation_status");
  await helper.getByLabel("Say something").fill("ye");
  await ahmads("cancel_cover", { negotiation_id: swimming.negotiation_id });
  await until(() => parks("negotiation_status", { negotiation_id: asked }), ({ status }) => status === "cancelled");
  await tell(helper, "yes", "That proposal no longer stands");
  assert.equal(await piano.status(), "awaiting_other_family");

  await shows(helper, "#device-log", /piano.*Yes or no\?|music.*Yes or no\?/);
  await parks("set_approval_policy", { relay: false });
  await tell(helper, "yes", "only the owner can approve, on the review page. Open the page");
  await tell(helper, "yes", "I have not just read a proposal out");
  await shows(helper, "#device-log", /was withdrawn, so you are not taking the swim/);
});

test("a goal's view only watches from the console, so no wake is sent where no model is", async (t) => {
  const page = await atConsole(t);
  const model = await startGoal(callerFor(page));
  await model.write("commit", { title: "Shelves" });
  await model.write("yield", { summary: "Half are up" });
  await tell(page, "show the goal", "is under way");
  await shows(page.frameLocator("#device iframe"), "body", "This view only watches");
  assert.equal((await model.state()).wake.state, "pending");
});
