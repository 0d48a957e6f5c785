// Household in the console: a proposal is read out, and the next yes or no answers exactly that one.

import { Refused } from "../../js/channel.js";

/** @typedef {Required<import("../../js/console/follow-ups.js").FollowUps>} FollowUps */

export const viewTools = ["negotiation_status", "respond_to_proposal", "ledger"];

/** @type {FollowUps["toolToRead"]} */
export const toolToRead = ({ domain }) => (domain === "household" ? "negotiation_status" : undefined);

/** @type {FollowUps["questionIn"]} */
export function questionIn({ negotiation_id, proposal, url }) {
  if (!negotiation_id || !proposal) return undefined;
  return {
    id: proposal.proposal_id,
    url,
    prompt: "Yes or no?",
    lapsed: "That proposal no longer waits for your answer.",
    async stands(call) {
      const now = await call("negotiation_status", { negotiation_id }).catch((fault) => {
        if (fault instanceof Refused && fault.code === "not_found") return {};
        throw fault;
      });
      return now.proposal?.proposal_id === proposal.proposal_id;
    },
  };
}

/** @type {FollowUps["obey"]} */
export function obey({ answer }, { question, callAloud, say }) {
  if (!answer) return undefined;
  if (question) return callAloud("respond_to_proposal", { proposal_id: question.id, ...answer });
  say("I have not just read a proposal out, so nothing changed. Do you want to say “any requests?”");
  return Promise.resolve();
}
