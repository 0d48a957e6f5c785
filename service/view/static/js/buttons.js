// The buttons that need a script: read aloud, print, copy and dismiss.

/**
 * Speaks the marked passages exactly as they are shown, or stops if it is speaking already.
 * @param {Element} source
 */
function readAloud(source) {
  if (speechSynthesis.speaking) {
    speechSynthesis.cancel();
    return;
  }
  for (const passage of source.querySelectorAll("[data-spoken]")) {
    speechSynthesis.speak(new SpeechSynthesisUtterance(passage.textContent ?? ""));
  }
}

/**
 * @param {HTMLElement} button
 * @param {Element} source
 * @returns {Promise<void>}
 */
async function copy(button, source) {
  try {
    await navigator.clipboard.writeText(source.textContent ?? "");
    button.textContent = "Copied";
  } catch {
    // Plain HTTP has no clipboard, so the text is left ready to be copied by hand.
    getSelection()?.selectAllChildren(source);
  }
}

export function wireButtons() {
  document.documentElement.classList.toggle("has-speech", "speechSynthesis" in window);
  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    if (!button) return;
    const spoken = document.getElementById(button.dataset.speak ?? "");
    const copied = document.getElementById(button.dataset.copy ?? "");
    if (spoken) readAloud(spoken);
    if (copied) copy(button, copied);
    if ("dismiss" in button.dataset) button.parentElement?.remove();
    if ("print" in button.dataset) print();
  });
}
