// Clients write in all five domains while the faults strike, one at a time.

import { setTimeout as pause } from "node:timers/promises";
import { Client } from "./client.js";
import { FAULTS, plan } from "./faults.js";
import { Journal } from "./journal.js";
import { Random } from "./random.js";
import { until } from "./until.js";
import { WORKLOADS } from "./workloads/index.js";

/** A team has a client for each domain, and they share a workspace. */
const TEAMS = 3;

export class Storm {
  journal = new Journal();
  /** Each `{ kind, outage, recoveryMs }`. */
  faults = [];
  /** The first of these ends the storm early. */
  errors = [];

  #isOver = false;

  constructor(rig, { seed, writes, count }, repertoire = FAULTS) {
    Object.assign(this, { rig, seed, writes, count, repertoire, random: new Random(seed, "faults") });
  }

  async run() {
    const began = performance.now();
    this.bystander = await this.#client("setup", "bystander").openWorkspace();
    const teams = Array.from({ length: TEAMS }, (_, number) => ({ number }));
    const work = teams.flatMap((team) => Object.keys(WORKLOADS).map((domain) => this.#work(team, domain)));
    const ending = (error) => {
      if (error) this.errors.push(error);
      this.#isOver = true;
    };
    await Promise.all([this.#strike(), ...work].map((task) => task.then(ending, ending)));
    this.seconds = (performance.now() - began) / 1000;
  }

  /** For a condition that needs the clients to be at work. */
  until(what, isMet) {
    return until(what, () => this.#isOver || isMet());
  }

  #client(domain, name) {
    return new Client({ ports: this.rig.ports, journal: this.journal, random: new Random(this.seed, domain, name), domain });
  }

  async #work(team, domain) {
    const [client, { round, mostRounds }] = [this.#client(domain, team.number), WORKLOADS[domain]];
    while (!this.#isOver) {
      // The whole team moves on before any domain meets one of the product's limits.
      if (!team.site || team.site.rounds[domain] === mostRounds) team.site = { workspace: client.openWorkspace(), rounds: {} };
      const { workspace, rounds } = team.site;
      const number = rounds[domain] ?? 0;
      rounds[domain] = number + 1;
      await round(client, await workspace, number);
    }
  }

  /** Spreads the faults over the writes, so that a slow machine meets the same storm. */
  async #strike() {
    const share = Math.ceil(this.writes / (this.count + 1));
    for (const [index, kind] of plan(Object.keys(this.repertoire), this.count, this.random).entries()) {
      await this.#progressTo((index + 1) * share - this.random.below(Math.ceil(share / 2)));
      if (this.#isOver) return;
      const outage = await this.repertoire[kind](this);
      const over = performance.now();
      await this.until(`both replicas take writes after: ${kind}`, () => this.rig.ports.every((port) => this.journal.servedAt.get(port) > over));
      this.faults.push({ kind, outage, recoveryMs: performance.now() - over });
    }
    await this.#progressTo(this.writes);
  }

  /** It needs no deadline: a client that gets nowhere gives up, and that ends the storm. */
  async #progressTo(writes) {
    while (!this.#isOver && this.journal.acknowledged < writes) await pause(10);
  }
}
