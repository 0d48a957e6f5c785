// A release build on a Postgres of its own, filled through the API.

import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import pg from "pg";
import { Postgres } from "../../support/postgres.js";
import { Server } from "../../support/server.js";

const PARTS = 5;
const STEPS = ["Unplug it", "Take the cover off", "Replace the switch", "Put the cover back", "Test it"];

export class Site {
  /** Each is a project, and the ways into its workspace. */
  targets = [];

  static async start(workspaces) {
    const site = new Site();
    site.postgres = await Postgres.start({ shared_buffers: "1GB", max_wal_size: "8GB", checkpoint_timeout: "1h" });
    site.database = new pg.Client(site.postgres.url);
    await site.database.connect();
    await site.serve();
    await inParallel(workspaces, async () => site.targets.push(await site.newTarget()));
    await site.settle();
    return site;
  }

  /** Replaces the server, so that its peak memory starts afresh too. */
  async serve(settings = {}) {
    await this.server?.stop();
    this.server = await Server.start({ DATABASE_URL: this.postgres.url, CARRYOVER_SECRET: "the benchmarks' secret", ...settings });
    this.port = this.server.port;
  }

  async call({ cookie }, name, input) {
    const body = JSON.stringify({ request_id: randomUUID(), ...input });
    const response = await fetch(`${this.server.url}/api/v1/${name}`, { method: "POST", headers: { cookie }, body });
    if (!response.ok) throw new Error(`${name}: ${await response.text()}`);
    return response.json();
  }

  async newTarget() {
    const home = await fetch(this.server.url);
    await home.arrayBuffer();
    const owner = { cookie: home.headers.get("set-cookie").split(";")[0] };
    const { token } = await this.call(owner, "create_token", { name: "Helper" });
    return this.addProject({ ...owner, token }, PARTS);
  }

  async addProject(workspace, parts) {
    const title = `Lamp ${randomUUID().slice(0, 8)}`;
    let { project } = await this.call(workspace, "create_project", { title, steps: STEPS });
    const revise = async (name, input) => ({ project } = await this.call(workspace, name, { project_id: project.id, expected_revision: project.revision, ...input }));
    for (let n = 0; n < parts; n += 1) await revise("stash_part", { name: `part ${n}`, location: "the blue tin" });
    await revise("add_note", { text: "The left screw is stripped.", step_id: project.current_step.id });
    await revise("pause_project", { reason: "Dinner", next_action: "Find the small screwdriver" });
    return { ...workspace, title, project: project.id };
  }

  /** Gives the target's workspace a written briefing of 20 statements and a rota of 12 rows, and its link. */
  async share(target) {
    const facts = Array.from({ length: 20 }, (_, n) => `Stall ${n + 1} is set up beside the long wall, and needs two helpers.`);
    const rows = Array.from({ length: 12 }, (_, n) => `| ${8 + n}:00 | Ada Okafor | Bo Lindqvist | Cy Marsh |`);
    const text = [...facts, ["| Time | Gate | Kitchen | Raffle |", "|-|-|-|-|", ...rows].join("\n")].join("\n\n");
    await this.call(target, "save_source", { title: "Notes", text });
    let { briefing } = await this.call(target, "start_briefing", { title: target.title });
    const revise = async (name, input) => {
      const result = await this.call(target, name, { briefing_id: briefing.id, expected_revision: briefing.revision, ...input });
      briefing = result.briefing;
      return result;
    };
    const { lease_token } = await revise("take_over", { runner: "Helper" });
    await revise("check_next_source", { lease_token });
    const quoting = (quote) => ({ quotes: [{ source_id: "notes", quote }] });
    const stalls = { heading: "Stalls", statements: facts.map((fact) => ({ text: fact, ...quoting(fact) })) };
    await revise("compose_briefing", { lease_token, sections: [stalls, { heading: "Rota", statements: [quoting("Kitchen")] }] });
    await revise("confirm_briefing", { digest: briefing.draft.digest });
    target.link = new URL((await this.call(target, "share_briefing", { briefing_id: briefing.id })).url).pathname;
  }

  /** So that no contender pays for another's dead rows or stale statistics. */
  async settle() {
    await this.database.query("VACUUM ANALYZE");
    await this.database.query("CHECKPOINT");
  }

  async withRevisions(targets) {
    const { rows } = await this.database.query("SELECT id, revision FROM workshop_projects");
    const revisions = new Map(rows.map(({ id, revision }) => [id, Number(revision)]));
    return targets.map((target) => ({ ...target, revision: revisions.get(target.project) }));
  }

  /** In megabytes, since the server started. */
  peakMemory() {
    return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${this.server.process.pid}/status`, "utf8"))[1]) / 1024;
  }

  version() {
    return execFileSync(this.postgres.bin("postgres"), ["--version"], { encoding: "utf8" }).trim();
  }

  async stop() {
    await this.server?.stop();
    await this.database.end();
    await this.postgres.stop();
  }
}

export function inParallel(count, work) {
  let next = 0;
  return Promise.all(Array.from({ length: 8 }, async () => {
    while (next < count) await work(next++);
  }));
}
