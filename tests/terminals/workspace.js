// A new workspace, its owner, and terminals that the owner sets up from its pages.

import { setUpOn } from "./page.js";
import { Terminal } from "./terminal.js";

export async function newWorkspace(t, server) {
  // The pages need the cookie, which the owner in ../support keeps to itself.
  const cookie = (await fetch(server.url)).headers.get("set-cookie").split(";")[0];

  async function owner(name, input) {
    const response = await fetch(`${server.url}/api/v1/${name}`, { method: "POST", headers: { cookie }, body: JSON.stringify(input) });
    const result = await response.json();
    if (!response.ok) throw new Error(`${name}: ${result.message}`);
    return result;
  }

  const { token } = await owner("create_token", { name: "Terminal", domains: ["goals"] });
  return {
    owner,
    token,
    newGoal: async (items, more) => (await owner("create_goal", { goal: "Build the shed", items, ...more })).goal,
    terminal: async (client, page) => Terminal.open(t, client, token, await setUpOn(page, cookie, client)),

    /** The goal's status, and then each phase's. */
    async standing({ id }) {
      const { goal } = await owner("ui_goal_phase_state_v055", { goal_id: id });
      return [goal.status, ...goal.phases.map(({ title, status }) => `${title}: ${status}`)];
    },
  };
}
