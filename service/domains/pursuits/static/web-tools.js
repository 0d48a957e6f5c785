// A page's tools for an agent in the browser. They go through /mcp, where even the owner's cookie
// counts as an assistant's.

import { callTool } from "../../js/app-frame.js";

/** @typedef {{ name: string, description: string, inputSchema: { required?: string[] }, annotations: object }} Tool */
/** @typedef {{ summary?: string, code?: string, message?: string }} Outcome */

/**
 * Never throws: WebMCP would drop the message, so a refusal is a value like any other.
 * @param {string} workspace
 * @param {string} name
 * @param {object} input
 * @returns {Promise<Outcome>}
 */
export async function runTool(workspace, name, input) {
  try {
    const { structuredContent, content } = await callTool(workspace, name, input);
    return structuredContent ?? { isError: true, ...JSON.parse(content?.[0]?.text ?? "") };
  } catch (fault) {
    const cause = fault instanceof Error ? fault.message : String(fault);
    const refusal = { isError: true, code: "unavailable", message: `The call got no answer: ${cause}` };
    return refusal;
  }
}

/**
 * @param {Tool[]} tools
 * @param {(name: string, input: object) => Promise<Outcome>} run
 * @returns {Promise<boolean>} Whether this browser took them.
 */
export async function offerToWebMcp(tools, run) {
  const context = document.modelContext;
  if (!context) return false;
  try {
    for (const tool of tools) await context.registerTool({ ...tool, execute: (input) => run(tool.name, input ?? {}) });
    return true;
  } catch {
    return false;
  }
}
