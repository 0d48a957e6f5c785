// Whatever anyone wrote goes into a view as text.

/**
 * Leaves equal text alone, so that a screen reader is not told it again.
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  const element = document.getElementById(id);
  if (element && element.textContent !== text) element.textContent = text;
}

/**
 * A list item of two texts, one at each end.
 * @param {string} left
 * @param {string} right
 * @returns {HTMLLIElement}
 */
export function pair(left, right) {
  const item = document.createElement("li");
  item.append(...[left, right].map((textContent) => Object.assign(document.createElement("bdi"), { textContent })));
  return item;
}
