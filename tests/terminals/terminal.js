// One real client in a project and a home folder of its own, set up as a page says.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { networkInterfaces, tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { startModel } from "./model.js";

const PATIENCE_MS = 120_000;

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "the clients must reach nothing but loopback: use tests/run terminals");

export class Terminal {
  #script;
  #process;

  /** `setUp` has the page's `mcp` line and any `hooks`. */
  static async open(t, client, token, setUp) {
    const terminal = new Terminal();
    terminal.client = client;
    terminal.folder = await realpath(await mkdtemp(join(tmpdir(), "carryover-terminal-")));
    terminal.model = await startModel(client.format, (conversation) => terminal.#script(conversation));
    t.after(async () => {
      terminal.close();
      terminal.model.stop();
      await rm(terminal.folder, { recursive: true, maxRetries: 5 });
    });
    await terminal.#furnish(token, setUp);
    return terminal;
  }

  async #furnish(token, setUp) {
    const [home, project, bin] = ["home", "project", "bin"].map((name) => join(this.folder, name));
    for (const folder of [home, project, bin]) await mkdir(folder);
    await symlink(resolve(process.env.CARRYOVER_BIN), join(bin, "carryover"));
    for (const [path, content] of Object.entries(this.client.homeFiles(this.model.url, project))) await write(join(home, path), content);
    if (setUp.hooks) await write(join(project, this.client.hooksFile), setUp.hooks);
    // In place of a browser, this notes the address.
    await writeFile(join(bin, "xdg-open"), `#!/bin/sh\necho "$1" > '${this.folder}/opened'\n`, { mode: 0o755 });
    this.project = project;
    this.setUp = setUp;
    this.environment = { PATH: bin + delimiter + process.env.PATH, HOME: home, BROWSER: "xdg-open", DISPLAY: ":0", CARRYOVER_TOKEN: token, ...this.client.environment(this.model.url) };
    // Codex works only in a repository.
    const { code, output } = await this.run(`git init -q && ${setUp.mcp}`);
    assert.equal(code, 0, output);
  }

  /** A new process and a new session of the client. */
  ask(prompt, script) {
    return this.run(this.client.command, script, prompt);
  }

  /** The same, but its window is closed as soon as `isTime` says so of the conversation. */
  askAndClose(prompt, script, isTime) {
    return this.ask(prompt, (conversation) => {
      if (isTime(conversation)) this.close();
      return script(conversation);
    });
  }

  /** Runs a shell line to its end. `conversations` has what the model was sent, request by request, and `conversation` the last of them. */
  async run(line, script, input = "") {
    this.#script = script;
    const child = spawn("sh", ["-c", `exec 2>&1; ${line}`], { cwd: this.project, env: this.environment, detached: true, stdio: ["pipe", "pipe", "ignore"] });
    this.#process = child;
    child.stdin.end(input);
    let isStuck = false;
    const timer = setTimeout(() => {
      isStuck = true;
      this.close();
    }, PATIENCE_MS);
    const [output, [code]] = await Promise.all([text(child.stdout), once(child, "exit")]);
    clearTimeout(timer);
    this.#process = undefined;
    if (this.model.faults.length > 0) throw this.model.faults[0];
    assert.ok(!isStuck, `it never ended: ${output}`);
    const conversations = this.model.conversations.splice(0);
    return { code, output, conversations, conversation: conversations.at(-1) };
  }

  /** As if its window were closed. It ends the whole group, because each client's launcher starts a child. */
  close() {
    if (this.#process) process.kill(-this.#process.pid, "SIGKILL");
    this.#process = undefined;
  }
}

async function write(path, content) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
}
