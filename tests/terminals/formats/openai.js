// OpenAI's streamed Responses.

const textsOf = (content) => (typeof content === "string" ? [content] : content.map((part) => part.text ?? ""));

export const openai = {
  path: /^\/v1\/responses$/,

  read: ({ input }) =>
    input.flatMap((item) => {
      if (item.type === "function_call") return { role: "assistant", text: "", tool: item.name };
      if (item.type === "function_call_output") return { role: "tool", text: textsOf(item.output).join("\n") };
      return item.type === "message" ? textsOf(item.content).map((text) => ({ role: item.role, text })) : [];
    }),

  write({ text, tool, input, tokens = 1 }) {
    const id = crypto.randomUUID();
    const item = tool
      ? { type: "function_call", call_id: `call_${id}`, namespace: "mcp__carryover", name: tool, arguments: JSON.stringify(input) }
      : { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
    const usage = { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage } },
    ];
  },
};
