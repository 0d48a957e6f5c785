// Telling the person that something they are in the middle of has changed underneath.

/**
 * What a shielded element was drawn for: its hidden fields, bar the one that is new each time.
 * @param {Element | null} element
 * @returns {string}
 */
export function basis(element) {
  const hidden = element?.querySelectorAll("input[type=hidden]:not([name=request_id])") ?? [];
  return [...hidden].map((input) => input.getAttribute("value")).join();
}

/** @param {HTMLElement} shielded */
export function noteChange(shielded) {
  const id = `${shielded.id}-changed`;
  if (document.getElementById(id)) return;
  const notice = Object.assign(document.createElement("p"), { id, className: "banner", role: "status" });
  notice.textContent =
    shielded instanceof HTMLFormElement
      ? "This changed while you were typing. What you typed is safe."
      : "This has changed since you opened the page. Reload to see it as it is now.";
  // At the end, so that nothing being typed in or read moves.
  shielded.append(notice);
}
