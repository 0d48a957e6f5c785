// The two tools on the official TypeScript SDK: stateless, with JSON answers, in two processes.
// Schemas are built once, and there is no web framework. It prints its port.

import cluster from "node:cluster";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { z } from "zod";
import { getResumeBriefing, stashPart } from "./tools.js";

const label = z.string().trim().min(1).max(200);
const TOOLS = [
  ["get_resume_briefing", getResumeBriefing, z.object({ project_id: z.uuid() })],
  ["stash_part", stashPart, z.object({ project_id: z.uuid(), expected_revision: z.int(), request_id: z.string().min(8).max(100), name: label, location: label, quantity: z.int().min(1).default(1) })],
];
// Otherwise each request would build a validator of its own.
const jsonSchemaValidator = new AjvJsonSchemaValidator();

async function answer(request, response) {
  const server = new McpServer({ name: "baseline", version: "1" }, { jsonSchemaValidator });
  for (const [name, run, inputSchema] of TOOLS) {
    server.registerTool(name, { inputSchema }, async (input) => {
      const result = await run(request.headers.authorization, input);
      return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent: result };
    });
  }
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  response.on("close", () => server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, await json(request));
}

if (cluster.isPrimary) {
  const [[{ port }]] = await Promise.all([cluster.fork(), cluster.fork()].map((worker) => once(worker, "listening")));
  console.log(JSON.stringify(port));
} else {
  createServer(answer).listen(0, "127.0.0.1");
}
