import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { Server } from "../support/server.js";

const MB = 1024 * 1024;

test("a workspace of 100 MB is imported and exported within 64 MB of extra memory", async (t) => {
  const server = await Server.start();
  t.after(() => server.stop());
  const newOwner = async () => ({ cookie: (await fetch(server.url)).headers.get("set-cookie").split(";")[0] });
  const post = (path, headers, body) => fetch(server.url + path, { method: "POST", headers, body });
  const exported = async (headers) => (await fetch(`${server.url}/export`, { headers })).text();

  /** How far the server's peak rose above where it stood. */
  async function extraMemory(what, work) {
    const process = `/proc/${server.process.pid}`;
    const megabytes = async (name) => (await readFile(`${process}/status`, "utf8")).match(`${name}:\\s*(\\d+)`)[1] / 1024;
    await writeFile(`${process}/clear_refs`, "5");
    const [before, began] = [await megabytes("VmRSS"), performance.now()];
    const result = await work();
    const extra = (await megabytes("VmHWM")) - before;
    t.diagnostic(`${what}: ${extra.toFixed(1)} MB more, in ${((performance.now() - began) / 1000).toFixed(1)} s`);
    assert.ok(extra < 64, `${what} took ${extra} MB`);
    return result;
  }

  const seed = await newOwner();
  await post("/api/v1/load_sample", seed, JSON.stringify({ domain: "briefings" }));
  const file = JSON.parse(await exported(seed));
  const { history, briefing_source_versions: versions } = file.tables;
  const description = "Noted a long thought. ".repeat(30);
  for (let n = 0; n < 60_000; n += 1) history.push({ ...history[0], id: crypto.randomUUID(), description });
  for (let n = 0; n < 550; n += 1) versions.push({ ...versions[0], version: n + 2, text: `${n} Entrance: West door\n`.repeat(4000) });
  const text = JSON.stringify(file);
  assert.ok(text.length > 100 * MB);

  const form = new FormData();
  form.set("file", new Blob([text]), "export.json");
  const [owner, other] = [await newOwner(), await newOwner()];
  assert.equal((await extraMemory("import", () => post("/import", owner, text))).status, 200);
  assert.equal((await extraMemory("import by form", () => post("/import", other, form))).status, 200);
  const { tables } = JSON.parse(await extraMemory("export", () => exported(owner)));
  assert.deepEqual([tables.history.length, tables.briefing_source_versions.length], [history.length + 1, versions.length]);
});
