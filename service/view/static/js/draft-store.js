// Drafts are kept in the browser, so that they outlast a closed tab or an app that the phone has stopped.

/**
 * @typedef {object} Draft
 * @property {number} at
 * @property {import("./edits.js").Edit[]} edits
 * @property {string} [inReplyTo]
 * @property {string} [sentAs] The id of the request in which it went, while no answer has come.
 * @property {boolean} [isAsSent] Whether nothing has been typed since.
 */

const PREFIX = "carryover-draft ";
const KEPT_FOR_MS = 7 * 24 * 60 * 60 * 1000;

/**
 * @param {string} start
 * @returns {string[]} Each begins with its workspace.
 */
export function keysOf(start) {
  const own = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
  return own.map((key) => key.slice(PREFIX.length));
}

/**
 * @param {string} key
 * @returns {Draft | null}
 */
export function read(key) {
  return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
}

/**
 * @param {string} key
 * @param {Draft} draft
 */
export function write(key, draft) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(draft));
  } catch {
    // It does not fit, and an older one must not pass for it. The form still holds the text.
    remove(key);
  }
}

/** @param {string} key */
export function remove(key) {
  localStorage.removeItem(PREFIX + key);
}

/**
 * Drops the old ones, and those of any workspace that this browser can no longer open.
 * @param {(workspace: string) => boolean} isOpen
 */
export function prune(isOpen) {
  const isDue = (/** @type {string} */ key) => Date.now() - (read(key)?.at ?? 0) > KEPT_FOR_MS;
  keysOf("").filter((key) => !isOpen(key.split(" ")[0]) || isDue(key)).forEach(remove);
}
