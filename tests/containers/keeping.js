// What every compose stack must do.

import assert from "node:assert/strict";
import { connect } from "../support/assistant.js";
import { newToken } from "../support/server.js";

export async function assertKeepsWorkThroughAKill(url, compose) {
  const token = await newToken(url);
  const first = await connect(url, token);
  await first.call("create_project", { title: "Lamp", steps: ["Unplug it"], request_id: crypto.randomUUID() });
  await first.change("pause_project", { next_action: "find the fuse" });
  // Its keys are sealed, so the stack comes back only if the secret does.
  await first.call("load_sample", { domain: "household" });
  await first.client.close();

  await compose("kill");
  await compose("down");
  await compose("up", "--wait");

  const second = await connect(url, token);
  assert.equal((await second.call("get_resume_briefing")).checkpoint.next_action, "find the fuse");
  await second.client.close();
}
