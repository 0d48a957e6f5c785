// Runs tests/load against a port, and sums up rounds of it.

import { execFile } from "node:child_process";
import { promisify } from "node:util";

export const CONNECTIONS = 16;
export const SECONDS = Number(process.env.BENCH_SECONDS ?? 5);
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);

/** Resolves to `{ calls, rate, p50, p99, turned_away }`, and fails at the first wrong answer. */
export async function load(site, call, { targets = site.targets, connections = CONNECTIONS, ...rest } = {}) {
  const current = await site.withRevisions(targets);
  const shares = Array.from({ length: connections }, (_, share) => current.filter((_, index) => index % connections === share));
  const running = promisify(execFile)(process.env.LOAD_BIN, []);
  running.child.stdin.end(JSON.stringify({ port: site.port, call, seconds: SECONDS, targets: shares, ...rest }));
  return JSON.parse((await running).stdout);
}

/** Each round runs every contender, in an order that turns. A first round warms them up and is dropped. */
export async function alternate(contenders) {
  const [entries, rounds] = [Object.entries(contenders), []];
  for (let round = 0; round <= ROUNDS; round += 1) {
    const results = {};
    for (const index of entries.keys()) {
      const [name, run] = entries[(index + round) % entries.length];
      results[name] = await run();
    }
    rounds.push(results);
  }
  return rounds.slice(1);
}

/** Prints the median of a figure over the rounds, and its range. */
export function report(label, rounds, figure, digits = 2) {
  const values = rounds.map(figure).sort((a, b) => a - b);
  const [median, least, most] = [values[values.length >> 1], values[0], values.at(-1)].map((value) => value.toFixed(digits));
  console.log(`${label}: ${median} (${least}–${most})`);
}
