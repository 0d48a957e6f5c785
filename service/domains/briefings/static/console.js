// Briefings in the console, which takes a briefing as far as its draft.

/** @typedef {Required<import("../../js/console/follow-ups.js").FollowUps>} FollowUps */

const RUNNER = "The console";
/** A briefing has at most 50 sources. */
const MOST_STEPS = 55;

/** @type {FollowUps["obey"]} */
export const obey = (meaning, talk) => (meaning.runs_briefing ? run(meaning.tool, meaning.arguments, talk) : undefined);

/**
 * @param {string} first
 * @param {object} input
 * @param {import("../../js/console/follow-ups.js").Talk} talk
 * @returns {Promise<void>}
 */
async function run(first, input, { call, noteAsSaid, say }) {
  let outcome = await call(first, input);
  let lease_token;
  for (let step = 0; step < MOST_STEPS && /take_over|check_next_source|prepare_briefing/.test(outcome.briefing.next_tool); step += 1) {
    const { id, revision, next_tool } = outcome.briefing;
    /** @type {string} */
    const tool = lease_token ? next_tool : "take_over";
    const own = tool === "take_over" ? { runner: RUNNER } : { lease_token };
    const request_id = crypto.getRandomValues(new BigUint64Array(2)).join("-");
    outcome = await call(tool, { briefing_id: id, expected_revision: revision, request_id, ...own });
    lease_token = outcome.lease_token ?? lease_token;
  }
  const { id, draft, next_tool } = outcome.briefing;
  const isWritten = next_tool === "compose_briefing";
  const path = `/briefings/${id}${draft || isWritten ? "/review" : ""}`;
  await noteAsSaid(path);
  const mending = isWritten ? "Will you do that on its page?" : "Will you put its sources right on its page?";
  const next = draft ? "Will you read it and confirm it on its page?" : mending;
  say(`${outcome.summary} ${next}`, { tool: draft ? "prepare_briefing" : "check_next_source", path });
}
