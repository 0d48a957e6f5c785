// Where the person was on the page when they sent a form, so that they are still there afterwards.

/**
 * @param {Element | null | undefined} target
 * @returns {boolean}
 */
function isShown(target) {
  // Safari has had the first only since 17.4.
  return target?.checkVisibility?.() ?? Boolean(target?.getClientRects().length);
}

/**
 * @param {Element | null | undefined} target
 * @returns {boolean} Whether it took the focus.
 */
function focus(target) {
  if (!(target instanceof HTMLElement && isShown(target))) return false;
  target.focus({ preventScroll: true });
  return document.activeElement === target;
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 * @returns {() => void} Goes back there, or to the nearest thing that is left.
 */
export function markPlace(form, button) {
  const focused = document.activeElement;
  const keepsFocus = form.querySelector("[name=_keeps_focus]") !== null;
  /** @type {{ id: string, top: number }[]} The nearest first. */
  const around = [];
  for (let each = (button ?? form).closest("[id]"); each?.closest("#page > *"); each = each.parentElement?.closest("[id]") ?? null) {
    around.push({ id: each.id, top: each.getBoundingClientRect().top });
  }
  const wasInToast = form.closest("#toast") !== null;

  return () => {
    const result = /** @type {HTMLElement | null} */ (document.querySelector("main [autofocus]"));
    if (result && !keepsFocus) {
      result.focus({ preventScroll: true });
      return result.id === "troubles" ? scrollTo(0, 0) : result.scrollIntoView({ block: "nearest" });
    }
    if (result) document.getElementById("toast")?.append(result);

    const nearest = around.find(({ id }) => isShown(document.getElementById(id)));
    const anchor = nearest && document.getElementById(nearest.id);
    if (!anchor) {
      if (!wasInToast) scrollTo(0, 0);
      return void focus(document.getElementById("main"));
    }
    scrollBy(0, anchor.getBoundingClientRect().top - nearest.top);
    // A button that now stands for something else must not be left under the Enter key.
    const stays = keepsFocus ? anchor.querySelector("input:not([type=hidden])") : anchor === form || anchor === button ? focused : null;
    if (keepsFocus && stays instanceof HTMLInputElement) stays.selectionStart = stays.value.length;
    if (focus(stays) || focus(anchor.querySelector(":scope > summary"))) return;
    anchor.tabIndex = -1;
    focus(anchor);
  };
}
