// Single-key shortcuts. They are printed on their controls and ignored while typing.

const SETTING = "carryover-shortcuts";

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target } = event;
  const isTyping = target instanceof Element && target.matches("input, textarea, select, dialog, dialog *, [popover] *");
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  if (isTyping || !isPlain || !document.documentElement.classList.contains("has-shortcuts")) return;

  const control = document.querySelector(`[data-shortcut="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!(control instanceof HTMLElement)) return;
  event.preventDefault();
  if (control instanceof HTMLButtonElement) control.click();
  else control.focus();
}

export function wireShortcuts() {
  const { classList } = document.documentElement;
  const isOn = classList.toggle("has-shortcuts", localStorage.getItem(SETTING) !== "off");
  document.addEventListener("keydown", onKey);

  const toggle = document.getElementById("use-shortcuts");
  if (!(toggle instanceof HTMLInputElement)) return;
  toggle.checked = isOn;
  toggle.addEventListener("change", () => {
    localStorage.setItem(SETTING, classList.toggle("has-shortcuts", toggle.checked) ? "on" : "off");
  });
}
