// A project as this device expects it to be, once what waits here has been saved. The server's rules
// decide in the end: this only lets the work go on, and tells when someone else has got in between.

/**
 * @typedef {{ id: string, text: string, reverses: string | null }} Step
 * @typedef {{ name: string, location: string, quantity: number, step_id?: string }} Part
 *
 * @typedef {object} Project
 * @property {string} id
 * @property {string} title
 * @property {number} revision
 * @property {boolean} isPaused
 * @property {(string | null)[] | null} note The pause note's reason and next action.
 * @property {Step[]} steps
 * @property {number} done
 * @property {Part[]} parts
 * @property {Part[]} [fitted] Those that steps which are not saved yet have put back.
 *
 * @typedef {Record<string, string>} Input As a form would send it, less the project and its revision.
 * @typedef {{ operation: string, input: Input }} Act
 */

/**
 * @param {Document} page
 * @returns {Project | undefined}
 */
export function projectOn(page) {
  const json = page.querySelector("[data-project]")?.getAttribute("data-project");
  return json ? JSON.parse(json) : undefined;
}

/** @param {string} text */
function keyOf(text) {
  return text.normalize().toLowerCase().replace(/(?<!\d)\s+|\s+(?!\d)/g, "");
}

/**
 * @param {Project} project
 * @param {string} name
 * @returns {Part[]}
 */
export function placesOf(project, name) {
  return project.parts.filter((part) => keyOf(part.name) === keyOf(name));
}

/**
 * @param {Project} project
 * @returns {Step} The current one, or else the last.
 */
export function stepAtHand({ steps, done }) {
  return steps[Math.min(done, steps.length - 1)];
}

/**
 * @param {Project} project
 * @param {Input} input
 * @returns {Part[]}
 */
function stashed(project, { name, location, quantity, keep_quantity, keep_other_places, step_id }) {
  const spent = placesOf(project, name).filter((part) => !keep_other_places || keyOf(part.location) === keyOf(location));
  const counted = keep_quantity ? spent.reduce((sum, part) => sum + part.quantity, 0) : 0;
  const part = { name, location, quantity: Number(quantity ?? (counted || 1)), step_id: step_id ?? spent[0]?.step_id };
  // One that is moved keeps its place in the order.
  const parts = spent.length > 0 ? project.parts.map((each) => (each === spent[0] ? part : each)) : [...project.parts, part];
  return parts.filter((each) => each.quantity > 0 && !spent.includes(each));
}

/**
 * @param {Project} project
 * @param {string} name
 * @returns {string} As the server would name one more part like it.
 */
export function nameForAnother(project, name) {
  let [number, free] = [1, name];
  while (placesOf(project, free).length > 0) free = `${name} (${(number += 1)})`;
  return free;
}

/**
 * The outbox knows one way to change the tray, in which what it rests on is plain.
 * @param {Project} project
 * @param {Act} spoken
 * @returns {Act}
 */
export function asStash(project, spoken) {
  const { operation, input } = spoken;
  const places = placesOf(project, input.name ?? "");
  if (operation === "put_back_part") {
    const isSome = Number(input.quantity) < places.reduce((sum, part) => sum + part.quantity, 0);
    const left = isSome ? { quantity: String(Math.max(places[0].quantity - Number(input.quantity), 0)), keep_other_places: "true" } : { quantity: "0", keep_other_places: "" };
    return { operation: "stash_part", input: { name: input.name, location: places[0]?.location ?? "the tray", ...left } };
  }
  // "A washer" at a later step is not "the washer".
  const isLater = Number(input.quantity) > 0 && !input.keep_other_places && places.some(({ step_id }) => step_id !== stepAtHand(project).id);
  const isAnother = operation === "stash_another_part" || (operation === "stash_part" && isLater);
  return isAnother ? { operation: "stash_part", input: { ...input, name: nameForAnother(project, input.name) } } : spoken;
}

/**
 * @param {Part[]} parts
 * @param {Step | undefined} step
 * @returns {Part[]} Those that it puts back.
 */
export function partsOf(parts, step) {
  return parts.filter((part) => part.step_id === step?.reverses);
}

/**
 * Applying the same act twice changes nothing more, so one that has in fact been saved does no harm.
 * @param {Project} project
 * @param {Act & { basis: string }} change
 * @returns {Project}
 */
export function after(project, change) {
  const [{ operation, input }, { fitted = [] }] = [change, project];
  if (basisOf(project, change) !== change.basis) return project;
  switch (operation) {
    case "complete_step": {
      const step = project.steps[project.done];
      if (!step || project.isPaused) return project;
      const own = partsOf(project.parts, step);
      return { ...project, done: project.done + 1, parts: project.parts.filter((part) => !own.includes(part)), fitted: [...fitted, ...own] };
    }
    case "undo_completion": {
      if (project.done === 0) return project;
      const own = partsOf(fitted, project.steps[project.done - 1]);
      return { ...project, done: project.done - 1, parts: [...project.parts, ...own], fitted: fitted.filter((part) => !own.includes(part)) };
    }
    case "stash_part":
      return { ...project, parts: stashed(project, input) };
    case "pause_project":
      return { ...project, isPaused: true, note: [input.reason ?? null, input.next_action ?? null] };
    case "resume_project":
      return { ...project, isPaused: false };
    default:
      return project;
  }
}

/**
 * What an act rests on. If that is different when its turn comes, the person is asked.
 * @param {Project} project
 * @param {Act} act
 * @returns {string}
 */
export function basisOf(project, { operation, input }) {
  /** @type {Record<string, () => unknown>} */
  const bases = {
    complete_step: () => project.steps[project.done],
    undo_completion: () => project.steps[project.done - 1]?.id,
    start_reassembly: () => project.steps[project.done - 1]?.id,
    stash_part: () => placesOf(project, input.name).map(({ location, quantity }) => `${quantity} ${keyOf(location)}`).sort(),
    pause_project: () => project.note,
  };
  return JSON.stringify(bases[operation]?.() ?? null);
}

/**
 * @param {Project} project
 * @param {Act} act
 * @returns {string} Why an act whose basis has changed was not applied.
 */
export function clashOf(project, { operation, input }) {
  if (operation === "pause_project") return `Meanwhile another note was left: “${project.note?.filter(Boolean).join("; ")}”.`;
  if (operation === "stash_part") {
    const places = placesOf(project, input.name).map(({ quantity, location }) => `${quantity} in “${location}”`);
    return `Meanwhile that part changed. The tray now has ${places.join(" and ") || "none"}.`;
  }
  const step = project.steps[project.done];
  return `Meanwhile the project changed. ${step ? `It is now at step ${project.done + 1}, “${step.text}”.` : "Every step is done."}`;
}

/**
 * Ties an act to the step that the person is at, wherever the project has got to when it arrives.
 * @param {Project} project
 * @param {Act} act
 * @returns {Act}
 */
export function pinned(project, { operation, input }) {
  const current = project.steps[project.done]?.id;
  /** @type {Record<string, () => string | undefined>} */
  const steps = {
    complete_step: () => current,
    add_note: () => input.step_id ?? current,
    add_photo: () => input.step_id ?? (input.part ? undefined : stepAtHand(project).id),
    stash_part: () => input.step_id ?? (placesOf(project, input.name).length > 0 ? undefined : stepAtHand(project).id),
  };
  const step_id = steps[operation]?.();
  return { operation, input: step_id ? { ...input, step_id } : input };
}

/**
 * For an act that the person wants saved anyway: less a step or a part that is no longer there.
 * @param {Project} project
 * @param {Act} act
 * @returns {Input}
 */
export function loosened(project, { operation, input: { step_id, part, ...rest } }) {
  // Without its step, it would complete another.
  const hasStep = operation === "complete_step" || project.steps.some(({ id }) => id === step_id);
  return { ...rest, ...(hasStep && { step_id }), ...(part && placesOf(project, part).length > 0 && { part }) };
}

/**
 * @param {Project} project As it was before the act.
 * @param {Act} act
 * @returns {string}
 */
export function inWords({ done, steps }, { operation, input }) {
  const { name, quantity = "1", location, part } = input;
  const number = steps.findIndex(({ id }) => id === input.step_id) + 1;
  /** @type {Record<string, string>} */
  const words = {
    complete_step: `Step ${done + 1} done`,
    undo_completion: `Step ${done} reopened`,
    start_reassembly: "Putting it back together",
    stash_part: quantity === "0" ? `${name} off the tray` : `${quantity === "1" ? "" : `${quantity} `}${name} in “${location}”`,
    add_note: `Note: “${input.text}”`,
    add_photo: part ? `Photo of ${part}` : `Photo at step ${number}`,
    pause_project: `Paused: “${[input.reason, input.next_action].filter(Boolean).join("”, next “")}”`,
    resume_project: "Resumed",
  };
  return words[operation];
}
