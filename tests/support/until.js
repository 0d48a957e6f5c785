import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";

/** Polls, for up to a minute, until `read` gives something that `isDone`. */
export async function until(read, isDone = Boolean) {
  const deadline = performance.now() + 60_000;
  for (;;) {
    const value = await read();
    if (isDone(value)) return value;
    assert.ok(performance.now() < deadline, `gave up waiting, at ${JSON.stringify(value)}`);
    await pause(25);
  }
}
