// The sample goal's stand-in for a model. Like a real one it remembers nothing between turns: each
// begins with a message from the view, and goes on from what the goal says.

import { callTool, showApp } from "../../js/app-frame.js";
import { Refused, outcomeOf } from "../../js/channel.js";
import { workspace } from "../../js/workbench.js";

const PACE_MS = 900;

/**
 * @typedef {object} Turn
 * @property {{ phases_completed: number, phases: { id: string, status: string }[] }} goal
 * @property {(verb: string, input: object, remark: string) => Promise<void>} write
 * @property {(remark: string) => void} say
 */

/**
 * @param {Turn} turn
 * @returns {Promise<void>}
 */
async function play({ goal, write, say }) {
  const isMidPhase = goal.phases.at(-1)?.status === "open";
  if (isMidPhase && goal.phases_completed === 0) {
    await write("checkpoint", { summary: "Drawer 2 is listed too: 84 packets so far. Drawer 3 remains." }, "Drawer 2 is listed.");
    await write("complete", { evidence: "The list has 112 rows, and the three drawers hold 112 packets." }, "All three drawers are listed.");
  } else if (isMidPhase) {
    say("The phase is still open: silence completed nothing.");
    await write("complete", { evidence: "All 112 rows have a date, and the 9 expired packets are marked." }, "The dates are checked.");
  } else if (goal.phases_completed < 2) {
    await write("commit", { title: "Check each packet's sow-by date" }, "Next I will check the dates.");
    say("(It vanishes in mid-turn. In a few seconds the watchdog will notice.)");
  } else {
    await write("finish", { evidence: "The catalogue lists all 112 packets with their dates; 9 have expired." }, "The catalogue is finished.");
  }
}

/**
 * @param {string} from
 * @param {string} text
 */
function post(from, text) {
  const chat = document.getElementById("stage-chat");
  const line = document.createElement("p");
  line.dataset.from = from;
  line.append(Object.assign(document.createElement("strong"), { textContent: `${from}: ` }), text);
  chat?.append(line);
  chat?.scrollTo(0, chat.scrollHeight);
}

/** Waits one beat, or for as long as the script is paused. */
async function beat() {
  do await new Promise((resolve) => setTimeout(resolve, PACE_MS));
  while (document.getElementById("pause-script")?.ariaPressed === "true");
}

/** @param {unknown} fault */
function giveUp(fault) {
  post("Script", fault instanceof Refused ? `I was refused (${fault.code}), so I stand down.` : "I cannot reach Carryover. Reload to go on.");
}

/**
 * @param {HTMLElement} stage
 * @param {string} workspace
 * @returns {Promise<void>}
 */
async function open(stage, workspace) {
  const goal_id = stage.dataset.goal;
  /** @type {(verb: string, input: object) => Promise<any>} */
  const call = (verb, input) => callTool(workspace, `ui_goal_phase_${verb}_v055`, { goal_id, ...input }).then(outcomeOf);

  /** @param {string} message */
  async function takeTurn(message) {
    post("View", `${message.split(". ")[0]}.`);
    await beat();
    const { goal, already_consumed } = await call("consume", { wake_id: message.match(/wake_id ([\w-]+)/)?.[1] });
    if (already_consumed) return post("Script", "Another turn has carried on, so I stand down.");
    await playTurn(goal);
  }

  /** @param {Turn["goal"] & { turn: number }} goal */
  async function playTurn(goal) {
    const phase_id = goal.phases.at(-1)?.id;
    await play({
      goal,
      say: (remark) => post("Script", remark),
      async write(verb, input, remark) {
        await beat();
        const isInPhase = verb === "checkpoint" || verb === "complete";
        await call(verb, { turn: goal.turn, ...(isInPhase && { phase_id }), ...input });
        post("Script", `${remark} (${verb})`);
      },
    });
  }

  const { goal } = await call("state", {});
  const isOver = goal.status === "finished" || goal.status === "stopped";
  // The page that had the turn, or that was sent its nudge, has been left.
  const wasLeft = !isOver && goal.wake?.state !== "pending" && goal.wake?.state !== "leased";
  const resumed = wasLeft && (await callTool(workspace, "resume_goal", { goal_id }).then(outcomeOf));
  const input = { invocation_key: goal.invocation_key, goal: goal.text };
  showApp(stage.querySelector("#stage-view") ?? stage, {
    path: stage.dataset.app ?? "",
    title: "The goal's view",
    workspace,
    tools: ["state_v055", "controller_attach_v059", "resume_acquire_v055", "resume_prepare_v055", "resume_ack_v055"].map((name) => `ui_goal_phase_${name}`),
    input,
    result: await callTool(workspace, "ui_goal_phase_start_v055", input),
    onMessage: (message) => takeTurn(message).catch(giveUp),
  });
  if (isOver) post("Script", "This run is over. Remove the sample to watch another.");
  else if (resumed) post("Script", "This is a new chat, so I take the goal up where it was left. (resume)");
  else if (goal.turn === 1) post("Script", "Drawer 1 is listed, and my turn is running out. (plan, commit, note, yield)");
  else post("Script", "(This is a new chat, and I wait for the view to nudge me.)");
  if (resumed) await playTurn(resumed.goal);
}

/**
 * @param {HTMLElement} stage
 * @param {string} workspace
 */
function runScript(stage, workspace) {
  const pause = document.getElementById("pause-script");
  pause?.addEventListener("click", () => (pause.ariaPressed = String(pause.ariaPressed !== "true")));
  // A page that the browser kept for Back has lost the calls that were under way.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  open(stage, workspace).catch(giveUp);
}

const stage = document.getElementById("stage");
if (stage && workspace) runScript(stage, workspace);
