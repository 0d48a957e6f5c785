// What the person has changed in a form. Hidden fields, files and passphrases are never part of that.

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */
/** @typedef {{ name: string, box?: string, value: string, was: string }} Edit `box` tells a checkbox from others of its name. */

/**
 * @param {HTMLFormElement} form
 * @returns {Control[]}
 */
function controls(form) {
  return /** @type {Control[]} */ ([...form.querySelectorAll("input:not([type=hidden]), textarea, select")]);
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
 * @returns {string}
 */
function valueOf(control) {
  return isCheckbox(control) ? String(control.checked) : control.value;
}

/**
 * What it held before anyone typed. A refused form is drawn with what was typed, and says this apart.
 * @param {Control} control
 * @returns {string}
 */
export function initialOf(control) {
  const { initial } = control.dataset;
  if (isCheckbox(control)) return String(initial === undefined ? control.defaultChecked : initial === "true");
  if (initial !== undefined) return initial;
  if (!(control instanceof HTMLSelectElement)) return control.defaultValue;
  return ([...control.options].find((option) => option.defaultSelected) ?? control.options[0])?.value ?? "";
}

/**
 * Whether the form holds anything that is not saved yet.
 * @param {HTMLFormElement} form
 * @returns {boolean}
 */
export function isHalfFilled(form) {
  return controls(form).some((control) => "refused" in form.dataset || valueOf(control) !== initialOf(control));
}

/**
 * A suggested choice counts as one once anything else is typed: the text was written for that choice.
 * @param {HTMLFormElement} form
 * @returns {Edit[]}
 */
export function editsOf(form) {
  const all = controls(form).filter((control) => control.name && !["file", "password"].includes(control.type));
  const isEdited = (/** @type {Control} */ control) => valueOf(control) !== initialOf(control);
  const isSuggestion = (/** @type {Control} */ control) => control instanceof HTMLSelectElement && !form.elements.namedItem(`_was_${control.name}`);
  return (all.some(isEdited) ? all : [])
    .filter((control) => isEdited(control) || isSuggestion(control))
    .map((control) => ({ name: control.name, box: isCheckbox(control) ? control.value : undefined, value: valueOf(control), was: initialOf(control) }));
}

/**
 * @param {HTMLFormElement} form
 * @param {Edit} edit
 * @returns {Control | undefined} Unless the form has no place for it, or says the same already.
 */
export function apply(form, { name, box, value }) {
  const control = controls(form).find((each) => each.name === name && (box === undefined || each.value === box));
  if (!control || valueOf(control) === value) return undefined;
  if (control instanceof HTMLSelectElement && ![...control.options].some((option) => option.value === value)) return undefined;
  if (isCheckbox(control)) control.checked = value === "true";
  else control.value = value;
  return control;
}
