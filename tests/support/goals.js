// A scripted model, which knows a goal only as its own last result gave it.

export async function startGoal(call, more = {}) {
  const input = { invocation_key: crypto.randomUUID(), goal: "Sort the shed", ...more };
  const model = {
    input,
    goal: (await call("ui_goal_phase_start_v055", input)).goal,

    async write(verb, words) {
      const { id: goal_id, turn, phases } = model.goal;
      const phase = ["checkpoint", "yield", "complete"].includes(verb) && { phase_id: phases.at(-1).id };
      const tool = ["note", "plan"].includes(verb) ? `${verb}_goal` : `ui_goal_phase_${verb}_v055`;
      const result = await call(tool, { goal_id, turn, ...phase, ...words });
      model.goal = result.goal;
      return result;
    },

    /** Does what the message says, from the message alone. */
    async wakeTo(message) {
      const [, tool, goal_id, wake_id] = message.match(/call (\w+) with goal_id ([\w-]+) and wake_id ([\w-]+)/);
      const result = await call(tool, { goal_id, wake_id });
      model.goal = result.goal;
      return result;
    },

    state: async () => (await call("ui_goal_phase_state_v055", { goal_id: model.goal.id })).goal,
  };
  return model;
}
