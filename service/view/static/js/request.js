// Asking the server for a page, or calling its API. Only XMLHttpRequest tells of an upload's progress.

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
  const request = open(form ? "POST" : "GET", address, onProgress);
  if (isLong) request.timeout = LONG_PATIENCE_MS;
  request.responseType = "document";
  request.setRequestHeader("accept", "text/html");
  request.send(form);
  return new Promise((resolve) => {
    request.addEventListener("loadend", () => resolve({ status: request.status, url: request.responseURL, drawn: request.responseXML }));
  });
}

/**
 * @param {string} workspace
 * @param {string} operation
 * @param {object} input
 * @param {(share: number) => void} [onProgress]
 * @returns {Promise<{ status: number, body: any }>} With no body if no answer came.
 */
export function post(workspace, operation, input, onProgress) {
  const request = open("POST", `/api/v1/${operation}`, onProgress);
  // An upload may take long, but not stand still.
  let stall = setTimeout(() => request.abort(), PATIENCE_MS);
  request.upload.addEventListener("progress", () => {
    clearTimeout(stall);
    stall = setTimeout(() => request.abort(), PATIENCE_MS);
  });
  request.responseType = "json";
  request.setRequestHeader("content-type", "application/json");
  request.setRequestHeader("carryover-workspace", workspace);
  request.send(JSON.stringify(input));
  return new Promise((resolve) => {
    request.addEventListener("loadend", () => resolve({ status: request.status, body: request.response }));
  });
}

/**
 * @param {string} method
 * @param {string} address
 * @param {(share: number) => void} [onProgress]
 */
function open(method, address, onProgress) {
  const request = new XMLHttpRequest();
  if (onProgress) request.upload.addEventListener("progress", ({ loaded, total }) => onProgress(loaded / total));
  request.open(method, address);
  request.timeout = onProgress ? LONG_PATIENCE_MS : PATIENCE_MS;
  request.addEventListener("loadend", () => request.status === 0 && noteConnection(false));
  return request;
}

/**
 * For a page that can carry on without the server. It is only a hint.
 * @param {boolean} isConnected
 */
export function noteConnection(isConnected) {
  document.dispatchEvent(new CustomEvent("carryover-connection", { detail: isConnected }));
}

/**
 * Whether it is a page of a workspace, and not the reason why none could be drawn.
 * @param {Answer} answer
 * @returns {answer is Answer & { drawn: Document }}
 */
export function isOfWorkspace(answer) {
  return Boolean(answer.drawn?.getElementById("page")?.dataset.workspace);
}

/**
 * A refusal ends with advice for a model, which names tools and fields.
 * @param {string} message
 */
export function forPeople(message) {
  const sentences = message.split(/(?<=[.?]) (?=[A-Z]|\w+_)/);
  const first = sentences.findIndex((sentence, index) => index > 0 && /\w_\w|the person|retry/.test(sentence));
  return sentences.slice(0, first < 0 ? undefined : first).join(" ").replaceAll("`", "");
}
