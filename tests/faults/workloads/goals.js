// A model takes a goal through three phases and as many wakes, pins a note, and finishes it.

const tool = (verb) => `ui_goal_phase_${verb}_v055`;

export const mostRounds = 150;

export const effects = {
  goal: "SELECT workspace_id, text FROM goals",
  phase: `SELECT workspace_id, title FROM goal_phases
          UNION ALL SELECT workspace_id, work->'open_phase'->>'title' FROM goals WHERE work->'open_phase' <> 'null'`,
  checkpoint: "SELECT workspace_id, last_checkpoint FROM goal_phases",
  evidence: "SELECT workspace_id, ending FROM goal_phases WHERE status = 'completed'",
  "goal note": "SELECT workspace_id, note->>'text' FROM goals, jsonb_array_elements(brief->'notes') note",
  "consumed wake": "SELECT workspace_id, wake_id FROM goal_turns",
  "later turn": "SELECT workspace_id, text FROM goals, generate_series(2, turn)",
  finish: "SELECT workspace_id, work->'standing'->'finished'->>'evidence' FROM goals WHERE status = 'finished'",
};

export async function round(client, workspace) {
  const text = workspace.mark();
  // The longest wait, so that no outage wakes the watchdog.
  let { goal } = await client.write(workspace, tool("start"), { invocation_key: text, goal: text, recovery_seconds: 86_400 }, [["goal", text]]);

  async function write(verb, input, ...effects) {
    ({ goal } = await client.write(workspace, tool(verb), { goal_id: goal.id, ...input }, effects));
  }

  const note = workspace.mark();
  await client.write(workspace, "note_goal", { goal_id: goal.id, turn: goal.turn, text: note }, [["goal note", note]]);
  for (let phase = 0; phase < 3; phase += 1) {
    const [{ turn }, title, summary, evidence] = [goal, workspace.mark(), workspace.mark(), workspace.mark()];
    await write("commit", { turn, title }, ["phase", title]);
    const phase_id = goal.phases.at(-1).id;
    await write("checkpoint", { turn, phase_id, summary }, ["checkpoint", summary]);
    await write("complete", { turn, phase_id, evidence }, ["evidence", evidence]);
    await write("consume", { wake_id: goal.wake.id }, ["consumed wake", goal.wake.id], ["later turn", text]);
  }

  const [title, evidence] = [workspace.mark(), workspace.mark()];
  await write("finish", { turn: goal.turn, evidence }, ["finish", evidence], ["notice", `goal_ended ${goal.id}`]);
  await client.writeInVain("goal_closed", workspace, tool("commit"), { goal_id: goal.id, turn: goal.turn, title }, [["phase", title]]);
}
