// Draws the goal.

import { pair, write } from "../../apps/text.js";

/**
 * @typedef {object} Goal
 * @property {string} id
 * @property {string} invocation_key
 * @property {string} title
 * @property {"active" | "needs_attention" | "finished" | "stopped"} status
 * @property {"question" | "wake_unconsumed" | "no_progress"} [attention]
 * @property {string} [question]
 * @property {number} turn
 * @property {"view" | "terminal" | "runner"} [driver]
 * @property {{ done: number, total: number }} [progress]
 * @property {{ id: string, state: "pending" | "leased" | "dispatching" | "delivered" }} [wake]
 * @property {{ number: number, title: string, status: string, last_checkpoint?: string }[]} phases
 * @property {number} phases_completed
 * @property {boolean} sample
 * @property {string} url
 */

/**
 * What this view knows that the server does not.
 * @typedef {object} Local
 * @property {boolean} isFenced
 * @property {boolean} [onlyWatches] Its host does not let it take charge.
 * @property {boolean} isCutOff
 * @property {{ wakeId: string, message: string, outcome: "sending" | "accepted" | "declined", at: number }} [sent]
 */

/** Some hosts accept a message, and only put it in the box that the person types in. */
const PICKED_UP_WITHIN_MS = 8000;
const STATUSES = { active: "Under way", needs_attention: "Needs you", finished: "Finished", stopped: "Stopped" };

/** @param {Goal} goal */
export function isOver({ status }) {
  return status === "finished" || status === "stopped";
}

/**
 * A sentence, and any words that go under it.
 * @param {Goal} goal
 * @param {Local} local
 * @returns {[string, string?]}
 */
function news(goal, { isFenced, onlyWatches, isCutOff, sent }) {
  const mine = sent?.wakeId === goal.wake?.id ? sent : undefined;
  if (goal.status === "finished") return ["The assistant finished this goal. Its evidence is on the goal's page."];
  if (goal.status === "stopped") return ["This goal was stopped unfinished."];
  if (isCutOff) return ["Carryover is not answering. Nothing is lost, and this view keeps trying."];
  if (onlyWatches) return ["This view only watches, so nudges still go to the chat that has the goal."];
  if (goal.driver === "terminal" || goal.driver === "runner") return [`A ${goal.driver} has this goal now, so this view sends nothing.`];
  if (isFenced) return ["A newer view is in charge of this goal, so this one sends nothing."];
  if (goal.attention === "question") return ["The assistant has a question. Answer it on the goal's page.", goal.question];
  if (mine?.outcome === "declined") return ["The chat did not take the message. You can send it yourself:", mine.message];
  if (mine && Date.now() - mine.at > PICKED_UP_WITHIN_MS) {
    return ["The assistant has not picked this up. Press Enter if it is in your message box, or else send it yourself:", mine.message];
  }
  if (goal.wake?.state === "dispatching" && !mine) {
    return ["The message may not have arrived, and is never resent by itself. The goal's page offers Nudge again."];
  }
  if (goal.wake?.state === "pending" || goal.wake?.state === "leased") return ["About to tell the assistant to carry on…"];
  if (goal.attention) return ["The goal has stalled. Its page offers Nudge again."];
  if (goal.wake) return ["Told the assistant to carry on, and waiting for it."];
  return ["The assistant has the turn. Keep this chat open, and it will be told when to carry on."];
}

/** @param {Goal["phases"][number]} phase */
function row({ number, title, status }) {
  const shortened = [...title].length > 120 ? `${[...title].slice(0, 120).join("")}…` : title;
  const item = pair(`${number}. ${shortened}`, status);
  item.dataset.status = status;
  return item;
}

/**
 * @param {Goal} goal
 * @param {Local} local
 */
export function draw(goal, local) {
  const [sentence, words] = news(goal, local);
  write("status", `${goal.sample ? "Fictional sample" : "Carryover goal"} · ${STATUSES[goal.status]}`);
  write("turn", `Turn ${goal.turn}`);
  write("title", goal.title);
  write("news", sentence);
  write("words", words ?? "");
  const completed = `${goal.phases_completed} ${goal.phases_completed === 1 ? "phase" : "phases"} completed`;
  write("tally", goal.progress ? `${goal.progress.done} of ${goal.progress.total} planned items done` : completed);
  document.getElementById("phases")?.replaceChildren(...goal.phases.slice(-3).map(row));
  document.getElementById("footer")?.removeAttribute("hidden");
}
