// What a form is about, and telling the person when that has changed underneath them.

import { element } from "./element.js";

/**
 * @param {Element | null} within
 * @returns {HTMLInputElement[]} Bar the request's id, which is new each time.
 */
function hiddenFields(within) {
  return /** @type {HTMLInputElement[]} */ ([...(within?.querySelectorAll("input[type=hidden]:not([name=request_id])") ?? [])]);
}

/**
 * Which record a form is for, whatever state that is in and whichever rows it lists.
 * @param {HTMLFormElement} form
 * @returns {string}
 */
export function subjectOf(form) {
  const naming = hiddenFields(form).filter(({ name }) => name === "_template" || !/^(_|expected_)|\[/.test(name));
  return naming.map(({ value }) => value.slice(0, 200)).join(" ");
}

/**
 * What a shielded element was drawn for. A revision that the server brings up to date is no part of that.
 * @param {Element | null} shielded
 * @returns {string}
 */
export function basis(shielded) {
  const fields = hiddenFields(shielded);
  const lenient = fields.find(({ name }) => name === "_revision")?.value;
  return fields.flatMap(({ name, value }) => (name === lenient ? [] : [value])).join();
}

/** @param {HTMLElement} shielded */
export function noteChange(shielded) {
  const id = `${shielded.id}-changed`;
  if (document.getElementById(id)) return;
  const words =
    shielded instanceof HTMLFormElement
      ? "This changed while you were typing. What you typed is safe."
      : "This has changed since you opened the page. Reload to see it as it is now.";
  // At the end, so that nothing being typed in or read moves.
  shielded.append(element("p", { id, className: "banner", role: "status" }, words));
}
