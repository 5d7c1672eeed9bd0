// Links that carry a text, such as a source, in the address itself. No server sees or keeps it.
// The fragment is `share/VERSION/KIND/NAME/DATA`, where DATA is the text, gzipped, in base64url.

import { $ } from "./dom.js";
import { base64Of, bytesOf } from "./files.js";
import { on } from "./link.js";
import { showError } from "./notices.js";

/** @typedef {keyof typeof ROOMS} Kind */
/** @typedef {(name: string, text: string) => void} Handler */

const START = "#share/";
const VERSION = "1";
const ROOMS = { source: "workshop", lessons: "ttt" }; // The room in which each kind opens.
const MAX_LINK_LENGTH = 200_000;
const MAX_TEXT_BYTES = 1_000_000;
const MAX_NAME_LENGTH = 300;
const DAMAGED = "This link is damaged or cut short. Ask for it again, and copy all of it.";
const TOO_NEW = "This link was made by a newer version of the page, so it cannot be opened here.";
const TOO_LARGE = "This link holds more than the page can open. Ask for the file instead.";

/** @type {Map<string, Handler>} */
const handlers = new Map();
let ready = false;

/** A link that cannot be opened, for the reason that the message gives. */
class LinkError extends Error {}

/**
 * Call `handler` with the name and the text when a link of this kind is opened.
 * @param {Kind} kind
 * @param {Handler} handler
 */
export function onShared(kind, handler) {
  handlers.set(kind, handler);
}

/**
 * Make a link that holds the text, copy it, and show it.
 * @param {Kind} kind
 * @param {string} name
 * @param {string} text
 */
export async function shareLink(kind, name, text) {
  const content = new Blob([text]);
  const parts = [VERSION, kind, encodeURIComponent(name), await compress(content)];
  const link = location.href.split("#")[0] + START + parts.join("/");
  if (content.size > MAX_TEXT_BYTES || link.length > MAX_LINK_LENGTH) {
    return showError(`${name} is too long for a link. Download it, and send the file.`);
  }
  $("share-link").value = link;
  $("share-local").hidden = !["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
  $("share-status").textContent = (await copy(link))
    ? `The link is copied. It holds ${name} as it is now.`
    : `Copy this link. It holds ${name} as it is now.`;
  $("share").showModal();
  $("share-link").select();
}

/**
 * Put text on the clipboard, and return whether the browser allowed it.
 * @param {string} text
 */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** @param {Blob} content */
async function compress(content) {
  const stream = content.stream().pipeThrough(new CompressionStream("gzip"));
  const base64 = await base64Of(await new Response(stream).blob());
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * The text that `compress` was given. Gzip's checksum fails if the data is damaged or cut.
 * @param {string} data
 */
async function expand(data) {
  const bytes = bytesOf(data.replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_TEXT_BYTES) throw new LinkError(TOO_LARGE);
      output.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const reader = stream.pipeThrough(limit).pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) text += part.value;
  return text;
}

/**
 * What a link holds. Throws an error if it cannot be opened.
 * @param {string} fragment
 */
async function read(fragment) {
  if (fragment.length > MAX_LINK_LENGTH) throw new LinkError(TOO_LARGE);
  const [version, kind, encodedName, data] = fragment.slice(START.length).split("/");
  if (+version > +VERSION) throw new LinkError(TOO_NEW);
  const handler = handlers.get(kind);
  if (version !== VERSION || !handler || !encodedName || !data) throw new LinkError(DAMAGED);
  const name = decodeURIComponent(encodedName);
  if (name.length > MAX_NAME_LENGTH) throw new LinkError(DAMAGED);
  return { room: ROOMS[/** @type {Kind} */ (kind)], handler, name, text: await expand(data) };
}

/**
 * If the address is a shared link, open what it holds, and leave only a room in the address.
 * @param {string} lastRoom The room to stay in if the link cannot be opened.
 */
async function openLink(lastRoom = "") {
  if (!ready || !location.hash.startsWith(START)) return;
  const shared = await read(location.hash).catch((error) =>
    showError(error instanceof LinkError ? error.message : DAMAGED),
  );
  location.replace(`#${shared?.room ?? lastRoom}`);
  shared?.handler(shared.name, shared.text);
}

on("hello", () => {
  ready = true;
  setTimeout(openLink); // After every room has had the greeting.
});
addEventListener("hashchange", ({ oldURL }) => openLink(/#(\w+)$/.exec(oldURL)?.[1]));
