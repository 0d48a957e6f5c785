// Each real client, kept going by the hooks that Carryover's pages give for it.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { Server } from "../support/server.js";
import { CLIENTS } from "./clients.js";
import { AT_START, AT_STOP, COMMIT, COMPLETE, CONSUME, END, FINISH, RESUME, START, callsIn, resultsIn, textOf, worker } from "./worker.js";
import { newWorkspace } from "./workspace.js";

let server;
before(async () => (server = await Server.start()));
after(() => server.stop());

for (const client of CLIENTS) {
  describe(client.id, () => {
    test("carries a goal over a stop, and then over a fresh start", async (t) => {
      const workspace = await newWorkspace(t, server);
      const goal = await workspace.newGoal(["Floor", "Walls"]);
      const terminal = await workspace.terminal(client, goal.url);

      const first = await terminal.askAndClose("Carry on.", worker, (conversation) => callsIn(conversation).length === 5);
      assert.deepEqual(callsIn(first.conversation), [RESUME, COMMIT, COMPLETE, CONSUME, COMMIT], first.output);
      assert.deepEqual(await workspace.standing(goal), ["active", "Floor: completed", "Walls: open"]);

      const second = await terminal.ask("Carry on.", worker);
      assert.equal(second.code, 0, second.output);
      assert.deepEqual(callsIn(second.conversation), [RESUME, COMPLETE, CONSUME, FINISH]);
      assert.deepEqual(await workspace.standing(goal), ["finished", "Floor: completed", "Walls: completed"]);

      assert.ok(!(first.output + second.output).includes(workspace.token), "the token was printed");
      // Codex keeps a copy of its whole environment while it runs, and leaves that behind when it is killed.
      const holders = await terminal.run('grep -rlF --exclude-dir=shell_snapshots -e "$CARRYOVER_TOKEN" . "$HOME"');
      assert.equal(holders.output, "", "the token was stored");
    });

    test("keeps going a goal that its model started and planned, with the Connect page's hooks", async (t) => {
      const workspace = await newWorkspace(t, server);
      const terminal = await workspace.terminal(client, `${server.url}/connect`);

      const { code, output, conversation } = await terminal.ask("Build the shed, as a Carryover goal.", planner);
      assert.equal(code, 0, output);
      assert.deepEqual(await workspace.standing(resultsIn(conversation)[0].goal), ["finished", "Walls: completed", "Roof: completed"]);
    });

    test("is left alone when asked something else, while another terminal has the label's goal", async (t) => {
      const workspace = await newWorkspace(t, server);
      const goal = await workspace.newGoal(["Floor"], { label: "shed" });
      const [working, other] = [await workspace.terminal(client, goal.url), await workspace.terminal(client, goal.url)];

      let aside;
      const { code, output } = await working.ask("Carry on.", async (conversation) => {
        // A wake is waiting now, so there is something to take.
        if (callsIn(conversation).at(-1) === COMPLETE) aside ??= await other.ask("What is six times seven?", () => ({ text: "42" }));
        return worker(conversation);
      });
      assert.equal(code, 0, output);
      assert.equal(aside.code, 0, aside.output);
      assert.match(textOf(aside.conversation), AT_START, "its hooks did not run");
      assert.doesNotMatch(textOf(aside.conversation), AT_STOP);
      assert.equal(aside.conversations.length, 1);
      assert.deepEqual(await workspace.standing(goal), ["finished", "Floor: completed"]);
    });

    test("ends after one answer when the server is away", async (t) => {
      const leaving = await Server.start();
      let terminal;
      try {
        const workspace = await newWorkspace(t, leaving);
        terminal = await workspace.terminal(client, (await workspace.newGoal(["Floor"])).url);
      } finally {
        await leaving.stop();
      }

      const { code, output, conversations } = await terminal.ask("Carry on.", worker);
      assert.equal(code, 0, output);
      assert.ok(output.includes(END.text), output);
      assert.equal(conversations.length, 1);
    });
  });
}

function planner(conversation) {
  const calls = callsIn(conversation);
  if (calls.length === 0) {
    const [, label, terminal] = textOf(conversation).match(/the label ([\w-]+) and the terminal ([\w-]+)/);
    return { tool: START, input: { invocation_key: crypto.randomUUID(), goal: "Build the shed", label, terminal } };
  }
  if (calls.length > 1) return worker(conversation);
  const { id, turn } = resultsIn(conversation)[0].goal;
  // Gemini CLI checks a call against the tool's schema, which has every item as an object.
  return { tool: "plan_goal", input: { goal_id: id, turn, items: [{ title: "Roof", after: ["Walls"] }, { title: "Walls" }] } };
}
