// What a goal remembers reaches a model that has lost it, or never had it.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Server } from "../support/server.js";
import { CLIENTS } from "./clients.js";
import { COMMIT, COMPLETE, RESUME, callsIn, resultsIn, textOf, worker } from "./worker.js";
import { newWorkspace } from "./workspace.js";

const NOTE = "note_goal";
const INSTRUCTION = "Use screws, not nails.";

let server;
before(async () => (server = await Server.start()));
after(() => server.stop());

/** A worker that pins a note once it has committed to a phase. */
const pinning = (text) => (conversation) => {
  if (callsIn(conversation).at(-1) !== COMMIT) return worker(conversation);
  const { id, turn } = resultsIn(conversation).at(-1).goal;
  return { tool: NOTE, input: { goal_id: id, turn, text } };
};

const textsOf = (list = []) => list.map(({ text }) => text);

test("each client hands over to the next, which gets the notes and the owner's instruction", async (t) => {
  const workspace = await newWorkspace(t, server);
  const goal = await workspace.newGoal(["Floor", "Walls", "Roof"]);
  await workspace.owner("steer_goal", { goal_id: goal.id, text: INSTRUCTION });
  const terminals = [];
  for (const client of CLIENTS) terminals.push(await workspace.terminal(client, goal.url));

  const pinned = [];
  function assertBriefed({ conversation }) {
    const { notes, instructions } = resultsIn(conversation)[0];
    assert.deepEqual([textsOf(notes), textsOf(instructions)], [pinned, [INSTRUCTION]]);
  }
  for (const terminal of terminals) {
    const note = `Measure twice, says ${terminal.client.id}.`;
    const turn = await terminal.askAndClose("Carry on.", pinning(note), (conversation) => callsIn(conversation).includes(COMPLETE));
    assert.deepEqual(callsIn(turn.conversation), [RESUME, COMMIT, NOTE, COMPLETE], turn.output);
    assertBriefed(turn);
    pinned.push(note);
  }
  assertBriefed(await terminals[0].ask("Carry on.", worker));
  assert.deepEqual(await workspace.standing(goal), ["finished", "Floor: completed", "Walls: completed", "Roof: completed"]);
});

// Gemini CLI has no hook after compaction.
for (const client of CLIENTS.filter(({ compactsWith }) => compactsWith)) {
  test(`${client.id} is told of the goal and its notes again after compaction`, async (t) => {
    const workspace = await newWorkspace(t, server);
    const goal = await workspace.newGoal(["Floor"]);
    const terminal = await workspace.terminal(client, goal.url);
    const note = "The ground slopes to the north.";

    const { code, output, conversations } = await terminal.ask("Carry on.", (conversation) => {
      if (client.compactsWith.test(textOf(conversation))) return { text: "<summary>Some work was done.</summary>" };
      const answer = pinning(note)(conversation);
      // A context that seems full makes the client compact it.
      return answer.tool === NOTE ? { ...answer, tokens: 990_000 } : answer;
    });
    assert.equal(code, 0, output);
    const summarised = conversations.findIndex((conversation) => client.compactsWith.test(textOf(conversation)));
    assert.ok(summarised > 0, "it did not compact");
    // A client may keep the latest result, so only the hook's own words count.
    const told = textOf(conversations[summarised + 1].filter(({ role }) => role !== "tool"));
    assert.match(told, /This terminal is working on a Carryover goal/);
    assert.ok(told.includes(note), told);
    assert.deepEqual(await workspace.standing(goal), ["finished", "Floor: completed"]);
  });
}
