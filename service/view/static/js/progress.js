// A form that may take seconds holds a `.busy` element, which is shown while it is under way.

import { showTrouble } from "./live.js";

/**
 * Sends a form itself, because a browser tells a page nothing of an ordinary upload's progress.
 * @param {HTMLFormElement} form
 * @param {HTMLElement} busy
 */
function upload(form, busy) {
  const [words, bar] = [busy.querySelector("p"), busy.querySelector("progress")];
  const request = new XMLHttpRequest();
  request.upload.addEventListener("progress", ({ loaded, total }) => {
    words?.replaceChildren("Sending the file…");
    bar?.setAttribute("value", String(loaded / total));
  });
  request.upload.addEventListener("load", () => {
    words?.replaceChildren("Reading the file…");
    bar?.removeAttribute("value");
  });
  request.addEventListener("loadend", () => {
    if (request.status === 200) return location.assign(request.responseURL);
    busy.hidden = true;
    document.getElementById("troubles")?.remove();
    const answer = request.responseXML;
    const troubles = answer?.getElementById("troubles");
    if (!troubles) return showTrouble(answer?.querySelector("#page p")?.textContent ?? "The file did not arrive. Please try again.");
    document.getElementById("main")?.prepend(troubles);
    return troubles.focus();
  });
  request.open("POST", location.pathname);
  request.responseType = "document";
  request.setRequestHeader("accept", "text/html");
  request.send(new FormData(form));
}

export function wireProgress() {
  document.addEventListener("submit", (event) => {
    const form = event.target;
    const busy = form instanceof HTMLFormElement ? form.querySelector(".busy") : null;
    if (!(form instanceof HTMLFormElement && busy instanceof HTMLElement)) return;
    busy.hidden = false;
    if (form.enctype !== "multipart/form-data") return;
    event.preventDefault();
    upload(form, busy);
  });
}
