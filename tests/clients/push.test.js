// What a push service receives, and what comes of each way in which it can fail.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startGoal } from "../support/goals.js";
import { newHelper, newOwner } from "../support/owner.js";
import { readVapid, startPushService } from "../support/push-service.js";
import { Server } from "../support/server.js";
import { until } from "../support/until.js";

async function subscribed(t) {
  const [server, service] = await Promise.all([Server.start({ CARRYOVER_PRIVATE_PEERS: "allow" }), startPushService(t)]);
  t.after(() => server.stop());
  const owner = await newOwner(server.url);
  const { public_key } = await owner("get_push_key");
  const { channel_id } = await owner("subscribe_push", service.subscription);
  const channel = async () => (await owner("list_channels")).channels[0];
  const fails = (words) => until(async () => (await channel()).failure?.includes(words));
  return { server, service, owner, public_key, channel, fails, sendTest: () => owner("test_channel", { channel_id }) };
}

test("a push is signed with the workspace's key, and only the browser can read what it says", async (t) => {
  const { server, service, owner, public_key } = await subscribed(t);
  const model = await startGoal(await newHelper(server.url, owner), { goal: "Sort Maya's <b>shed</b>" });
  await model.write("stop", { reason: "語".repeat(4000) });

  const { message, body, headers } = await service.next();
  assert.deepEqual([message.title, message.url], ["Sort Maya's <b>shed</b>", model.goal.url]);
  assert.match(message.body, /^Helper stopped it unfinished: “語語/);
  assert.ok(!body.includes("Maya") && body.length <= 4096, `${body.length} bytes`);
  assert.deepEqual([headers["content-encoding"], headers.ttl], ["aes128gcm", "82800"]);
  const { publicKey, aud, sub, exp } = readVapid(headers.authorization);
  assert.deepEqual([publicKey, aud, sub], [public_key, "http://127.0.0.1", server.url]);
  assert.ok(Date.now() < exp * 1000 && exp * 1000 <= Date.now() + 86_400_000);
});

test("a throttled push is tried again, a refused one is not, and a dead subscription is removed", async (t) => {
  const { server, service, owner, channel, fails, sendTest } = await subscribed(t);
  service.status = 429;
  await sendTest();
  await fails("asked us to slow down");
  service.status = 201;
  await server.restartAfter(1);
  await until(async () => (await channel()).delivered_at);
  assert.equal((await channel()).failure, undefined);

  service.status = 403;
  await sendTest();
  await fails("refused it, with status 403");
  await server.restartAfter(1);
  service.status = 410;
  await sendTest();
  await until(async () => !(await channel()));
  assert.deepEqual(service.tries.map(({ status }) => status).filter((status) => status !== 429), [201, 403, 410]);
  assert.match((await owner("list_history")).history[0].description, /that browser no longer takes it/);
});

test("a push service that keeps silent is given up on for now, and that is shown", async (t) => {
  const { service, fails, sendTest } = await subscribed(t);
  service.status = null;
  await sendTest();
  await fails("too long");
  service.status = 201;
});

test("by default a subscription cannot be a private address, and its keys must be keys", async (t) => {
  const [server, { subscription, tries }] = await Promise.all([Server.start(), startPushService(t)]);
  t.after(() => server.stop());
  const owner = await newOwner(server.url);
  const blamed = (change) => owner("subscribe_push", { ...subscription, ...change }).catch(({ cause }) => cause.field ?? cause.code);
  const endpoint = "https://push.example/1";
  const changes = [{}, { endpoint: subscription.endpoint.replace("http", "https") }, { endpoint, p256dh: "AAAA" }, { endpoint, auth: "AAAA" }, { endpoint }];
  assert.deepEqual(await Promise.all(changes.map(blamed)), ["endpoint", "endpoint", "p256dh", "auth", "push_key_needed"]);
  assert.deepEqual(tries, []);
});
