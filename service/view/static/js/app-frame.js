// The workbench as an MCP Apps host: it calls the real /mcp endpoint, and shows a real view in a
// sandboxed frame.

import { APPS_PROTOCOL, Channel } from "./channel.js";

/** @typedef {import("./channel.js").ToolResult} ToolResult */

/** @type {Promise<{ tools: { name: string, _meta?: { ui?: { resourceUri?: string } } }[] }> | undefined} */
let listed;

/**
 * @param {string} workspace
 * @param {string} method
 * @param {object} params
 * @returns {Promise<any>}
 */
async function request(workspace, method, params) {
  const response = await fetch("/mcp", {
    method: "POST",
    headers: { "content-type": "application/json", "carryover-workspace": workspace },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
  const { result, error, message } = await response.json();
  if (!result) throw new Error(error?.message ?? message);
  return result;
}

/**
 * @param {string} workspace
 * @param {string} name
 * @param {object} input
 * @returns {Promise<ToolResult>}
 */
export function callTool(workspace, name, input) {
  return request(workspace, "tools/call", { name, arguments: input });
}

/**
 * Where this server serves the `ui://` view that the tool names, if it names one.
 * @param {string} workspace
 * @param {string} name
 * @returns {Promise<string | undefined>}
 */
export async function appOf(workspace, name) {
  listed ??= request(workspace, "tools/list", {});
  const list = await listed.catch(() => (listed = undefined));
  const uri = list?.tools.find((tool) => tool.name === name)?._meta?.ui?.resourceUri;
  return uri?.replace(/^ui:\/\/carryover\/(.*)\.html$/, "/apps/$1");
}

/**
 * @param {Element} place
 * @param {object} app
 * @param {string} app.path Where its document is served.
 * @param {string} app.title
 * @param {string} app.workspace
 * @param {string[]} app.tools Those that it may call.
 * @param {object} app.input Of the call that opened it.
 * @param {ToolResult} app.result Of that call.
 * @param {(text: string) => void} [app.onMessage] Without it, the view is told that this host takes no messages.
 */
export function showApp(place, { path, title, workspace, tools, input, result, onMessage }) {
  const frame = Object.assign(document.createElement("iframe"), { src: path, title });
  frame.sandbox.add("allow-scripts");
  place.replaceChildren(frame);
  if (!frame.contentWindow) return;

  const channel = new Channel(frame.contentWindow, {
    "ui/initialize": () => ({
      protocolVersion: APPS_PROTOCOL,
      hostInfo: { name: "carryover-workbench", version: "1" },
      hostCapabilities: { serverTools: {}, ...(onMessage && { message: { text: {} } }) },
      hostContext: {},
    }),
    "ui/notifications/initialized"() {
      channel.notify("ui/notifications/tool-input", { arguments: input });
      channel.notify("ui/notifications/tool-result", result);
    },
    "ui/notifications/size-changed": ({ height }) => void (frame.height = height),
    "ui/message": ({ content }) => void onMessage?.(content[0].text),
    "ui/open-link"({ url }) {
      const { pathname } = new URL(url);
      if (pathname === location.pathname) scrollTo(0, 0);
      else location.pathname = pathname;
    },
    "tools/call"({ name, arguments: given }) {
      if (tools.includes(name)) return callTool(workspace, name, given);
      return { isError: true, content: [{ type: "text", text: JSON.stringify({ code: "not_offered", message: "This host does not offer that tool." }) }] };
    },
  });
}
