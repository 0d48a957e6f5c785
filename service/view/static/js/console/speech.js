// The browser's own speech, where it has any.

/** @param {string} words */
export function speak(words) {
  if ("speechSynthesis" in window) speechSynthesis.speak(new SpeechSynthesisUtterance(words));
}

export function hush() {
  if ("speechSynthesis" in window) speechSynthesis.cancel();
}

/**
 * Has the button listen for one sentence at a time. Says whether this browser can.
 * @param {HTMLElement} button
 * @param {(line: string) => void} onHeard
 * @param {(words: string) => void} onTrouble
 * @returns {boolean}
 */
export function listenOn(button, onHeard, onTrouble) {
  const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
  if (!Recognition) return false;
  const ear = new Recognition();
  ear.lang = navigator.language.startsWith("en") ? navigator.language : "en";
  ear.onresult = ({ results }) => onHeard(results[0]?.[0]?.transcript ?? "");
  ear.onend = () => (button.ariaPressed = "false");
  ear.onerror = ({ error }) => {
    if (error === "no-speech") onTrouble("I heard nothing. Could you say it again?");
    else if (error !== "aborted") onTrouble("This browser cannot listen just now. Could you type it?");
  };
  button.addEventListener("click", () => {
    if (button.ariaPressed === "true") return ear.abort();
    // Or it would hear itself ask for a yes.
    hush();
    button.ariaPressed = "true";
    return ear.start();
  });
  return true;
}
