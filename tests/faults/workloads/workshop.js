// A project from its first step to its last, with notes, parts and a photo on the way, and then into the archive.

import { TINY_PHOTO } from "../../support/photo.js";

export const mostRounds = 150;

export const effects = {
  project: "SELECT workspace_id, title FROM workshop_projects",
  "project revision": "SELECT workspace_id, title FROM workshop_projects, generate_series(1, revision)",
  "step done": "SELECT workspace_id, step->>'text' FROM workshop_projects, jsonb_array_elements(steps) step WHERE step->'done' <> 'null'",
  note: "SELECT workspace_id, text FROM workshop_notes",
  part: "SELECT workspace_id, name FROM workshop_parts",
  photo: "SELECT workspace_id, caption FROM workshop_photos",
};

export async function round(client, workspace) {
  const [title, ...steps] = Array.from({ length: 7 }, workspace.mark);
  const revised = ["project revision", title];
  let { project } = await client.write(workspace, "create_project", { title, steps }, [["project", title], revised]);

  async function change(name, input, effect) {
    const common = { project_id: project.id, expected_revision: project.revision };
    ({ project } = await client.write(workspace, name, { ...common, ...input }, [effect, revised]));
  }

  const caption = workspace.mark();
  await change("add_photo", { image: TINY_PHOTO, caption }, ["photo", caption]);
  for (const step of steps) {
    const [text, name] = [workspace.mark(), workspace.mark()];
    await change("add_note", { text }, ["note", text]);
    await change("stash_part", { name, location: "Blue tray" }, ["part", name]);
    // With no step named, a repeat would complete the next one.
    await change("complete_step", {}, ["step done", step]);
  }

  const stale = { project_id: project.id, expected_revision: project.revision - 1, name: workspace.mark(), location: "Tin" };
  await client.writeInVain("stale_revision", workspace, "stash_part", stale, [["part", stale.name]]);
  await change("edit_project", { archived: true }, ["notice", `project_archived ${project.id}`]);
}
