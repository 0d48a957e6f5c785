// Runs each heavy case beside a quiet workspace, and then all at once. It prints what it measures,
// and fails only on a wrong answer or a replica that dies. HEAVY=word runs the cases with that word.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { timed } from "../support/timing.js";
import { CASES } from "./cases.js";
import { watch } from "./quiet.js";
import { Site } from "./site.js";

const site = await Site.start();
const misses = [];

async function measure(name, cases, { mostMore = Infinity, mostP99 = Infinity }) {
  await site.restart({ limited: false });
  const loads = [];
  for (const { prepare } of cases) loads.push(await prepare(site));
  await site.restart({ limited: true });
  const stop = await watch(site.url, await site.owner());
  await setTimeout(3000);
  await site.forgetPeak();
  const idle = (await site.memory()).now;

  const [time, outcomes] = await timed(() => Promise.allSettled(loads.map((load) => load())));
  const [{ peak }, { health, p99, wake }] = [await site.memory(), await stop()];
  const remarks = outcomes.map(({ value, reason }) => (reason ? assert.fail(reason) : value));
  const figures = [
    ["peak", peak, 400, "MB"],
    ["over idle", peak - idle, mostMore, "MB"],
    ["/healthz", health, 100, "ms"],
    ["quiet p99", p99, mostP99, "ms"],
    ["wake", wake, 2000, "ms late"],
  ];
  if (cases.length > 1) {
    await setTimeout(15_000);
    figures.push(["afterwards", (await site.memory()).now, 100, "MB"]);
  }
  const written = ([what, value, , unit]) => `${what} ${value.toFixed(value < 10 ? 1 : 0)} ${unit}`;
  misses.push(...figures.filter(([, value, most]) => value > most).map((figure) => `${name}: ${written(figure)}`));
  console.log(`${name}, ${(time / 1000).toFixed(1)} s: ${[...figures.map(written), ...remarks.filter(Boolean)].join("; ")}`);
  return p99;
}

try {
  const alone = await measure("no load", [{ prepare: () => () => setTimeout(10_000) }], {});
  const mostP99 = Math.max(50, 3 * alone);
  const chosen = (name) => new RegExp(process.env.HEAVY ?? "").test(name);
  for (const [name, each] of Object.entries(CASES).filter(([name]) => chosen(name))) {
    await measure(name, [each], { mostP99, mostMore: each.stranger ? 2 : each.single ? 100 : Infinity });
  }
  if (chosen("all at once")) await measure("all at once", Object.values(CASES), { mostP99 });
  console.log(misses.length > 0 ? `Missed:\n${misses.join("\n")}` : "Every target was met.");
} finally {
  await site.stop();
}
