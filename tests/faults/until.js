// Waiting for a condition.

import { setTimeout as pause } from "node:timers/promises";

/** A job that several faults in a row interrupt is put off for 7, 14, 28 and then 56 seconds. */
const PATIENCE_MS = 120_000;

/** Polls until `read` gives something, and resolves to that. */
export async function until(what, read) {
  const deadline = performance.now() + PATIENCE_MS;
  for (let wait = 10; performance.now() < deadline; wait = Math.min(2 * wait, 100)) {
    const value = await read();
    if (value) return value;
    await pause(wait);
  }
  throw new Error(`gave up waiting until ${what}`);
}
