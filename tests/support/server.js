// The real command as a newcomer runs it, on a private Postgres in a scratch folder.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { newOwner } from "./owner.js";

export class Server {
  static async start(settings = {}) {
    const server = new Server();
    server.settings = settings;
    server.folder = await mkdtemp(join(tmpdir(), "carryover-test-"));
    await server.#launch("127.0.0.1:0");
    return server;
  }

  async #launch(listen) {
    const { PATH, HOME, CARRYOVER_BIN } = process.env;
    const defaults = { RUST_LOG: "warn", CARRYOVER_DATA_DIR: this.folder, CARRYOVER_LISTEN: listen, CARRYOVER_RATE_LIMITS: "off" };
    const env = { PATH, HOME, ...defaults, ...this.settings };
    this.process = spawn(CARRYOVER_BIN ?? "target/debug/carryover-under-test", { env, stdio: ["ignore", "pipe", "pipe"] });
    this.process.stderr.pipe(process.stderr);
    for await (const line of createInterface(this.process.stdout)) {
      this.url = line.split(" ").at(-1);
      return;
    }
    throw new Error("the server did not start");
  }

  async #end(signal) {
    if (this.process.kill(signal)) await once(this.process, "exit");
  }

  async killAndRestart(signal = "SIGKILL") {
    await this.#end(signal);
    await this.#launch(new URL(this.url).host);
  }

  /** The same server, that many hours later. */
  async restartAfter(hours) {
    this.hoursAhead = (this.hoursAhead ?? 0) + hours;
    this.settings = { ...this.settings, CARRYOVER_CLOCK_START: new Date(Date.now() + this.hoursAhead * 3_600_000).toISOString() };
    await this.#end("SIGTERM");
    await this.#launch(new URL(this.url).host);
  }

  async stop() {
    await this.#end("SIGTERM");
    await rm(this.folder, { recursive: true });
  }
}

/** Does what an owner does on the Connect page, in a new workspace. */
export async function newToken(url) {
  const owner = await newOwner(url);
  return (await owner("create_token", { name: "Helper" })).token;
}
