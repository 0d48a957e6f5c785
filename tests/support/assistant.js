// The official TypeScript clients. Each checks every result against the tool's output schema.

import assert from "node:assert/strict";
import * as current from "@modelcontextprotocol/client";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OlderTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const INFO = { name: "test-assistant", version: "1" };

export const CLIENTS = {
  "@modelcontextprotocol/sdk": { make: () => new OlderClient(INFO), Transport: OlderTransport, speaks: "2025-11-25" },
  "@modelcontextprotocol/client": {
    make: () => new current.Client(INFO, { versionNegotiation: { mode: "auto" } }),
    Transport: current.StreamableHTTPClientTransport,
    speaks: "2026-07-28",
  },
};

export async function connect(url, token, kind = CLIENTS["@modelcontextprotocol/client"]) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const [client, transport] = [kind.make(), new kind.Transport(new URL(`${url}/mcp`), { requestInit: { headers } })];
  await client.connect(transport);
  const { tools } = await client.listTools();

  async function call(name, input = {}) {
    const result = await client.callTool({ name, arguments: input });
    assert.equal(result.isError, false, result.content[0].text);
    return result.structuredContent;
  }

  /** Changes the project last touched. */
  async function change(name, input = {}) {
    const [project] = (await call("list_projects")).projects;
    const common = { project_id: project.id, expected_revision: project.revision, request_id: crypto.randomUUID() };
    return call(name, { ...common, ...input });
  }

  return { client, transport, tools, call, change };
}

/** A runner of one briefing. It reads the newest revision before each write. */
export function briefingRunner(call, runner, { briefing: { id } }) {
  let token;
  async function write(name, input = {}) {
    const { revision } = (await call("read_workshop", { briefing_id: id })).briefing;
    return call(name, { briefing_id: id, expected_revision: revision, request_id: crypto.randomUUID(), ...input });
  }
  return {
    write,
    takeOver: async () => (token = (await write("take_over", { runner })).lease_token),
    work: (name, input) => write(name, { lease_token: token, ...input }),
  };
}
