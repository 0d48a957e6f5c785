// The optional chooser, against a stand-in for Bedrock's Converse API. By the rules, the Parks' swap wins in the sample.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { newFamily, slot } from "../support/between-family.js";
import { Server } from "../support/server.js";
import { until } from "../support/until.js";

/** The running test's mock: the requests that it has had, and how it answers. */
let bedrock;
const mock = createServer(async (request, response) => {
  const body = await text(request);
  const { messages, toolConfig } = JSON.parse(body);
  const [{ toolSpec: tool }] = toolConfig.tools;
  const asked = { request, response, body, toolConfig, tool, question: JSON.parse(messages[0].content[0].text) };
  bedrock.requests.push(asked);
  bedrock.answer(asked);
});

function reply({ response }, status, body) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function pick(asked, option) {
  const [key] = asked.tool.inputSchema.json.required;
  const toolUse = { toolUseId: "tooluse_1", name: asked.tool.name, input: { [key]: option } };
  reply(asked, 200, { output: { message: { role: "assistant", content: [{ toolUse }] } }, stopReason: "tool_use" });
}

const pickFavour = (asked) => pick(asked, asked.question.options.find(({ give }) => give === null).option);
const pickSwap = (asked) => pick(asked, asked.question.options.find(({ give }) => give !== null).option);
const throttle = (asked) => reply(asked, 429, { message: "Too many requests, please wait before trying again." });
const staySilent = () => {};
/** Answers the asker this way, and has a helper offer its swap as the rules would. */
const toAsker = (answer) => (asked) => (asked.question.we_are === "asking" ? answer : pickSwap)(asked);
const sides = () => [...new Set(bedrock.requests.map(({ question }) => question.we_are))].sort();

let server;
before(async () => {
  await once(mock.listen(0, "127.0.0.1"), "listening");
  server = await Server.start({
    CARRYOVER_CHOOSER: "claude",
    AWS_REGION: "us-east-1",
    AWS_BEARER_TOKEN_BEDROCK: "made-up",
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: `http://127.0.0.1:${mock.address().port}`,
  });
});
after(async () => {
  await server?.stop();
  mock.close();
  mock.closeAllConnections();
});

async function askForSoccer(url) {
  const family = await newFamily(url);
  await family.call("load_sample", { domain: "household" });
  const soccer = (await family.events()).find(({ title }) => title === "Maya's soccer");
  const { negotiation_id: id } = await family.call("find_help", { activity: "soccer", date: soccer.start.slice(0, 10) });
  return { family, id, proposal: async () => (await family.reaches("proposal_ready", id)).proposal };
}

function askWith(answer) {
  bedrock = { requests: [], answer };
  return askForSoccer(server.url);
}

async function assertRulesWin({ proposal }) {
  const { family, you_take } = await proposal();
  assert.deepEqual([family, you_take?.task], ["The Parks", "music run"]);
  assert.deepEqual(sides(), ["asking", "helping"]);
}

test("a legal pick changes the winner", async () => {
  const { family, you_take } = await (await askWith(toAsker(pickFavour))).proposal();
  assert.deepEqual([family, you_take], ["The Chens", undefined]);
});

test("a helper's legal pick changes what it offers", async () => {
  const { proposal } = await askWith((asked) => (asked.question.we_are === "helping" ? pickFavour : throttle)(asked));
  const { family, you_take } = await proposal();
  assert.deepEqual([family, you_take], ["The Parks", undefined]);
});

for (const option of [2, -1, 0.5, "the Chens"]) {
  test(`a pick of ${JSON.stringify(option)}, which is not on the list, falls back to the rules`, async () => {
    await assertRulesWin(await askWith((asked) => pick(asked, option)));
  });
}

test("throttling falls back to the rules", async () => {
  await assertRulesWin(await askWith(throttle));
});

test("the household's page says when the chooser has been falling back, until it answers again", async () => {
  const { family, id, proposal } = await askWith(throttle);
  await proposal();
  const page = () => family.call.page("/household/settings");
  assert.match(await page(), /has been falling back.*1 time in a row.*HTTP 429: throttled/s);

  await family.call("cancel_cover", { negotiation_id: id });
  bedrock.answer = pickSwap;
  const soccer = (await family.events()).find(({ title }) => title === "Maya's soccer");
  await family.call("find_help", { activity: "soccer", date: soccer.start.slice(0, 10) });
  await until(page, (html) => !html.includes("has been falling back"));
});

test("silence towards the asker falls back to the rules", async () => {
  await assertRulesWin(await askWith(toAsker(staySilent)));
});

test("silence towards every household falls back to the rules", async () => {
  // The helper's wait for the chooser races the asker's wait for answers, so one sample could pass by luck.
  const samples = await Promise.all([askWith(staySilent), askForSoccer(server.url), askForSoccer(server.url)]);
  for (const sample of samples) await assertRulesWin(sample);
});

test("tools answer while the chooser is silent, and its pick still counts afterwards", async () => {
  const { family, id, proposal } = await askWith(toAsker(staySilent));
  const waiting = await until(() => bedrock.requests.find(({ question }) => question.we_are === "asking"));
  const [{ status }] = await Promise.all([family.status(id), family.call("ledger"), family.addEvent("Dentist", slot("dentist", 30))]);
  assert.equal(status, "negotiating");
  bedrock.answer = toAsker(pickFavour);
  pickFavour(waiting);
  assert.equal((await proposal()).family, "The Chens");
});

test("a request forces one tool call, and holds only wire terms and balances: no title and no name", async () => {
  const { family, proposal } = await askWith(pickSwap);
  await proposal();
  assert.deepEqual(sides(), ["asking", "helping"]);
  const titles = (await family.events()).map(({ title }) => title);
  for (const { request, body, toolConfig, tool, question } of bedrock.requests) {
    assert.match(request.url, /^\/model\/[^/]+\/converse$/);
    assert.equal(request.headers.authorization, "Bearer made-up");
    assert.deepEqual([toolConfig.tools.length, toolConfig.toolChoice], [1, { tool: { name: tool.name } }]);
    assert.deepEqual(titles.filter((title) => body.includes(title)), []);
    assert.doesNotMatch(body, /\b(Ahmad|Park|Lee|Chen|Maya|Zain)s?\b/i);
    // The other households' titles are not ours to list, so every string in the question must be accounted for.
    JSON.stringify(question, (key, value) => {
      if (typeof value === "string") assert.match(`${key}=${value}`, /^(we_are=(asking|helping)|task=(soccer|music) run|when=[\dTZ:-]+)$/);
      return value;
    });
  }
});

// After the test above, since the server remembers.
test("a model that refuses a forced call is asked without, and from then on only so", async () => {
  const refuseForcing = (asked) => reply(asked, 400, { message: 'tool_choice: type "tool" and "any" are not supported for this model.' });
  const isForced = ({ toolConfig }) => "tool" in toolConfig.toolChoice;
  const { proposal } = await askWith((asked) => (isForced(asked) ? refuseForcing : toAsker(pickFavour))(asked));
  assert.equal((await proposal()).family, "The Chens");
  assert.deepEqual(bedrock.requests.filter(({ question }) => question.we_are === "asking").map(isForced), [false]);
});

test("a long CARRYOVER_PACE_MS leaves the request unanswered", async (t) => {
  const paced = await Server.start({ CARRYOVER_PACE_MS: "60000" });
  t.after(() => paced.stop());
  const { family, id } = await askForSoccer(paced.url);
  const { status, feed } = await until(() => family.status(id), (now) => now.status !== "negotiating");
  assert.equal(status, "no_help_found");
  assert.deepEqual(feed.filter((line) => /offered|declined/.test(line.text)), []);
});
