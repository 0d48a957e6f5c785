// What is typed into a form survives in this tab until that form is saved, even when another form
// on the page is sent first.

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

const SENT = "carryover-sent";

/**
 * @param {Element} within
 * @returns {Control[]}
 */
function controls(within) {
  return /** @type {Control[]} */ ([
    ...within.querySelectorAll("input:not([type=hidden]), textarea, select"),
  ]);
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
 * @param {HTMLFormElement} form
 * @returns {string}
 */
function draftOf(form) {
  const unsaved = controls(form).filter((control) => "refused" in form.dataset || isEdited(control));
  const values = unsaved.map((each) => [each.name, isCheckbox(each) ? each.checked : each.value]);
  return JSON.stringify(Object.fromEntries(values));
}

/**
 * @param {HTMLFormElement} form
 * @param {string} draft
 */
function restore(form, draft) {
  /** @type {Record<string, string | boolean | undefined>} */
  const values = JSON.parse(draft);
  for (const control of controls(form)) {
    const value = values[control.name];
    if (typeof value === "string") control.value = value;
    else if (value !== undefined && isCheckbox(control)) control.checked = value;
  }
}

/** @param {string} workspace */
export function keepDrafts(workspace) {
  /** @param {HTMLFormElement} form */
  const keyOf = (form) => `carryover-draft ${workspace} ${location.pathname} ${form.id}`;

  // A notice means that the form last sent was carried out.
  if (document.getElementById("notice")) sessionStorage.removeItem(sessionStorage.getItem(SENT) ?? SENT);
  sessionStorage.removeItem(SENT);

  for (const form of document.forms) {
    const draft = sessionStorage.getItem(keyOf(form));
    if (draft && !("refused" in form.dataset)) restore(form, draft);
  }
  document.addEventListener("input", ({ target }) => {
    const form = target instanceof Element ? target.closest("form") : null;
    if (form?.method === "post") sessionStorage.setItem(keyOf(form), draftOf(form));
  });
  document.addEventListener("submit", ({ target }) => {
    if (target instanceof HTMLFormElement) sessionStorage.setItem(SENT, keyOf(target));
  });
}
