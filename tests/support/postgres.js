// A Postgres cluster in a scratch folder, on a TCP port, which can be crashed and frozen. Linux only: it reads /proc.

import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync, realpathSync } from "node:fs";
import { chown, mkdtemp, open, readFile, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";

const run = promisify(execFile);
const DEBIAN = "/usr/lib/postgresql";
const PATIENCE_MS = 60_000;

export class Postgres {
  #binaries = findBinaries();
  #account = unprivilegedAccount();
  #settings;
  #process;
  #exited;
  #frozen = [];

  /** `settings` are added to Postgres's own defaults, which are durable. */
  static async start(settings = {}) {
    const postgres = new Postgres();
    postgres.folder = await mkdtemp(join(tmpdir(), "carryover-postgres-"));
    postgres.port = await freePort();
    postgres.url = `postgres://postgres@127.0.0.1:${postgres.port}/postgres`;
    postgres.#settings = { listen_addresses: "127.0.0.1", port: postgres.port, unix_socket_directories: "", max_connections: 200, ...settings };
    try {
      await postgres.#initialise();
      await postgres.restart();
    } catch (error) {
      await postgres.stop();
      throw error;
    }
    return postgres;
  }

  /** The path of one of this version's programs. */
  bin(name) {
    return join(this.#binaries, name);
  }

  async #initialise() {
    if (this.#account) await chown(this.folder, this.#account.uid, this.#account.gid);
    const flags = ["--pgdata=data", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"];
    await run(this.bin("initdb"), flags, { cwd: this.folder, ...this.#account });
  }

  /** Shuts it down if it runs, starts it, and resolves once it takes connections. */
  async restart() {
    await this.#shutDown();
    const logPath = join(this.folder, "log");
    const log = await open(logPath, "a");
    const flags = Object.entries(this.#settings).map(([name, value]) => `--${name}=${value}`);
    this.#process = spawn(this.bin("postgres"), ["-D", "data", ...flags], { cwd: this.folder, stdio: ["ignore", log.fd, log.fd], ...this.#account });
    this.#exited = once(this.#process, "exit");
    await log.close();

    const deadline = Date.now() + PATIENCE_MS;
    while (!(await this.#isReady())) {
      if (!this.#isRunning() || Date.now() > deadline) throw new Error(`Postgres did not start:\n${(await readFile(logPath, "utf8")).slice(-2000)}`);
      await pause(50);
    }
  }

  #isReady() {
    return run(this.bin("pg_isready"), ["--dbname", this.url]).then(() => true, () => false);
  }

  #isRunning() {
    return this.#process?.exitCode === null && this.#process.signalCode === null;
  }

  /** Kills every process of the cluster, so that the next start has to recover from the log. */
  async crash() {
    this.freeze();
    const pids = this.#frozen.splice(0);
    for (const pid of pids) signal(pid, "SIGKILL");
    await this.#exited;
    // Postgres refuses to start while a process of the last one holds its shared memory.
    while (pids.some(isAlive)) await pause(10);
  }

  /** Leaves every connection open and unanswered. */
  freeze() {
    // The postmaster goes first, so that it starts no child behind the list.
    signal(this.#process.pid, "SIGSTOP");
    const children = childrenOf(this.#process.pid);
    for (const pid of children) signal(pid, "SIGSTOP");
    this.#frozen = [...children, this.#process.pid];
  }

  thaw() {
    for (const pid of this.#frozen.splice(0)) signal(pid, "SIGCONT");
  }

  async #shutDown() {
    if (!this.#isRunning()) return;
    this.thaw();
    this.#process.kill("SIGINT");
    await this.#exited;
  }

  async stop() {
    await this.#shutDown();
    await rm(this.folder, { recursive: true });
  }
}

function findBinaries() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const folders = [...process.env.PATH.split(delimiter), ...versions.map((version) => join(DEBIAN, version, "bin"))];
  const found = folders.find((folder) => existsSync(join(folder, "initdb")));
  if (!found) throw new Error(`initdb is neither on PATH nor under ${DEBIAN}`);
  // The other programs lie beside the real file, which PATH may only link to.
  return dirname(realpathSync(join(found, "initdb")));
}

/** Postgres will not run as root. */
function unprivilegedAccount() {
  if (process.getuid() !== 0) return undefined;
  const user = /^postgres:/m.test(readFileSync("/etc/passwd", "utf8")) ? "postgres" : "nobody";
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, user])));
  return { uid, gid };
}

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

function signal(pid, name) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

/** Undefined once the process has gone. */
function statusOf(pid) {
  try {
    const [state, parent] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
    return { state, parent: Number(parent) };
  } catch {
    return undefined;
  }
}

const isAlive = (pid) => (statusOf(pid)?.state ?? "Z") !== "Z";
const childrenOf = (parent) => readdirSync("/proc").map(Number).filter((pid) => pid > 0 && statusOf(pid)?.parent === parent);
