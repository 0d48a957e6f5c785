import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { CLIENTS, briefingRunner, connect } from "../support/assistant.js";
import { Server, newToken } from "../support/server.js";

test("two official clients hand a briefing over, with the server killed in between", async (t) => {
  const server = await Server.start();
  const token = await newToken(server.url);
  const [one, other] = await Promise.all(Object.values(CLIENTS).map((kind) => connect(server.url, token, kind)));
  t.after(async () => {
    await Promise.all([one.client.close(), other.client.close()]);
    await server.stop();
  });

  await one.call("load_sample", { domain: "briefings" });
  const started = await one.call("start_briefing", { request_id: crypto.randomUUID() });
  const [ada, bo] = [briefingRunner(one.call, "Ada", started), briefingRunner(other.call, "Bo", started)];
  await ada.takeOver();
  const checked = [(await ada.work("check_next_source")).checked];

  await server.killAndRestart();

  await bo.takeOver();
  await assert.rejects(ada.work("check_next_source"), /"code":"old_runner"/);
  checked.push((await bo.work("check_next_source")).checked, (await bo.work("check_next_source")).checked);
  const first = (await bo.work("prepare_briefing")).briefing.draft;

  const { source } = await one.call("read_workshop", { source_id: "venue" });
  const text = source.text.replace("West door", "East door");
  await one.call("save_source", { source_id: "venue", expected_version: 1, text, request_id: crypto.randomUUID() });
  await assert.rejects(bo.write("confirm_briefing", { digest: first.digest }), /"code":"draft_changed"/);
  await bo.takeOver();
  checked.push((await bo.work("check_next_source")).checked);
  const { digest } = (await bo.work("prepare_briefing")).briefing.draft;
  await bo.write("confirm_briefing", { digest });

  assert.deepEqual(checked, ["programme", "venue", "people", "venue"]);
  const headers = { authorization: `Bearer ${token}` };
  const file = await (await fetch(`${server.url}/briefings/${started.briefing.id}/download`, { headers })).text();
  assert.match(file, /East door \[venue v2\]/);
  assert.equal(createHash("sha256").update(file).digest("hex"), digest);
});
