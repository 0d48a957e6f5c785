// Making a photo small before it is sent, and looking at one closely.

import { element } from "../../js/element.js";

/** As large as the server keeps one. */
const LONGEST_SIDE = 2048;
const LARGEST_FILE = 20 * 1024 * 1024;

/**
 * A file that this browser cannot draw goes as it is, and the server says what is wrong with it.
 * @param {File} file
 * @returns {Promise<string>} A `data:` address.
 */
export async function shrink(file) {
  const small = await redrawn(file).catch(() => file);
  if (small.size > LARGEST_FILE) throw new Error("That file is over 20 MB, and is no picture that this browser can make smaller.");
  const reader = new FileReader();
  reader.readAsDataURL(small);
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error("That file could not be read."));
  });
}

/**
 * @param {File} file
 * @returns {Promise<Blob>} Upright, and with no metadata.
 */
async function redrawn(file) {
  const picture = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
  const canvas = new OffscreenCanvas(Math.ceil(picture.width * scale), Math.ceil(picture.height * scale));
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(pen, { fillStyle: "white", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture.close();
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.88 });
}

/**
 * @param {HTMLAnchorElement} link To the photo's page.
 * @param {HTMLImageElement} thumbnail
 */
function zoom(link, thumbnail) {
  const picture = element("img", { src: `${link.href}/image.jpg`, alt: thumbnail.alt });
  // With no connection, this device may have only the thumbnail.
  picture.addEventListener("error", () => (picture.src = thumbnail.src), { once: true });
  const frame = element("div", { className: "frame", tabIndex: 0, role: "group", ariaLabel: "The picture" }, picture);
  const dialog = element("dialog", { id: "zoom", ariaLabel: thumbnail.alt, onclose: () => dialog.remove() });

  /** Towards a point, given as shares of the frame's width and height. */
  function toggle(across = 0.5, down = 0.5) {
    closer.ariaPressed = String(dialog.classList.toggle("closer"));
    frame.scrollTo(across * frame.scrollWidth - frame.clientWidth / 2, down * frame.scrollHeight - frame.clientHeight / 2);
  }
  const closer = element("button", { type: "button", ariaPressed: "false", onclick: () => toggle() }, "Closer");
  picture.addEventListener("click", ({ offsetX, offsetY }) => toggle(offsetX / picture.width, offsetY / picture.height));
  const close = element("button", { type: "button", className: "main", autofocus: true, onclick: () => dialog.close() }, "Close");
  dialog.append(element("div", { className: "actions" }, element("a", { className: "button", href: link.href }, "Edit"), closer, close), frame);
  document.body.append(dialog);
  dialog.showModal();
}

export function wireZoom() {
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a[data-zoom]") : null;
    const thumbnail = link?.querySelector("img");
    if (!(link instanceof HTMLAnchorElement && thumbnail) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    zoom(link, thumbnail);
  });
}
