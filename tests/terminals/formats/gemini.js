// Gemini's streamed generateContent.

const PREFIX = "mcp_carryover_";

export const gemini = {
  path: /:streamGenerateContent$/,

  read: ({ contents }) =>
    contents.flatMap(({ role, parts }) =>
      parts.flatMap(({ text, functionCall, functionResponse }) => {
        if (functionCall) return { role: "assistant", text: "", tool: functionCall.name.slice(PREFIX.length) };
        if (functionResponse) return { role: "tool", text: functionResponse.response.output ?? functionResponse.response.error };
        return text ? { role: role === "model" ? "assistant" : role, text } : [];
      }),
    ),

  write({ text, tool, input, tokens = 1 }) {
    const part = tool ? { functionCall: { name: PREFIX + tool, args: input } } : { text };
    const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 1, totalTokenCount: tokens + 1 };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata }];
  },
};
