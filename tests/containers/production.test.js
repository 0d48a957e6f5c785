// deploy/compose.yml as docs/operating/hosting.md runs it, from a copy, under a project name and ports of its own.
// For `localhost` Caddy is its own certificate authority, and asks no other.
// CARRYOVER_IMAGE names an image to use instead of building one. Each test goes on from the last.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { get, request } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const ORIGIN = "https://localhost:18443";
const REPLICAS = ["carryover-a", "carryover-b"];
const newSecret = () => randomBytes(32).toString("hex");
const variables = {
  COMPOSE_PROJECT_NAME: "carryover-production-test",
  CARRYOVER_IMAGE: process.env.CARRYOVER_IMAGE ?? "carryover-production-test",
  CARRYOVER_DOMAIN: "localhost",
  CARRYOVER_SECRET: newSecret(),
  CARRYOVER_DATABASE_PASSWORD: newSecret(),
  POSTGRES_PASSWORD: newSecret(),
  HTTP_PORT: "127.0.0.1:18081",
  HTTPS_PORT: "127.0.0.1:18443",
  PROXY_SUBNET: "10.203.81.0/24",
  BACKUP_DIR: "./backups",
  BACKUP_EVERY_HOURS: "24",
  BACKUP_KEEP_DAYS: "14",
};
let folder, ca, cookie;

async function run(program, args, options) {
  const env = { ...process.env, ...variables };
  const running = promisify(execFile)(program, args, { cwd: folder, env, maxBuffer: Infinity, ...options });
  running.child.stdin.end();
  return (await running).stdout.trim();
}

const compose = (...args) => run("docker", ["compose", ...args]);
const inside = (service, ...args) => compose("exec", "-T", service, ...args);
const sql = (query) => inside("postgres", "psql", "-U", "postgres", "-Atc", query);
const restore = (...args) => compose("run", "--rm", "backup", "restore", ...args);
const dumps = async () => (await inside("backup", "ls")).split("\n").filter(Boolean);
const roll = () => run("./roll", []);
// HTTP/1.1 leaves a client a race of its own with a closing connection, so none is reused.
const tls = () => ({ ca, family: 4, agent: false });

async function eventually(attempt) {
  for (const deadline = Date.now() + 60_000; ; await sleep(500)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

async function send(path, { body, headers } = {}) {
  const options = { ...tls(), method: body ? "POST" : "GET", headers: { ...(cookie && { cookie }), ...headers } };
  const [response] = await once(request(ORIGIN + path, options).end(body), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function call(name, input = {}) {
  const { status, body } = await send(`/api/v1/${name}`, { body: JSON.stringify(input) });
  assert.equal(status, 200, `${name}: ${status} ${body}`);
  return JSON.parse(body);
}

const create = (title) => call("create_project", { title, steps: ["Unplug it"], request_id: crypto.randomUUID() });
const titles = async () => (await call("list_projects")).projects.map((project) => project.title);

async function start() {
  await compose("up", "--wait");
  ca = await eventually(() => inside("caddy", "cat", "/data/caddy/pki/authorities/local/root.crt"));
  await eventually(async () => assert.equal((await send("/readyz")).status, 200));
}

/** Keeps writing while `disturb` runs, each write through `attempt`, and checks that each counted once. */
async function writeDuring(t, disturb, attempt = (write) => write()) {
  const { project } = await create("Busy");
  let [writes, done] = [0, false];
  async function keepWriting() {
    for (; !done; writes += 1) {
      const common = { project_id: project.id, expected_revision: project.revision + writes, request_id: crypto.randomUUID() };
      await attempt(() => call("pause_project", { ...common, next_action: `write ${writes}` }));
      await sleep(10);
    }
  }
  const outcomes = await Promise.allSettled([keepWriting(), disturb().finally(() => (done = true))]);
  for (const { reason } of outcomes) assert.ifError(reason);
  const { projects } = await call("list_projects");
  assert.equal(projects.find(({ id }) => id === project.id).revision, project.revision + writes);
  t.diagnostic(`${writes} writes`);
}

before(async () => {
  if (!process.env.CARRYOVER_IMAGE) await run("docker", ["build", "--tag", variables.CARRYOVER_IMAGE, "."]);
  folder = await mkdtemp(join(tmpdir(), "carryover-test-"));
  for (const name of ["compose.yml", "Caddyfile", "roll", "postgres"]) {
    await cp(join("deploy", name), join(folder, name), { recursive: true });
  }
  await mkdir(join(folder, "backups"));
  await writeFile(join(folder, "settings.env"), "CARRYOVER_RATE_LIMITS=off\n");
  await start();
});

after(async () => {
  if (!folder) return;
  await compose("down", "--volumes");
  await rm(folder, { recursive: true });
});

test("it does not start without its domain or any of its secrets", async () => {
  for (const name of ["CARRYOVER_DOMAIN", "CARRYOVER_SECRET", "CARRYOVER_DATABASE_PASSWORD", "POSTGRES_PASSWORD"]) {
    const env = { ...process.env, ...variables, [name]: "" };
    await assert.rejects(run("docker", ["compose", "config"], { env }), new RegExp(`${name} is missing`));
  }
});

test("it serves over TLS, compressed, and sends plain HTTP there", async () => {
  const { headers } = await send("/", { headers: { "accept-encoding": "gzip" } });
  assert.match(headers["strict-transport-security"], /max-age=31536000/);
  assert.equal(headers["content-encoding"], "gzip");
  assert.match(headers["set-cookie"][0], /^__Host-.*Secure/);
  cookie = headers["set-cookie"][0].split(";")[0];

  await create("Lamp");
  // Its keys are sealed, so the replicas start only with the right secret from here on.
  await call("load_sample", { domain: "household" });

  const plain = await fetch("http://localhost:18081/readyz", { redirect: "manual" });
  assert.equal(plain.headers.get("location"), "https://localhost/readyz");
});

test("only the proxy is published, and the replicas have no more rights than an owner", async () => {
  const services = (await compose("ps", "--format", "json")).split("\n").map((line) => JSON.parse(line));
  const published = services.filter((each) => each.Publishers?.some((port) => port.PublishedPort));
  assert.deepEqual(published.map((each) => each.Service), ["caddy"]);
  assert.equal((await send("/metrics")).status, 404);

  const rights = "SELECT rolsuper OR rolbypassrls OR rolcreaterole FROM pg_roles WHERE rolname = 'carryover'";
  assert.equal(await sql(rights), "f");
  assert.ok(!(await inside("carryover-a", "env")).includes(variables.POSTGRES_PASSWORD));
});

test("a live stream is not held up", { timeout: 14_000 }, async () => {
  const [stream] = await once(get(`${ORIGIN}/live`, { ...tls(), headers: { cookie, "accept-encoding": "gzip" } }), "response");
  assert.equal(stream.headers["content-encoding"], undefined);
  const events = stream.setEncoding("utf8")[Symbol.asyncIterator]();
  assert.match((await events.next()).value, /^event: version/);
  await create("Kettle");
  assert.match((await events.next()).value, /^event: changed/);
  await events.return();
});

test("a visitor is known by their own address, not the proxy's or one that they claim", async () => {
  const { headers } = await send("/", { headers: { "x-forwarded-for": "192.0.2.1" } });
  const log = (await compose("logs", "--no-log-prefix", ...REPLICAS)).split("\n");
  const { address } = JSON.parse(log.find((line) => line.includes(headers["x-request-id"])));
  // The gateway, since the published port is reached from this machine.
  assert.equal(address, "10.203.81.1");
});

test("an import has somewhere to write, though the replicas' files are read-only", async () => {
  const exported = await send("/export");
  const stranger = (await send("/", { headers: { cookie: "" } })).headers["set-cookie"][0].split(";")[0];
  const { status, body } = await send("/import", { body: exported.body, headers: { cookie: stranger } });
  assert.equal(status, 200, body);
});

test("rolling to a new secret replaces both replicas, and no write fails", async (t) => {
  const containers = async () => (await compose("ps", "--quiet", ...REPLICAS)).split("\n");
  const earlier = await containers();
  const [old, fresh] = [variables.CARRYOVER_SECRET, newSecret()];
  await writeDuring(t, async () => {
    for (const secret of [`${old},${fresh}`, `${fresh},${old}`, fresh]) {
      variables.CARRYOVER_SECRET = secret;
      await roll();
    }
  });
  assert.equal(new Set([...earlier, ...(await containers())]).size, 4);
});

test("a roll that fails leaves one replica serving, however often it is tried", async (t) => {
  const right = variables.CARRYOVER_SECRET;
  await writeDuring(t, async () => {
    variables.CARRYOVER_SECRET = newSecret();
    try {
      await assert.rejects(roll(), /carryover-a is not healthy/);
      await assert.rejects(roll(), /carryover-a is not healthy/);
    } finally {
      variables.CARRYOVER_SECRET = right;
    }
    await roll();
  });
});

for (const end of ["stop", "kill"]) {
  test(`through a ${end} of one replica, retried writes count once`, async (t) => {
    async function disturb() {
      await sleep(1000);
      await compose(end, "carryover-b");
      await sleep(3000);
    }
    await writeDuring(t, disturb, eventually);
    await start();
  });
}

test("with no replica the proxy fails, and logs neither path nor cookie", async () => {
  await compose("stop", ...REPLICAS);
  assert.ok((await send("/a-one-time-link")).status >= 502);
  const log = await compose("logs", "caddy");
  assert.ok(!log.includes("a-one-time-link") && !log.includes(cookie.split("=")[1]));
  await start();
});

test("an overdue dump is taken, and old ones go but for the newest three", async () => {
  const old = [1, 2, 3, 4].map((day) => `carryover-2001010${day}T000000Z.dump`);
  const [first] = await dumps();
  await inside("backup", "touch", "--date=15 days ago", ...old, "notes");
  await inside("backup", "backup", "check");
  await inside("backup", "touch", "--date=25 hours ago", first);

  await eventually(async () => assert.deepEqual((await dumps()).toSpliced(2, 1), [old[3], first, "notes"]));
});

test("a failed dump or restore changes nothing", async () => {
  const earlier = await dumps();
  await assert.rejects(inside("backup", "env", "PGPASSWORD=wrong", "backup"), /authentication failed/);
  assert.deepEqual(await dumps(), earlier);

  const dump = await inside("backup", "backup");
  assert.match(await restore("--trial", dump), /can be restored. Workspaces: [1-9]/);
  await assert.rejects(restore(dump), /in use/);
  await inside("backup", "truncate", "--size=-2000", dump);
  await assert.rejects(restore("--trial", dump), /pg_restore: error/);
  assert.equal(await sql("SELECT datname FROM pg_database WHERE datname LIKE 'carryover%'"), "carryover");
});

test("both database passwords can be changed", async () => {
  for (const [role, name] of [["carryover", "CARRYOVER_DATABASE_PASSWORD"], ["postgres", "POSTGRES_PASSWORD"]]) {
    variables[name] = newSecret();
    await sql(`ALTER ROLE ${role} PASSWORD '${variables[name]}'`);
  }
  await start();
  assert.ok((await titles()).includes("Lamp"));
});

test("after every volume is lost, a dump brings the work back and the old cookie opens it", async () => {
  const saved = await titles();
  const dump = await inside("backup", "backup");
  await create("Too late");
  await compose("down", "--volumes");

  assert.match(await restore(dump), /is restored/);
  await start();
  assert.deepEqual(await titles(), saved);
  await create("Afterwards");
});
