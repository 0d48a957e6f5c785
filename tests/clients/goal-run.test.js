// `carryover goal run`, as its own process, with assistants that are processes too.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, describe, test } from "node:test";
import { newOwner } from "../support/owner.js";
import { Server } from "../support/server.js";
import { until } from "../support/until.js";

const BINARY = resolve(process.env.CARRYOVER_BIN ?? "target/debug/carryover-under-test");
const ASSISTANT = [process.execPath, resolve("tests/support/scripted-assistant.js")];

let shared;
before(async () => (shared = await Server.start()));
after(() => shared.stop());

/** A goal with one planned item, and what each of its assistants will do. */
async function setUp(t, script, server = shared) {
  const [owner, cwd] = [await newOwner(server.url), await mkdtemp(join(tmpdir(), "carryover-run-"))];
  t.after(() => rm(cwd, { recursive: true }));
  await Promise.all([writeFile(join(cwd, "script"), script.join("\n")), writeFile(join(cwd, "log"), "")]);
  const { token } = await owner("create_token", { name: "Runner", domains: ["goals"] });
  const { goal } = await owner("create_goal", { goal: "Build the shed", items: ["Walls"] });
  const turns = async () => (await readFile(join(cwd, "log"), "utf8")).split("\n").slice(0, -1).map((line) => JSON.parse(line));

  function run(options = [], command = ASSISTANT, env = {}) {
    const all = ["goal", "run", "--goal", goal.url, ...options, "--", ...command];
    const runner = spawn(BINARY, all, { cwd, env: { PATH: process.env.PATH, SERVER: server.url, CARRYOVER_TOKEN: token, ...env }, stdio: ["ignore", "pipe", "pipe"] });
    t.after(() => runner.kill());
    runner.printed = "";
    for (const stream of [runner.stdout, runner.stderr]) stream.on("data", (chunk) => (runner.printed += chunk));
    runner.says = (words) => until(() => runner.printed, (printed) => printed.includes(words));
    runner.ended = once(runner, "close").then(([code]) => code);
    return runner;
  }
  return {
    run,
    turns,
    turn: async (count) => (await until(turns, (all) => all.length >= count))[count - 1],
    owner: (name, input) => owner(name, { goal_id: goal.id, ...input }),
  };
}

const isGone = (pid) => until(() => readFile(`/proc/${pid}/stat`, "utf8").then((stat) => stat.includes(") Z "), () => true));

describe("goal run", { concurrency: 3 }, () => {
  test("sends a false claim back with the check's output, and finishes once the checks pass", async (t) => {
    const { run, turns, owner } = await setUp(t, ["claim", "work", "claim"]);
    const runner = run(["--check", "printf '\\033[31mlooking\\n'; ls built"], [...ASSISTANT, "{prompt}"]);
    assert.equal(await runner.ended, 0, runner.printed);

    assert.match((await turns())[1].failure, /^looking\nls: .*built.*\n\(exit status: \d\)$/);
    const { goal } = await owner("ui_goal_phase_state_v055");
    assert.deepEqual([goal.status, goal.check.passed, goal.phases[0].check.output], ["finished", true, "looking\nbuilt"]);
    assert.match(runner.printed, /The check failed[^]*1 of 1 planned items done[^]*This run took 3 turns/);
  });

  test("survives its assistant and itself being killed, with one turn for each wake", async (t) => {
    const { run, turn, turns, owner } = await setUp(t, ["hang", "hang first", "hang", "work", "claim"]);
    let runner = run();
    process.kill((await turn(1)).pid, "SIGKILL");
    // First between the fence and the consume, and then in mid-turn.
    for (const count of [2, 3]) {
      const { pid } = await turn(count);
      runner.kill("SIGKILL");
      await isGone(pid);
      runner = run();
    }
    assert.equal(await runner.ended, 0, runner.printed);

    const all = await turns();
    assert.deepEqual(all.map((each) => each.turn), [1, undefined, 2, 3, 4]);
    assert.equal(new Set(all.map((each) => each.wake_id)).size, 5);
    assert.ok(all.every((each) => !each.already_consumed));
    assert.equal((await owner("ui_goal_phase_state_v055")).goal.turn, 4);
  });

  test("waits while a question is open, also through a restart of the server", async (t) => {
    const server = await Server.start();
    t.after(() => server.stop());
    const { run, turns, owner } = await setUp(t, ["ask", "work", "claim"], server);
    const runner = run();
    await runner.says("to: Oak or pine?");
    await server.killAndRestart();
    assert.equal((await turns()).length, 1);

    const digest = Buffer.from(await crypto.subtle.digest("SHA-256", Buffer.from("1\nOak or pine?"))).toString("hex");
    await owner("answer_goal", { digest, answer: "Oak" });
    assert.equal(await runner.ended, 0, runner.printed);
    assert.equal((await turns())[1].answer, "Oak");
  });

  test("ends its assistant at the owner's Nudge again or Stop, and gives way to a newer runner", async (t) => {
    const { run, turn, owner } = await setUp(t, ["hang", "hang", "hang"]);
    const older = run();
    const first = await turn(1);
    await owner("wake_goal", { turn: 1 });
    const second = await turn(2);
    const newer = run();
    assert.equal(await older.ended, 1);
    assert.match(older.printed, /another runner .* has taken the goal over/);
    const third = await turn(3);
    await owner("stop_goal");
    assert.equal(await newer.ended, 1);
    assert.match(newer.printed, /the goal was stopped unfinished/);
    await Promise.all([first, second, third].map(({ pid }) => isGone(pid)));
  });

  test("lets go of the goal when it is interrupted, and checks one that was finished without it", async (t) => {
    const { run, turn, owner } = await setUp(t, ["hang"]);
    const runner = run(["--check", "false"]);
    const { pid } = await turn(1);
    runner.kill("SIGINT");
    assert.equal(await runner.ended, 1);
    await isGone(pid);

    const { goal } = await owner("resume_goal");
    await owner("ui_goal_phase_complete_v055", { turn: goal.turn, phase_id: goal.phases[0].id, evidence: "Up" });
    await owner("ui_goal_phase_finish_v055", { turn: goal.turn, evidence: "Up" });
    const late = run(["--check", "false"]);
    assert.equal(await late.ended, 1);
    assert.match(late.printed, /marked as finished, but it fails its check/);
  });

  test("keeps to its caps, and says why it ended", async (t) => {
    const { run } = await setUp(t, []);
    for (const [options, command, words, env] of [
      [["--max-turns", "1"], ["true"], /unfinished after 1 turn, which is --max-turns/],
      [["--max-time", "1s"], ["sleep", "600"], /unfinished after 1s, which is --max-time/],
      [["--max-turn-time", "50ms"], ["sh", "-c", "sleep 600 & wait"], /Ended the assistant after 50ms[^]*stopped making progress/],
      [["--max-turn-time", "200ms"], ["timeout", "600", "sh", "-c", "kill -s STOP 0"], /Ended the assistant after 200ms[^]*stopped making progress/],
      [[], ["false"], /ended with exit status: 1[^]*stopped making progress/],
      [[], ["no-such-assistant"], /cannot start no-such-assistant/],
      [[], ["true"], /token or cookie is not known/, { CARRYOVER_TOKEN: "wrong" }],
    ]) {
      const runner = run(options, command, env);
      assert.equal(await runner.ended, 1, runner.printed);
      assert.match(runner.printed, words);
    }
  });
});
