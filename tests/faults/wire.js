// One attempt at one replica, over keep-alive HTTP.

import { Agent, request } from "node:http";

/** What a load balancer would be called. It is only ever a Host header: every connection goes to 127.0.0.1. */
export const PUBLIC_URL = "http://carryover.test";

const HOST = new URL(PUBLIC_URL).host;
const TIMEOUT_MS = 20_000;
const agent = new Agent({ keepAlive: true });

/** `status` is 0 if no whole answer came. What is a 503 elsewhere is a tool error over MCP, and `isUnavailable` covers both. */
export function send(port, { method = "POST", path, headers, body }) {
  const began = performance.now();
  return new Promise((resolve) => {
    const settle = (status, text, cookies) => {
      const isUnavailable = status === 503 || (status === 200 && path === "/mcp" && MCP.read({ text }).refusal?.code === "unavailable");
      resolve({ port, path, status, isUnavailable, text, cookies, began, ended: performance.now() });
    };
    const fail = (error) => settle(0, error.message);
    const options = { agent, host: "127.0.0.1", port, method, path, headers: { host: HOST, ...headers }, timeout: TIMEOUT_MS };
    const outgoing = request(options, (response) => {
      let text = "";
      response.setEncoding("utf8").on("data", (chunk) => (text += chunk));
      response.on("error", fail).on("end", () => settle(response.statusCode, text, response.headers["set-cookie"]));
    });
    outgoing.on("timeout", () => outgoing.destroy(new Error("timed out")));
    outgoing.on("error", fail).end(body instanceof URLSearchParams ? `${body}` : JSON.stringify(body));
  });
}

/** The owner, with a cookie. `read` gives `{ result }` or `{ refusal }`. */
export const API = {
  name: "JSON API",
  keepsReceipts: true,
  request: ({ cookie }, name, input) => ({ path: `/api/v1/${name}`, headers: { cookie, "content-type": "application/json" }, body: input }),
  read: ({ status, text }) => ({ [status === 200 ? "result" : "refusal"]: JSON.parse(text) }),
};

/** An assistant, with a token. */
export const MCP = {
  name: "MCP",
  keepsReceipts: true,
  request: ({ token }, name, input) => ({
    path: "/mcp",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } },
  }),
  read({ text }) {
    const { result } = JSON.parse(text);
    if (!result) return { refusal: { code: "not_a_tool_result", message: text } };
    return result.isError ? { refusal: JSON.parse(result.content[0].text) } : { result: result.structuredContent };
  },
};

/** Whoever holds a guest's link, whose `path` is part of the input. A form that is taken leads back to the page. */
export const GUEST = {
  name: "a guest's link",
  keepsReceipts: false,
  request: (_, name, { path, ...fields }) => ({
    path,
    headers: { origin: PUBLIC_URL, "content-type": "application/x-www-form-urlencoded" },
    body: new URLSearchParams({ _operation: name, ...fields }),
  }),
  read: ({ status, text }) => (status === 303 ? { result: {} } : { refusal: { code: status, message: text } }),
};
