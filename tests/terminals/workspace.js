// A new workspace, its owner, and terminals that the owner sets up from its pages.

import { newOwner } from "../support/owner.js";
import { setUpOn } from "./page.js";
import { Terminal } from "./terminal.js";

export async function newWorkspace(t, server, limits = { domains: ["goals"] }) {
  const owner = await newOwner(server.url);
  const { token } = await owner("create_token", { name: "Terminal", ...limits });
  return {
    owner,
    token,
    newGoal: async (items, more) => (await owner("create_goal", { goal: "Build the shed", items, ...more })).goal,
    terminal: async (client, page) => Terminal.open(t, client, token, setUpOn(await owner.page(page), client)),

    /** The goal's status, and then each phase's. */
    async standing({ id }) {
      const { goal } = await owner("ui_goal_phase_state_v055", { goal_id: id });
      return [goal.status, ...goal.phases.map(({ title, status }) => `${title}: ${status}`)];
    },
  };
}
