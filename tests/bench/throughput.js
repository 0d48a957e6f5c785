// Many clients at once, against real baselines: see docs/performance.md. Arguments choose among the measures.

import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { preparePgbench, startMemoryServer, startTypeScript } from "./throughput/baselines.js";
import { CONNECTIONS, SECONDS, alternate, load, report } from "./throughput/load.js";
import { Site, inParallel } from "./throughput/site.js";

const WORKSPACES = 1000;
const CALLS = ["stash_part", "get_resume_briefing", "home_page"];
const DOMAINS = ["workshop", "briefings", "goals", "household", "pursuits"];

/** Runs `work` with something that must be stopped afterwards. */
async function using(starting, work) {
  const started = await starting;
  try {
    return await work(started);
  } finally {
    await started.stop();
  }
}

async function compareLatency(what, small, large) {
  for (const call of CALLS) {
    const rounds = await alternate({ small: () => small(call), large: () => large(call) });
    report(`${call}, median latency with ten times ${what}, as a ratio`, rounds, ({ small, large }) => large.p50 / small.p50);
  }
}

const MEASURES = {
  async baselines(site) {
    const pgbench = await preparePgbench(site);
    await using(startTypeScript(site), async ({ port }) => {
      const pair = (call) => ({ ours: () => load(site, call), typescript: () => load(site, call, { port }) });
      for (const [call, contenders] of [["stash_part", { ...pair("stash_part"), pgbench }], ["get_resume_briefing", pair("get_resume_briefing")]]) {
        const rounds = await alternate(contenders);
        for (const name of Object.keys(contenders)) {
          report(`${call}, ${name}, a second`, rounds, (round) => round[name].rate, 0);
          if (name !== "ours") report(`${call}, ours against ${name}`, rounds, (round) => round.ours.rate / round[name].rate);
        }
        report(`${call}, p99 in ms`, rounds, ({ ours }) => ours.p99, 1);
      }
    });
  },

  async home(site) {
    const full = [];
    await inParallel(64, async () => {
      const target = await site.newTarget();
      for (const domain of DOMAINS) await site.call(target, "load_sample", { domain });
      full.push(target);
    });
    await site.settle();
    const rounds = await alternate({ "one project": () => load(site, "home_page"), "all five samples": () => load(site, "home_page", { targets: full }) });
    for (const name of Object.keys(rounds[0])) {
      report(`home page with ${name}, a second`, rounds, (round) => round[name].rate, 0);
      report(`home page with ${name}, p99 in ms`, rounds, (round) => round[name].p99, 1);
    }
  },

  async link(site) {
    await inParallel(WORKSPACES, (n) => site.share(site.targets[n]));
    await site.settle();
    const crowd = Array(CONNECTIONS).fill(site.targets[0]);
    for (const [what, targets] of [["a link in each workspace", site.targets], ["one link", crowd]]) {
      const rounds = await alternate({ page: () => load(site, "shared_page", { targets }), resume: () => load(site, "get_resume_briefing", { targets }) });
      report(`${what}, pages a second`, rounds, ({ page }) => page.rate, 0);
      report(`${what}, p99 in ms`, rounds, ({ page }) => page.p99, 1);
      report(`${what}, against get_resume_briefing`, rounds, ({ page, resume }) => page.rate / resume.rate);
    }
  },

  async memory(site) {
    for (const call of CALLS) await load(site, call);
    console.log(`peak resident memory under load: ${site.peakMemory().toFixed(0)} MB`);
    const streams = [];
    await inParallel(2000, async (n) => {
      const headers = { cookie: site.targets[n % WORKSPACES].cookie };
      const [stream] = await once(get(`${site.server.url}/live`, { headers, agent: false }), "response");
      assert.equal(stream.statusCode, 200);
      streams.push(stream.resume());
    });
    await load(site, "stash_part");
    assert.ok(streams.every((stream) => !stream.destroyed));
    console.log(`and with 2,000 live streams open too: ${site.peakMemory().toFixed(0)} MB`);
    for (const stream of streams) stream.destroy();
  },

  async single(site) {
    const [workspace, targets] = [await site.newTarget(), []];
    await inParallel(10, async () => targets.push(await site.addProject(workspace, 1000)));
    await site.settle();
    await using(startMemoryServer(10_000), async ({ write }) => {
      const rounds = await alternate({ ours: () => load(site, "stash_part", { targets, connections: 1 }), memory: write });
      for (const name of ["ours", "memory"]) report(`one client's writes, ${name}, a second`, rounds, (round) => round[name].rate, 0);
      report("one client's writes, ours against server-memory", rounds, ({ ours, memory }) => ours.rate / memory.rate, 1);
    });
  },

  async workspaces() {
    // Both are new, so that they differ in nothing else.
    await using(Site.start(WORKSPACES), (few) =>
      using(Site.start(10 * WORKSPACES), (many) => compareLatency("the workspaces", (call) => load(few, call), (call) => load(many, call))),
    );
  },

  async history(site) {
    /** Sixteen projects whose own entries are copied back in time until each has that many. */
    async function projectsWith(entries) {
      const targets = [];
      await inParallel(16, async () => targets.push(await site.newTarget()));
      const copy = `
        INSERT INTO history (workspace_id, at, id, subject_id, action, description, actor_id, actor_role, actor_name, interface)
        SELECT workspace_id, at - n * interval '1 minute', gen_random_uuid(), subject_id, action, description, actor_id, actor_role, actor_name, interface
        FROM (SELECT DISTINCT ON (subject_id) * FROM history WHERE subject_id = ANY($1)) first, generate_series(1, $2) n`;
      await site.database.query(copy, [targets.map(({ project }) => project), entries]);
      return (call) => load(site, call, { targets, seconds: 1 });
    }
    const [short, long] = [await projectsWith(10_000), await projectsWith(100_000)];
    await site.settle();
    await compareLatency("one project's history", short, long);
  },

  async flood(site) {
    const [quiet, loud] = site.targets;
    const flooded = [];
    await inParallel(64, async () => flooded.push(await site.addProject(loud, 5)));
    await site.serve({ CARRYOVER_RATE_LIMITS: "on" });
    const seconds = 3 * SECONDS;
    const alone = () => load(site, "stash_part", { targets: [quiet], connections: 1, pause_ms: 45, seconds });
    const flood = () => load(site, "stash_part", { targets: flooded, connections: flooded.length, is_flood: true, seconds });
    const rounds = await alternate({ alone, beside: () => Promise.all([alone(), flood()]) });
    report("the flood's calls that were turned away", rounds, ({ beside }) => beside[1].turned_away, 0);
    report("a quiet workspace's p99 alone, in ms", rounds, ({ alone }) => alone.p99, 1);
    report("a quiet workspace's p99 in a flood, as a ratio", rounds, ({ alone, beside }) => beside[0].p99 / alone.p99);
    await site.serve();
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASURES);
for (const name of chosen) assert.ok(name in MEASURES, `choose from ${Object.keys(MEASURES).join(", ")}`);
await using(Site.start(WORKSPACES), async (site) => {
  console.log(`${site.version()}, Node ${process.version}. Each figure is the median of the rounds, with their range.`);
  for (const name of chosen) await MEASURES[name](site);
});
