// Bringing the page into line with a newer drawing of it.
//
// News from elsewhere never touches a half-filled form or anything marked `data-keep`, hidden fields
// included: that gets a notice instead, unless it is also marked `data-final`. With `data-keep="alone"`
// it shows all that its yes covers, so the page around it can move on. The answer to the person's own
// form replaces everything but `data-keep="script"`, which a script is drawing.

import { isHalfFilled } from "./edits.js";
import { basis, noteChange } from "./outdated.js";
import { retireNotice, showToast } from "./toast.js";

/**
 * @param {HTMLElement} page
 * @param {HTMLElement} fresh
 */
function update(page, fresh) {
  const kept = /** @type {HTMLElement[]} */ ([...page.querySelectorAll("[data-keep]")]);
  const shielded = [...kept, ...[...page.querySelectorAll("form")].filter(isHalfFilled)];
  const outdated = shielded.filter(
    (each) => !("final" in each.dataset) && basis(each) !== basis(fresh.querySelector(`[id="${each.id}"]`)),
  );
  // Nothing newer is shown beside something under review that is the whole page, or that it would replace.
  const reviewed = kept.filter((each) => each.dataset.keep !== "alone");
  if (reviewed.some((each) => outdated.includes(each) || (each.parentElement === page && !("final" in each.dataset)))) {
    page.dataset.version = fresh.dataset.version;
    outdated.forEach(noteChange);
    return;
  }
  const focused = document.activeElement;
  const neighbours = shielded.map((each) => ({ each, parent: each.parentElement, before: each.previousElementSibling }));

  Idiomorph.morph(page, fresh, {
    callbacks: {
      beforeNodeMorphed: (node) => !shielded.some((each) => each === node),
      beforeAttributeUpdated: (name) => name !== "open",
    },
  });
  // The new page may have no place for something that must not be lost.
  for (const { each, parent, before } of neighbours.filter(({ each }) => !each.isConnected)) {
    if (before?.isConnected) before.after(each);
    else (parent?.isConnected ? parent : page).prepend(each);
  }
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus();
  outdated.forEach(noteChange);
}

/** @param {Document} drawn */
function updateFrame(drawn) {
  document.title = drawn.title;
  for (const id of ["bar", "footer"]) {
    const [shown, fresh] = [document, drawn].map((each) => each.getElementById(id));
    if (shown && fresh) Idiomorph.morph(shown, fresh);
  }
  document.dispatchEvent(new Event("carryover-changed"));
}

/** @param {Document} drawn */
export function showNews(drawn) {
  const [page, fresh] = [document, drawn].map((each) => each.getElementById("page"));
  if (!page || !fresh) return;
  const isNews = fresh.dataset.version !== page.dataset.version;
  update(page, fresh);
  updateFrame(drawn);
  if (!isNews) return;
  document.getElementById("announcer")?.replaceChildren("The page was updated.");
  retireNotice();
}

/**
 * @param {Document} drawn
 * @param {HTMLFormElement} sent
 */
export function showAnswer(drawn, sent) {
  const [main, fresh] = [document, drawn].map((each) => each.getElementById("main"));
  if (!main || !fresh) return;
  const isDone = !drawn.querySelector("[data-refused]");
  showToast();
  Idiomorph.morph(main, fresh, {
    callbacks: {
      beforeNodeMorphed: (node) => !(node instanceof HTMLElement && node.dataset.keep === "script"),
      // What the person has opened stays open, but for the part that they have just finished with.
      beforeAttributeUpdated: (name, node, change) => name !== "open" || change === "update" || (isDone && node.contains(sent)),
    },
  });
  updateFrame(drawn);
}
