// A source is saved and edited, a runner drafts or writes a briefing from it, and two requests race to confirm the draft.

export const mostRounds = 150;

export const effects = {
  source: "SELECT workspace_id, title FROM briefing_source_versions WHERE version = 1",
  "source version": "SELECT workspace_id, replace(text, 'Mark: ', '') FROM briefing_source_versions",
  briefing: "SELECT workspace_id, title FROM briefings",
  "briefing revision": "SELECT workspace_id, title FROM briefings, generate_series(1, revision)",
  check: "SELECT workspace_id, source_id FROM briefing_uses WHERE section IS NOT NULL",
  draft: "SELECT workspace_id, title FROM briefing_drafts",
  statement: `SELECT workspace_id, statement->>'text'
              FROM briefing_compositions, jsonb_path_query(composition, '$.topics[*].statements[*]') statement`,
};

export const uses = {
  "confirmed briefing": "SELECT workspace_id, title FROM briefings WHERE status = 'completed'",
};

export async function round(client, workspace, number) {
  const { source, quote } = await editedSource(client, workspace);
  const title = workspace.mark();
  const revised = ["briefing revision", title];
  let { briefing } = await client.write(workspace, "start_briefing", { title, source_ids: [source.id] }, [["briefing", title], revised]);
  const common = () => ({ briefing_id: briefing.id, expected_revision: briefing.revision });

  // A lease belongs to one credential.
  const via = client.eitherInterface();
  async function work(name, input, ...effects) {
    const result = await client.write(workspace, name, { ...common(), ...input }, [...effects, revised], { via });
    briefing = result.briefing;
    return result;
  }
  const { lease_token } = await work("take_over", { runner: "Storm" });
  await work("check_next_source", { lease_token }, ["check", source.id]);
  if (number % 2 === 0) {
    await work("prepare_briefing", { lease_token }, ["draft", title]);
  } else {
    const text = `Remember ${quote}`;
    const sections = [{ heading: "Today", statements: [{ text, quotes: [{ source_id: source.id, quote }] }] }];
    await work("compose_briefing", { lease_token, sections }, ["draft", title], ["statement", text]);
  }

  const confirmed = [["confirmed briefing", title], ["approval", briefing.id], ["spent approval", briefing.id], revised];
  const rules = { losesWith: ["stale_revision", "task_completed"], hasWon: () => true };
  await client.race(workspace, "confirm_briefing", { ...common(), digest: briefing.draft.digest }, confirmed, rules);
}

async function editedSource(client, workspace) {
  const [title, edited, stale] = Array.from({ length: 3 }, workspace.mark);
  const { source } = await client.write(workspace, "save_source", { title, text: `Mark: ${title}` }, [["source", title], ["source version", title]]);
  const edit = (mark) => [workspace, "save_source", { source_id: source.id, expected_version: 1, text: `Mark: ${mark}` }, [["source version", mark]]];
  await client.write(...edit(edited));
  await client.writeInVain("stale_source", ...edit(stale));
  return { source, quote: edited };
}
