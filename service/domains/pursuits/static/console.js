// Pursuits in the console. No spoken word approves a bid, so the person is shown where to.

/** @typedef {Required<import("../../js/console/follow-ups.js").FollowUps>} FollowUps */

/** @type {FollowUps["pageFor"]} */
export const pageFor = ({ proposal }) => proposal?.approval_url;
