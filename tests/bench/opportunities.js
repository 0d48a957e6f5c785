// How long it takes to import 10,000 opportunities, and to search and compare them over MCP.

import assert from "node:assert/strict";
import { connect } from "../support/assistant.js";
import { newOwner } from "../support/owner.js";
import { Server } from "../support/server.js";
import { spread, timed } from "../support/timing.js";

const [TENDERS, CALLS, SEARCHES] = [10_000, 100, 5];
const TRADES = ["roofing", "software", "catering", "transport", "cleaning"];
const PROSE = "The authority invites tenders for the supply, delivery and upkeep of the services described in the specification. ";

const tenders = Array.from({ length: TENDERS }, (_, n) => ({
  id: `ocds-bench-${n}`,
  title: `Framework ${n} for ${TRADES[n % TRADES.length]}`,
  buyer: `Council ${n % 300}`,
  amount: 10_000 + ((n * 7919) % 2_000_000),
  deadline: new Date(Date.now() + (10 + (n % 200)) * 86_400_000).toISOString(),
  description: PROSE.repeat(8),
}));

const FILES = {
  CSV: ["Reference,Title,Buyer,Value,Deadline,Description"]
    .concat(tenders.map((each) => `${each.id},${each.title},${each.buyer},£${each.amount},${each.deadline},"${each.description}"`))
    .join("\r\n"),
  OCDS: JSON.stringify({
    releases: tenders.map(({ id, title, buyer, amount, deadline, description }) => ({
      ocid: id,
      id,
      date: "2026-01-05T09:00:00Z",
      tag: ["tender"],
      buyer: { name: buyer },
      tender: { title, description, status: "active", value: { amount, currency: "GBP" }, tenderPeriod: { endDate: deadline } },
    })),
  }),
};

async function assessAll(owner) {
  const edit = async (name, input) =>
    owner(name, { ...input, expected_revision: (await owner("read_evidence")).revision, request_id: crypto.randomUUID() });
  await edit("save_evidence", { name: "Turnover", value: "£3m", source: "Accounts" });
  await edit("save_evidence", { name: "Certificates", value: "ISO 9001, ISO 14001", source: "File" });
  await edit("save_evidence", { name: "Insurance", value: "£5m", source: "Broker", expires_on: "2099-01-01" });
  for (const [index, name] of TRADES.entries()) {
    const gates = [`Turnover at least £${index + 1}m`, "Certificates includes ISO 9001", "Insurance valid on the deadline"];
    await edit("save_gate_set", { name, gates, effort_hours: 24 });
    await edit("apply_gate_set", { name, query: name, all_unassessed: true });
  }
}

const server = await Server.start();
try {
  let owner;
  for (const [name, content] of Object.entries(FILES)) {
    owner = await newOwner(server.url);
    const [reading, { preview }] = await timed(() => owner("preview_import", { name, content }));
    const [saving, { added }] = await timed(() => owner("confirm_import", { digest: preview.digest, request_id: crypto.randomUUID() }));
    assert.equal(added, TENDERS);
    console.log(`${TENDERS} tenders as ${(content.length / 2 ** 20).toFixed(1)} MB of ${name}: preview ${reading.toFixed(0)} ms, import ${saving.toFixed(0)} ms`);
  }
  await assessAll(owner);

  const { client, call } = await connect(server.url, (await owner("create_token", { name: "Bench" })).token);
  for (const [tool, input, total] of [
    ["search_opportunities", {}, TENDERS],
    ["search_opportunities", { query: "catering" }, TENDERS / TRADES.length],
    ["search_opportunities", { query: "upkeep framework", min_value: 1 }, TENDERS],
    ["compare_opportunities", {}, TENDERS],
  ]) {
    const times = [];
    for (let n = 0; n < CALLS; n += 1) {
      const [time, result] = await timed(() => call(tool, input));
      assert.deepEqual([result.total, (result.opportunities ?? result.ranking)[0].eligible], [total, true]);
      times.push(time);
    }
    console.log(`${tool} ${JSON.stringify(input)}: ${spread(times)}`);
  }
  for (const query of ["catering", "upkeep"]) {
    const times = [];
    for (let n = 0; n < SEARCHES; n += 1) {
      const [time, { results }] = await timed(() => call("search", { query }));
      assert.equal(results.length, 20);
      times.push(time);
    }
    console.log(`search for ${query}: ${spread(times)}`);
  }
  await client.close();
} finally {
  await server.stop();
}
