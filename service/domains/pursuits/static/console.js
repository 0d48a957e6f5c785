// Pursuits in the console. No spoken word approves a bid, so the person is shown where to.

/** @typedef {Required<import("../../js/console/follow-ups.js").FollowUps>} FollowUps */

/** @type {FollowUps["pageFor"]} */
export function pageFor({ proposal, opportunities }, { query }) {
  return opportunities && query ? `/pursuits/opportunities?${new URLSearchParams({ query })}` : proposal?.approval_url;
}
