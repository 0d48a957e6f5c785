// Anthropic's streamed Messages.

const PREFIX = "mcp__carryover__";
const SEARCH = "ToolSearch";

const blocksOf = (content = []) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const textOf = (content) => blocksOf(content).map((block) => block.text ?? "").join("\n");
const isFromSearch = ({ content }) => blocksOf(content).some((block) => block.type === "tool_reference");

export const anthropic = {
  path: /^\/v1\/messages$/,

  read: ({ messages }) =>
    messages.flatMap(({ role, content }) =>
      blocksOf(content).flatMap((block) => {
        if (block.type === "tool_result") return isFromSearch(block) ? [] : { role: "tool", text: textOf(block.content) };
        if (block.name?.startsWith(PREFIX)) return { role, text: "", tool: block.name.slice(PREFIX.length) };
        return block.type === "text" ? { role, text: block.text } : [];
      }),
    ),

  write({ text, tool, input, tokens = 1 }, { model, tools = [] }) {
    const call = tool && callOf(PREFIX + tool, input, tools);
    const [block, delta] = call
      ? [{ type: "tool_use", id: `toolu_${crypto.randomUUID()}`, name: call.name, input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(call.input) }]
      : [{ type: "text", text: "" }, { type: "text_delta", text }];
    const usage = { input_tokens: call?.name === SEARCH ? 1 : tokens, output_tokens: 1 };
    return [
      { type: "message_start", message: { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model, content: [], usage } },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

// Claude Code shows only a tool's name until the model has searched for it.
function callOf(name, input, tools) {
  return tools.some((tool) => tool.name === name) ? { name, input } : { name: SEARCH, input: { query: `select:${name}` } };
}
