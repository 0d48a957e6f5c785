// Turns what the person does on a project's pages into changes for the outbox.

import * as drafts from "../../js/draft-store.js";
import { discard, keyOf, newRequestId } from "../../js/drafts.js";
import { projectOn } from "./model.js";
import { expected, outbox, record } from "./outbox.js";
import { shrink } from "./photos.js";

/** @typedef {import("./model.js").Input} Input */

export const OPERATIONS = ["complete_step", "undo_completion", "stash_part", "add_note", "add_photo", "pause_project", "resume_project", "start_reassembly"];
const MOVES = ["complete_step", "undo_completion"];
const NOT_STORED = "This device could not keep that, so nothing was saved. It may be out of room.";

/** One at a time, since each goes by how the last has left the project. */
let turn = Promise.resolve("");

function stepsDone() {
  const shown = projectOn(document);
  return shown && expected(shown).done;
}

/**
 * Rejects with words for the person if it is not kept.
 * @param {string} operation
 * @param {Record<string, unknown>} fields
 * @param {File} [photo]
 * @returns {Promise<string>} The act in words.
 */
export function act(operation, fields, photo) {
  const isOwn = (/** @type {string} */ name) => !/^(_|project_id$|expected_revision$)/.test(name);
  const given = Object.entries(fields).flatMap(([name, value]) => (typeof value === "string" && isOwn(name) && value.trim() ? [[name, value.trim()]] : []));
  const seen = stepsDone();
  const work = async () => {
    // A second tap, while the first still waited behind a photo, was not meant for the next step.
    if (MOVES.includes(operation) && stepsDone() !== seen) throw new Error("That was counted once.");
    if (operation === "start_reassembly" && outbox.isCutOff) throw new Error("Adding the steps needs a connection.");
    const input = { request_id: newRequestId(), ...Object.fromEntries(given), ...(photo && { image: await shrink(photo) }) };
    const project = projectOn(document);
    return project ? record(project, { operation, input }).catch(() => Promise.reject(new Error(NOT_STORED))) : "";
  };
  return (turn = turn.then(work, work));
}

/**
 * @param {HTMLFormElement} form
 * @returns {File | undefined}
 */
export function photoIn(form) {
  return /** @type {HTMLInputElement | null} */ (form.querySelector("[type=file]"))?.files?.[0];
}

/**
 * What the server would refuse at once had better be said before the person has walked away.
 * @param {string} operation
 * @param {Record<string, any>} fields
 * @returns {string | undefined}
 */
function lackIn(operation, { name, location, quantity, text, reason, next_action, image }) {
  /** @type {Record<string, [unknown, string][]>} */
  const needs = {
    stash_part: [[name?.trim(), "Name the part."], [location?.trim(), "Say where it is."], [/^\s*\d*\s*$/.test(quantity ?? ""), "Say how many in digits."]],
    add_note: [[text?.trim(), "Write the note."]],
    pause_project: [[`${reason}${next_action}`.trim(), "Say why you are stopping, or what comes next."]],
    add_photo: [[image?.size, "Choose a picture."]],
  };
  return needs[operation]?.find(([isMet]) => !isMet)?.[1];
}

/**
 * @param {HTMLFormElement} form
 * @param {Input} [instead] Fields that a script knows better.
 * @returns {Promise<string>}
 */
export async function actOnForm(form, instead) {
  const fields = { ...Object.fromEntries(new FormData(form)), ...instead };
  const [operation, photo, draft] = [String(fields._operation), photoIn(form), drafts.read(keyOf(form))];
  const lack = lackIn(operation, fields);
  if (lack) throw new Error(lack);

  // A page that is kept on this device has the same id each time. But one that went unanswered may have arrived.
  const request_id = (draft?.isAsSent && draft.sentAs) || newRequestId();
  const isPhoto = operation === "add_photo";
  const words = await act(operation, { ...fields, request_id }, isPhoto ? photo : undefined);
  discard(form);
  if (photo && !isPhoto) await act("add_photo", operation === "stash_part" ? { part: fields.name } : { on_pause_note: "true" }, photo);
  return words;
}
