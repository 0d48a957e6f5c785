// The real command as a newcomer runs it, on a private Postgres in a scratch folder.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { newOwner } from "./owner.js";
import { freePort } from "./postgres.js";

export class Server {
  /** With `keepsLog`, what it logs is gathered in `log` and not shown. */
  static async start(settings = {}, { keepsLog = false } = {}) {
    const server = new Server();
    server.log = keepsLog ? "" : undefined;
    server.settings = settings;
    server.folder = await mkdtemp(join(tmpdir(), "carryover-test-"));
    // With a public URL, that is what it prints, and not its port.
    server.port = settings.CARRYOVER_PUBLIC_URL ? await freePort() : 0;
    await server.#launch();
    return server;
  }

  async #launch() {
    const { PATH, HOME, CARRYOVER_BIN } = process.env;
    const defaults = { RUST_LOG: "warn", CARRYOVER_DATA_DIR: this.folder, CARRYOVER_LISTEN: `127.0.0.1:${this.port}`, CARRYOVER_RATE_LIMITS: "off" };
    // No test may ask the real publishers for anything.
    const env = { PATH, HOME, CARRYOVER_TENDER_FEEDS: "off", ...defaults, ...this.settings };
    this.process = spawn(CARRYOVER_BIN ?? "target/debug/carryover-under-test", { env, stdio: ["ignore", "pipe", "pipe"] });
    if (this.log === undefined) this.process.stderr.pipe(process.stderr);
    else this.process.stderr.on("data", (chunk) => (this.log += chunk));
    for await (const line of createInterface(this.process.stdout)) {
      this.url = line.split(" ").at(-1);
      this.port ||= Number(new URL(this.url).port);
      return;
    }
    throw new Error("the server did not start");
  }

  async #end(signal) {
    if (this.process.kill(signal)) await once(this.process, "exit");
  }

  async killAndRestart(signal = "SIGKILL") {
    await this.#end(signal);
    await this.#launch();
  }

  /** The same server, that many hours later. */
  async restartAfter(hours) {
    this.hoursAhead = (this.hoursAhead ?? 0) + hours;
    this.settings = { ...this.settings, CARRYOVER_CLOCK_START: new Date(Date.now() + this.hoursAhead * 3_600_000).toISOString() };
    await this.#end("SIGTERM");
    await this.#launch();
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
