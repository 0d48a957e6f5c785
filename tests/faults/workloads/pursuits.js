// A tender is shortlisted, two requests race to approve it, and two more to spend that approval on a permit.
// Now and then another is turned down by a triage, whose approval is raced too.

import { API } from "../wire.js";

export const mostRounds = 150;
/** Only the last 20 triages are kept. */
const ROUNDS_PER_TRIAGE = 8;

const asOwner = { via: API };

export const effects = {
  slot: "SELECT workspace_id, slot->>'name' FROM pursuit_desks, jsonb_array_elements(slots) slot",
  tender: "SELECT workspace_id, title FROM pursuit_opportunities",
  proposal: "SELECT workspace_id, terms->'tender'->>'title' FROM pursuit_proposals",
  reviewer: "SELECT workspace_id, reviewer FROM pursuit_proposals WHERE reviewer IS NOT NULL",
  triage: "SELECT workspace_id, verdicts->0->'decision'->>'reason' FROM pursuit_triages",
  "completed permit": "SELECT DISTINCT workspace_id, title FROM pursuit_permits WHERE status = 'completed'",
};

export const uses = {
  permit: "SELECT workspace_id, title FROM pursuit_permits",
  "applied triage": "SELECT workspace_id, triage_id FROM pursuit_opportunities WHERE triage_id IS NOT NULL",
};

/** Resolves to the permit's result. */
export async function round(client, workspace, number) {
  if (number === 0) {
    const [name, { revision }] = [workspace.mark(), await client.read(workspace, "read_evidence", {}, asOwner)];
    await client.write(workspace, "save_slot", { name, hours: 40, expected_revision: revision }, [["slot", name]], asOwner);
  }

  if (number % ROUNDS_PER_TRIAGE === 0) await triage(client, workspace);

  const [title, reviewer, mistaken] = Array.from({ length: 3 }, workspace.mark);
  const tender = { title, value: "£50,000", gates: [], effort_hours: 8 };
  const { opportunity, revision } = await client.write(workspace, "add_opportunity", tender, [["tender", title]], asOwner);
  const choice = { opportunity_id: opportunity.id, expected_revision: revision };
  const { proposal } = await client.write(workspace, "shortlist_pursuit", choice, [["proposal", title]]);

  const exactly = { proposal_id: proposal.id, digest: proposal.digest };
  const otherTerms = { ...exactly, digest: "0".repeat(64), reviewer: mistaken };
  await client.writeInVain("proposal_changed", workspace, "approve_pursuit", otherTerms, [["reviewer", mistaken]], asOwner);
  await client.race(workspace, "approve_pursuit", { ...exactly, reviewer }, [["approval", proposal.id], ["reviewer", reviewer]], asOwner);

  const spent = [["permit", title], ["spent approval", proposal.id]];
  const issued = await client.race(workspace, "issue_pursuit_permit", exactly, spent, { hasWon: ({ granted }) => granted });
  await client.write(workspace, "complete_permit", { permit_id: issued.permit.id }, [["completed permit", title]], asOwner);
  return issued;
}

async function triage(client, workspace) {
  const [title, reason] = [workspace.mark(), workspace.mark()];
  const { opportunity } = await client.write(workspace, "add_opportunity", { title, value: "£9,000" }, [["tender", title]], asOwner);
  const verdicts = [{ opportunity_id: opportunity.id, verdict: "no_bid", reason }];
  const { triage: { id, digest } } = await client.write(workspace, "propose_triage", { verdicts }, [["triage", reason]]);
  const applied = [["applied triage", id], ["approval", id], ["spent approval", id]];
  await client.race(workspace, "approve_triage", { triage_id: id, digest }, applied, asOwner);
}
