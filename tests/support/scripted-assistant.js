// A program for `carryover goal run` to start. It learns its wake from its prompt, logs the turn that
// it got, and then plays the next line of the file "script" in its folder.

import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { connect } from "./assistant.js";

const [move, ...rest] = readFileSync("script", "utf8").split("\n");
writeFileSync("script", rest.join("\n"));
const log = (entry) => appendFileSync("log", `${JSON.stringify({ move, pid: process.pid, ...entry })}\n`);
/** Stays until it is ended. */
const hang = () => new Promise(() => createServer().listen(0, "127.0.0.1"));

const prompt = process.argv[2] ?? readFileSync(0, "utf8");
const [, tool, goal_id, wake_id] = prompt.match(/call (\w+) with goal_id ([\w-]+) and wake_id ([\w-]+)/);
if (move === "hang first") {
  log({ wake_id });
  await hang();
}
const { call } = await connect(process.env.SERVER, process.env.CARRYOVER_TOKEN);
let result = await call(tool, { goal_id, wake_id });
const { goal, already_consumed } = result;
const write = async (verb, words) => (result = await call(`ui_goal_phase_${verb}_v055`, { ...result.next.arguments, ...words }));

if (result.next.tool.includes("commit")) await write("commit", {});
if (move === "hang") await write("checkpoint", { summary: `Turn ${goal.turn} is at work` });
log({ wake_id, already_consumed, turn: goal.turn, answer: goal.answer, failure: goal.check?.output });
if (move === "hang") await hang();
if (move === "ask") await write("yield", { summary: "Stuck", question: "Oak or pine?" });
if (move === "work") writeFileSync("built", "");
if (move === "work" || move === "claim") await write(result.next.tool.includes("finish") ? "finish" : "complete", { evidence: "It is built" });
process.exit();
