// One replica under a real memory cap, and the people who use it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readFile, rmdir, writeFile } from "node:fs/promises";
import { createConnection } from "node:net";
import { setTimeout } from "node:timers/promises";
import { Server } from "../support/server.js";

const CAP = String(512 * 2 ** 20);

/** A control group that holds the replica alone: its Postgres has started by the time it joins. */
async function controlGroup() {
  const [, own] = (await readFile("/proc/self/cgroup", "utf8")).match(/^\d+:memory:(.*)$/m) ?? [];
  const folder = `/sys/fs/cgroup${own ? `/memory${own}` : ""}/carryover-heavy-${process.pid}`;
  const limits = own
    ? [["memory.limit_in_bytes", CAP], ["memory.memsw.limit_in_bytes", CAP]]
    : [["memory.max", CAP], ["memory.swap.max", "0"]];
  try {
    await mkdir(folder);
    await writeFile(`${folder}/${limits[0][0]}`, limits[0][1]);
    if (existsSync(`${folder}/${limits[1][0]}`)) await writeFile(`${folder}/${limits[1][0]}`, limits[1][1]);
  } catch (cause) {
    throw new Error("The memory cap needs Linux, and the right to make a control group (try as root).", { cause });
  }
  return folder;
}

export class Site {
  static async start() {
    const site = new Site();
    site.group = await controlGroup();
    site.server = await Server.start({ CARRYOVER_PRIVATE_PEERS: "allow", CARRYOVER_TRUSTED_PROXIES: "127.0.0.1" });
    site.url = site.server.url;
    site.people = 0;
    return site;
  }

  /** A fresh process, so that no case inherits another's memory. Data is set up with the limits off. */
  async restart({ limited }) {
    this.server.settings.CARRYOVER_RATE_LIMITS = limited ? "on" : "off";
    await this.server.killAndRestart("SIGTERM");
    if (limited) await writeFile(`${this.group}/cgroup.procs`, String(this.server.process.pid));
  }

  /** Resident now, and at the most since `forgetPeak`, in MB. */
  async memory() {
    const status = await readFile(`/proc/${this.server.process.pid}/status`, "utf8");
    const [now, peak] = ["VmRSS", "VmHWM"].map((name) => status.match(`${name}:\\s+(\\d+)`)[1] / 1024);
    return { now, peak };
  }

  forgetPeak = () => writeFile(`/proc/${this.server.process.pid}/clear_refs`, "5");

  /** The owner of a new workspace, at an address of their own. */
  async owner() {
    this.people += 1;
    const from = { "x-forwarded-for": `10.0.${this.people >> 8}.${this.people & 255}` };
    const cookie = (await fetch(this.url, { headers: from })).headers.get("set-cookie").split(";")[0];
    return caller(this.url, { ...from, cookie });
  }

  owners = (count, prepare) => Promise.all(Array.from({ length: count }, async () => {
    const owner = await this.owner();
    return Object.assign(owner, { made: await prepare?.(owner) });
  }));

  async stop() {
    await this.server.stop();
    await rmdir(this.group);
  }
}

/** Calls the API. Like a good client, it comes back when it is told to. */
export function caller(url, headers) {
  async function patiently(path, options) {
    for (;;) {
      const response = await fetch(url + path, { headers, ...options });
      if (response.status !== 429) return response;
      call.turnedAway += 1;
      await response.arrayBuffer();
      await setTimeout(1000 * response.headers.get("retry-after"));
    }
  }

  async function call(name, input = {}) {
    const response = await patiently(`/api/v1/${name}`, { method: "POST", body: JSON.stringify(input) });
    const result = await response.json();
    assert.ok(response.ok, `${name}: ${result.message}`);
    return result;
  }

  /** Reads it all, and says how many bytes it had. */
  async function get(path) {
    const response = await patiently(path);
    assert.equal(response.status, 200, path);
    let size = 0;
    for await (const chunk of response.body) size += chunk.length;
    return size;
  }

  /** Asks, and leaves the answer unread. */
  async function ask(path) {
    const { host, hostname, port } = new URL(url);
    const socket = createConnection(port, hostname).on("error", () => {});
    await once(socket, "connect");
    const lines = Object.entries({ host, ...headers }).map(([name, value]) => `${name}: ${value}\r\n`);
    socket.write(`GET ${path} HTTP/1.1\r\n${lines.join("")}\r\n`);
    return socket;
  }

  return Object.assign(call, { headers, get, ask, turnedAway: 0 });
}
