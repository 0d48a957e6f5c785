// A workspace that only wants its answers, and a probe. They have a thread of their own, so that
// the work of sending the load is not counted as waiting.

import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { startGoal } from "../support/goals.js";
import { timed } from "../support/timing.js";
import { caller } from "./site.js";

/** Resolves, once it is under way, to the function that stops it and gives its figures. */
export async function watch(url, owner) {
  const worker = new Worker(import.meta.filename, { workerData: { url, headers: owner.headers } });
  await once(worker, "message");
  const figures = once(worker, "message");
  // If the replica dies, that is for whoever stops this to hear.
  figures.catch(() => {});
  return async () => {
    worker.postMessage("stop");
    return (await figures)[0];
  };
}

if (!isMainThread) {
  const call = caller(workerData.url, workerData.headers);
  let isOver = false;
  parentPort.once("message", () => (isOver = true));

  async function repeat(pause, step) {
    const results = [];
    do {
      results.push(await step(results.length));
      await setTimeout(pause);
    } while (!isOver);
    return results.sort((a, b) => a - b);
  }

  let { project } = await call("create_project", { title: "Lamp", steps: ["Unplug it"], request_id: crypto.randomUUID() });
  async function stash(n) {
    const common = { project_id: project.id, expected_revision: project.revision, request_id: crypto.randomUUID() };
    ({ project } = await call("stash_part", { ...common, name: "Screw", location: `Tin ${n % 5}` }));
  }
  const work = [() => call("where_was_i"), stash, () => call.get(`/workshop/${project.id}`)];

  /** How long after its deadline a wake could be seen. */
  async function wake() {
    const model = await startGoal(call, { recovery_seconds: 2 });
    const deadline = Date.parse(model.goal.recovery_deadline);
    await setTimeout(deadline - Date.now());
    while (!(await model.state()).wake) await setTimeout(100);
    const late = Date.now() - deadline;
    await model.write("stop", { reason: "Measured" });
    return late;
  }

  const probe = async () => (await fetch(`${workerData.url}/healthz`)).text();
  for (const step of [...work, probe]) await step(0);
  parentPort.postMessage("ready");
  const [probes, calls, wakes] = await Promise.all([
    repeat(20, async () => (await timed(probe))[0]),
    repeat(50, async (n) => (await timed(() => work[n % work.length](n)))[0]),
    repeat(0, wake),
  ]);
  parentPort.postMessage({ health: probes.at(-1), p99: calls[Math.ceil(0.99 * calls.length) - 1], wake: wakes.at(-1) });
}
