// The `carryover goal run` lines on a goal's page, with each real client.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Server } from "../support/server.js";
import { CLIENTS } from "./clients.js";
import { COMMIT, COMPLETE, CONSUME, FINISH, callsIn, worker } from "./worker.js";
import { newWorkspace } from "./workspace.js";

let server;
before(async () => (server = await Server.start()));
after(() => server.stop());

for (const client of CLIENTS) {
  test(`the page's line finishes a goal with a fresh ${client.id} for each turn`, async (t) => {
    const workspace = await newWorkspace(t, server);
    const goal = await workspace.newGoal(["Floor", "Walls"]);
    // The hooks are there too, and must not keep the runner's assistant going.
    const terminal = await workspace.terminal(client, goal.url);

    const { code, output, conversations } = await terminal.run(terminal.setUp.run(), worker);
    assert.equal(code, 0, output);
    assert.deepEqual(await workspace.standing(goal), ["finished", "Floor: completed", "Walls: completed"]);
    const turns = conversations.map(callsIn).filter((calls) => [COMPLETE, FINISH].includes(calls.at(-1)));
    assert.deepEqual(turns, [[CONSUME, COMMIT, COMPLETE], [CONSUME, COMMIT, COMPLETE], [CONSUME, FINISH]]);
  });
}
