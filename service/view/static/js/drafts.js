// What is typed into a form survives in this tab until that form is saved, even when another form
// on the page is sent first. A passphrase is never kept.

import { basis, noteChange } from "./outdated.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

const SENT = "carryover-sent";

/**
 * @param {Element} within
 * @param {string} selector
 * @returns {Control[]}
 */
function controls(within, selector = "input:not([type=hidden]), textarea, select") {
  return /** @type {Control[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * @param {Control} control
 * @returns {control is HTMLInputElement & { type: "checkbox" }}
 */
function isCheckbox(control) {
  return control.type === "checkbox";
}

/**
 * @param {Control} control
 * @returns {boolean}
 */
function isEdited(control) {
  if (control instanceof HTMLSelectElement) {
    const initial = [...control.options].findIndex((option) => option.defaultSelected);
    return control.selectedIndex !== Math.max(initial, 0);
  }
  return isCheckbox(control)
    ? control.checked !== control.defaultChecked
    : control.value !== control.defaultValue;
}

/**
 * Whether the form holds anything that is not saved yet.
 * @param {HTMLFormElement} form
 * @returns {boolean}
 */
export function isHalfFilled(form) {
  const fields = controls(form);
  return fields.some(isEdited) || ("refused" in form.dataset && fields.length > 0);
}

/**
 * Hidden fields are put back too. So a draft that was saved after all is a retry, and one that
 * others have overtaken is refused, just as if the page had never been left.
 * @param {HTMLFormElement} form
 * @param {[string, string][]} draft
 */
function restore(form, draft) {
  for (const control of controls(form, "input:not([type=file], [type=password]), textarea, select")) {
    const values = draft.filter(([name]) => name === control.name).map(([, value]) => value);
    if (isCheckbox(control)) control.checked = values.includes(control.value);
    else control.value = values[0] ?? "";
  }
}

/** @param {string} workspace */
export function keepDrafts(workspace) {
  /** @param {HTMLFormElement} form */
  const keyOf = (form) => `carryover-draft ${workspace} ${location.pathname} ${form.id}`;

  /** @param {HTMLFormElement} form */
  function remember(form) {
    const secret = controls(form, "[type=password]").map(({ name }) => name);
    const draft = [...new FormData(form)].filter(([name, value]) => typeof value === "string" && !secret.includes(name));
    if (isHalfFilled(form)) sessionStorage.setItem(keyOf(form), JSON.stringify(draft));
    else sessionStorage.removeItem(keyOf(form));
  }

  // A notice means that the form last sent was carried out.
  if (document.getElementById("notice")) sessionStorage.removeItem(sessionStorage.getItem(SENT) ?? SENT);
  sessionStorage.removeItem(SENT);

  for (const form of document.forms) {
    const draft = sessionStorage.getItem(keyOf(form));
    if ("refused" in form.dataset) {
      remember(form);
    } else if (draft) {
      const drawnFor = basis(form);
      restore(form, JSON.parse(draft));
      if (basis(form) !== drawnFor) noteChange(form);
    }
  }
  document.addEventListener("input", ({ target }) => {
    const form = target instanceof Element ? target.closest("form") : null;
    if (form?.method === "post") remember(form);
  });
  document.addEventListener("submit", ({ target }) => {
    if (target instanceof HTMLFormElement) sessionStorage.setItem(SENT, keyOf(target));
  });
}
