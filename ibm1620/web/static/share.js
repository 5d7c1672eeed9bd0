// Links that carry a text, such as a piece of work, in the address itself. No server keeps it.
// The fragment is `share/VERSION/KIND/NAME/DATA`, where DATA is the text, gzipped, in base64url.

import { $ } from "./dom.js";
import { base64Of } from "./files.js";
import { isStaticSite, on, send } from "./link.js";
import { isKiosk } from "./mode.js";
import { showError, withdraw } from "./notices.js";

const START = "#share/";
const VERSIONS = { lessons: 1, work: 2 };
const MAX_LINK_LENGTH = 200_000;
const MAX_TEXT_BYTES = 1_000_000;
let ready = false;

/**
 * Make a link that holds the text, copy it, and show it.
 * @param {keyof typeof VERSIONS} kind
 * @param {string} name
 * @param {string} text
 */
export async function shareLink(kind, name, text) {
  withdraw("share");
  const making = linkTo(kind, name, new Blob([text]));
  const copying = copy(making); // Safari allows this only before the first `await`.
  const link = await making.catch(() => "");
  if (!link) {
    return showError(`${name} is too long for a link. Download it, and send the file.`, "share");
  }
  $("share-link").value = link;
  $("share-local").hidden = !["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
  $("share-server").hidden = isStaticSite;
  $("share-status").textContent = (await copying)
    ? `The link is copied. It holds ${name} as it is now.`
    : `Copy this link. It holds ${name} as it is now.`;
  $("share").showModal();
  $("share-link").select();
}

/**
 * @param {keyof typeof VERSIONS} kind
 * @param {string} name
 * @param {Blob} content
 */
async function linkTo(kind, name, content) {
  const stream = content.stream().pipeThrough(new CompressionStream("gzip"));
  const base64 = await base64Of(await new Response(stream).blob());
  const data = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const parts = [VERSIONS[kind], kind, encodeURIComponent(name), data];
  const link = location.origin + location.pathname + START + parts.join("/");
  if (content.size > MAX_TEXT_BYTES || link.length > MAX_LINK_LENGTH) throw new RangeError();
  return link;
}

/**
 * Put text on the clipboard when it is ready, and return whether the browser allowed it.
 * @param {Promise<string>} text
 */
async function copy(text) {
  try {
    const content = text.then((ready) => new Blob([ready], { type: "text/plain" }));
    content.catch(() => {}); // The caller reports it.
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": content })]);
    return true;
  } catch {
    return false;
  }
}

/**
 * If the address is a shared link, have it opened, and leave only a room in the address.
 * @param {string} lastRoom The room to stay in if the link cannot be opened.
 */
function openLink(lastRoom = "") {
  if (!ready || !location.hash.startsWith(START)) return;
  if (!isKiosk) send("open-link", { text: location.hash });
  location.replace(`#${lastRoom}`);
}

on("hello", () => {
  ready = true;
  setTimeout(openLink); // After every room has had the greeting.
});
addEventListener("hashchange", ({ oldURL }) => openLink(/#(\w+)$/.exec(oldURL)?.[1]));
