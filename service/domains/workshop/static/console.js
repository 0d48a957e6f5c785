// Workshop in the console: the project that was last spoken of is the one that the next line is about.

/** @typedef {Required<import("../../js/console/follow-ups.js").FollowUps>} FollowUps */

/** @type {FollowUps["pageFor"]} */
export function pageFor({ project, parts, in_progress, needs_you }, { query }) {
  if (project) return `/workshop/${project.id}`;
  if (parts?.length > 0 && query) return `/workshop?${new URLSearchParams({ query })}`;
  const latest = needs_you?.length === 0 ? in_progress[0] : undefined;
  return latest?.domain === "workshop" ? `/workshop/${latest.arguments.project_id}` : undefined;
}
