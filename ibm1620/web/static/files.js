// Files come from the person and go to the person. The server is sent only their bytes.

import { element } from "./dom.js";
import { on, send } from "./link.js";
import { refuse } from "./notices.js";

let largest = 0;
on("hello", (hello) => (largest = hello.largest_upload));
on("file", ({ name, data }) => save(name, bytesOf(data)));

export function bytesOf(base64) {
  const text = atob(base64),
    bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

const base64Of = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });

export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function upload(type, file, members = {}) {
  if (file.size > largest) {
    return refuse(`${file.name}: an upload may have at most ${largest.toLocaleString("en")} bytes`);
  }
  try {
    send(type, { name: file.name, data: await base64Of(file), ...members });
  } catch {
    refuse(`${file.name}: cannot be read. Is it a folder?`);
  }
}

export function choose(action, multiple = false) {
  const input = element("input", { type: "file" });
  input.multiple = multiple;
  input.addEventListener("change", () => input.files.length && action([...input.files]));
  input.click();
}

export function acceptDrops(zone, action) {
  zone.addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) zone.classList.add("dropping");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("dropping"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("dropping");
    if (event.dataTransfer.files.length) action([...event.dataTransfer.files], event.target);
  });
}

// A file that misses must not replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(
    type,
    (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
  );
}
