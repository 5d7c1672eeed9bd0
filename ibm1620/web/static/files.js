// Uploads and downloads. The server is sent a file's name and bytes, and never a path.

import { element, targetOf } from "./dom.js";
import { on, send } from "./link.js";
import { isKiosk } from "./mode.js";
import { showError, withdraw } from "./notices.js";

let maxUploadBytes = 0;
on("hello", (hello) => (maxUploadBytes = hello.largest_upload));
on("file", ({ name, data }) => download(name, bytesOf(data)));

/**
 * Decode base 64.
 * @param {string} base64
 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/**
 * Encode a file's content in base 64.
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export const base64Of = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });

/**
 * Have the browser save `content` as a file.
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Send a file in a request, or tell the user why it cannot be sent.
 * @param {RequestType} type
 * @param {File} file
 * @param {object} members The request's other members.
 */
export async function upload(type, file, members = {}) {
  if (file.size > maxUploadBytes) {
    return showError(
      `${file.name}: an upload may have at most ${maxUploadBytes.toLocaleString("en")} bytes`,
      "file",
    );
  }
  try {
    send(type, { name: file.name, data: await base64Of(file), ...members });
  } catch {
    showError(`${file.name}: cannot be read. Is it a folder?`, "file");
  }
}

/**
 * Open the browser's file dialog, and call `action` if any file is chosen.
 * @param {(files: File[]) => void} action
 */
export function chooseFiles(action, multiple = false) {
  const input = element("input", { type: "file" });
  input.multiple = multiple;
  input.addEventListener("change", () => {
    withdraw("file");
    if (input.files?.length) action([...input.files]);
  });
  input.click();
}

/**
 * Call `action` when files are dropped on `zone`.
 * @param {HTMLElement} zone
 * @param {(files: File[], target: Element) => void} action
 */
export function acceptDrops(zone, action) {
  if (isKiosk) return;
  zone.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) zone.classList.add("dropping");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("dropping"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("dropping");
    withdraw("file");
    if (event.dataTransfer?.files.length) action([...event.dataTransfer.files], targetOf(event));
  });
}

/**
 * Stop the browser from opening a dropped file in place of the page.
 * @param {DragEvent} event
 */
function stayOnPage(event) {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
}

addEventListener("dragover", stayOnPage);
addEventListener("drop", stayOnPage);
