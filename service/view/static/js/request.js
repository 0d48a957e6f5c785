// Asking the server for a page. Only XMLHttpRequest tells of an upload's progress.

/** A connection that has died says nothing, and the page sends nothing else meanwhile. */
const PATIENCE_MS = 40_000;
const LONG_PATIENCE_MS = 30 * 60_000;

/**
 * @typedef {object} Answer
 * @property {number} status 0 if none came.
 * @property {string} url After any redirect.
 * @property {Document | null} drawn
 */

/**
 * @param {string} address
 * @param {FormData | URLSearchParams} [form]
 * @param {{ isLong?: boolean, onProgress?: (share: number) => void }} [options]
 * @returns {Promise<Answer>}
 */
export function requestPage(address, form, { isLong, onProgress } = {}) {
  const request = new XMLHttpRequest();
  if (onProgress) request.upload.addEventListener("progress", ({ loaded, total }) => onProgress(loaded / total));
  request.open(form ? "POST" : "GET", address);
  request.timeout = isLong || onProgress ? LONG_PATIENCE_MS : PATIENCE_MS;
  request.responseType = "document";
  request.setRequestHeader("accept", "text/html");
  request.send(form);
  return new Promise((resolve) => {
    request.addEventListener("loadend", () => resolve({ status: request.status, url: request.responseURL, drawn: request.responseXML }));
  });
}

/**
 * Whether it is a page of a workspace, and not the reason why none could be drawn.
 * @param {Answer} answer
 * @returns {answer is Answer & { drawn: Document }}
 */
export function isOfWorkspace(answer) {
  return Boolean(answer.drawn?.getElementById("page")?.dataset.workspace);
}
