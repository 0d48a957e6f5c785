// The faults. Each resolves once it has done its harm and is over. One that takes the database away resolves to that outage.

import { setTimeout as pause } from "node:timers/promises";
import { until } from "./until.js";
import { API, MCP, send } from "./wire.js";

/** Longer than a caller may be kept waiting. */
const OUTAGE_MS = 6000;

export const FAULTS = {
  "replica killed": ({ rig, random }) => random.pick(rig.replicas).killAndRestart("SIGKILL"),
  "replica terminated": ({ rig, random }) => random.pick(rig.replicas).killAndRestart("SIGTERM"),
  async "database connections cut"({ rig }) {
    await until("there is a connection to cut", () => rig.databaseProxy.cutAll() > 0);
  },
  "cut after COMMIT": (storm) => loseAnswers(storm, storm.rig.databaseProxy, (bytes) => bytes.includes("COMMIT\0")),
  "answers to clients lost": (storm) => loseAnswers(storm, storm.rig.clientProxy, () => true),

  async "Postgres crashed"(storm) {
    await storm.rig.postgres.crash();
    const [from, probes] = [performance.now(), probe(storm)];
    await Promise.race([probes, pause(OUTAGE_MS, undefined, { ref: false })]);
    const to = performance.now();
    await storm.rig.postgres.restart();
    return { from, to, probes: await probes };
  },

  async "Postgres frozen"(storm) {
    storm.rig.postgres.freeze();
    const [from, probes] = [performance.now(), probe(storm)];
    await pause(OUTAGE_MS);
    const to = performance.now();
    storm.rig.postgres.thaw();
    return { from, to, probes: await probes };
  },
};

/** Each kind comes once before any comes again. */
export function plan(repertoire, count, random) {
  const kinds = [];
  while (kinds.length < count) kinds.push(...random.shuffled(repertoire));
  return kinds.slice(0, count);
}

/** Goes on until several writes are known to have landed without their callers hearing of it. */
async function loseAnswers(storm, proxy, losesAnswerTo) {
  const enough = storm.journal.replayedRetries + 5;
  proxy.losesAnswerTo = losesAnswerTo;
  try {
    await storm.until("retries are answered with replays", () => storm.journal.replayedRetries >= enough);
  } finally {
    proxy.losesAnswerTo = () => false;
  }
}

/** New calls by every interface to both replicas, since the clients may all be in the middle of one. */
function probe({ rig, bystander }) {
  const page = { method: "GET", path: "/", headers: { cookie: bystander.cookie } };
  const requests = [page, ...[API, MCP].map((via) => via.request(bystander, "where_was_i", {}))];
  return Promise.all(rig.ports.flatMap((port) => requests.map((request) => send(port, request))));
}
