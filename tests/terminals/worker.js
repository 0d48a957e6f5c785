// A scripted model with no memory: every id that it uses comes from a hook's words or a tool's result.

import assert from "node:assert/strict";

const named = (verb) => `ui_goal_phase_${verb}_v055`;
export const [START, COMMIT, CHECKPOINT, COMPLETE, CONSUME, FINISH] = ["start", "commit", "checkpoint", "complete", "consume", "finish"].map(named);
export const RESUME = "resume_goal";

export const AT_START = /call (\w+) with goal_id ([\w-]+) and terminal ([\w-]+)/;
export const AT_STOP = /Carry on with the Carryover goal.*? call (\w+) with goal_id ([\w-]+) and wake_id ([\w-]+)/s;

export const END = { text: "That is all for now." };

/** Does one item of the plan and ends its turn, so that only a message from Carryover gets the next one done. */
export function worker(conversation) {
  const news = textOf(conversation.slice(conversation.findLastIndex(({ role }) => role === "tool" || role === "assistant") + 1));
  const [wake, start] = [news.match(AT_STOP), news.match(AT_START)];
  if (wake) return { tool: wake[1], input: { goal_id: wake[2], wake_id: wake[3] } };
  if (start) return { tool: start[1], input: { goal_id: start[2], terminal: start[3] } };

  const last = callsIn(conversation).at(-1);
  if (!last || last === COMPLETE) return END;
  const { tool, arguments: input } = resultsIn(conversation).at(-1).next;
  if (tool === CHECKPOINT) return { tool: COMPLETE, input: { ...input, evidence: "It is done." } };
  if (tool === FINISH) return { tool, input: { ...input, evidence: "All of it is done." } };
  return tool ? { tool, input } : END;
}

export const textOf = (conversation) => conversation.map(({ text }) => text).join("\n");
export const callsIn = (conversation) => conversation.flatMap(({ tool }) => tool ?? []);

/** Each client wraps a result in words of its own. */
export function resultsIn(conversation) {
  return conversation
    .filter(({ role }) => role === "tool")
    .map(({ text }) => {
      const result = JSON.parse(text.match(/\{.*\}/s)?.[0] ?? "{}");
      assert.ok(result.next, `a call failed: ${text}`);
      return result;
    });
}
