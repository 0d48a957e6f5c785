// Going through a triage's rows by keyboard, and ticking them all at once.

const BOXES = ".triage > li > .check > input";

/** @returns {HTMLInputElement[]} */
const boxes = () => /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(BOXES)]);

function showCount() {
  const all = boxes();
  const words = `${all.filter((box) => box.checked).length} of ${all.length} ticked`;
  const counter = document.querySelector("[data-ticked]");
  if (counter && counter.textContent !== words) counter.replaceChildren(words);
}

/** @param {boolean} checked */
function tickAll(checked) {
  const all = boxes();
  for (const box of all) box.checked = checked;
  // So that the draft is kept.
  all[0]?.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * @param {Element | null} row Where the focus is. With none, the first row in sight is next.
 * @param {number} step
 */
function move(row, step) {
  const all = boxes();
  const top = document.getElementById("deciding")?.getBoundingClientRect().bottom ?? 0;
  const next = row ? all[all.findIndex((box) => row.contains(box)) + step] : all.find((box) => box.getBoundingClientRect().top >= top);
  next?.focus({ preventScroll: true });
  next?.closest("li")?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {Element | null} row
 * @param {string} selector
 */
function unfold(row, selector) {
  const fold = row?.querySelector(selector);
  if (fold?.toggleAttribute("open")) /** @type {HTMLElement | null} */ (fold.querySelector(".field :is(input, select)"))?.focus();
}

/** @type {Record<string, (row: Element | null) => void>} */
const KEYS = {
  j: (row) => move(row, 1),
  k: (row) => move(row, -1),
  x: (row) => /** @type {HTMLElement | null | undefined} */ (row?.querySelector(".check > input"))?.click(),
  o: (row) => unfold(row, ".reading"),
  e: (row) => unfold(row, ".editing"),
  g: () => /** @type {HTMLElement | null} */ (document.querySelector("#deciding :is(input, button)"))?.focus(),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target, key } = event;
  if (!(target instanceof Element) || event.ctrlKey || event.metaKey || event.altKey || !document.querySelector(BOXES)) return;
  const row = target.closest(".triage > li");
  // Enter would send every row, when only this one is finished.
  if (row && (key === "Escape" || (key === "Enter" && target.matches("input, select")))) {
    event.preventDefault();
    return move(row, 0);
  }
  const isTyping = !target.matches(BOXES) && target.matches("input, textarea, select, dialog *");
  if (isTyping || !Object.hasOwn(KEYS, key) || !document.documentElement.classList.contains("has-shortcuts")) return;
  event.preventDefault();
  KEYS[key](row);
}

document.addEventListener("keydown", onKey);
document.addEventListener("click", ({ target }) => {
  const which = target instanceof HTMLElement && target.dataset.tick;
  if (which) tickAll(which === "all");
  // A draft may have been discarded.
  showCount();
});
for (const name of ["input", "carryover-changed"]) document.addEventListener(name, showCount);
addEventListener("pageshow", showCount);
