// Gets the library's files for the machine: from the browser's cache, or with the user's consent
// by a download. The request that lacked them is then sent again.

import { base64Of } from "./files.js";
import { on, send } from "./link.js";
import { notify, showError } from "./notices.js";
import { ask } from "./questions.js";

const PATIENCE = 60_000; // Milliseconds for one download.
/** The addresses that the user has agreed to download from. */
const allowed = new Set();
/** Whether the machine could not keep a file, so that to repeat the request would not help. */
let wasRefused = false;

/**
 * The names of some files, and the host that they come from.
 * @param {LibraryFile[]} files
 */
export const describeFiles = (files) =>
  `${files.map(({ name }) => name).join(", ")} from ${new URL(files[0].address, location.href).host}`;

/**
 * Record that the user clicked on something which said that it would download these files.
 * @param {LibraryFile[]} files
 */
export function allowDownloads(files) {
  for (const { address } of files) allowed.add(address);
}

/** @param {string} address */
const isOnThisSite = (address) => new URL(address, location.href).origin === location.origin;

/** The browser's cache of the library's files, if the browser allows one. */
const openCache = async () => globalThis.caches?.open("library of ibm1620").catch(() => undefined);

/**
 * The copy of a file that an earlier visit kept, if there is one.
 * @param {LibraryFile} file
 */
async function keptCopy({ address }) {
  return (await (await openCache())?.match(address))?.blob();
}

/**
 * Download a file, check it, and keep it for later visits.
 * @param {LibraryFile} file
 */
async function download({ name, address, sha256 }) {
  /** @param {string} cause */
  const fail = (cause) => {
    throw new Error(`${name} could not be downloaded from ${address}: ${cause}.`);
  };
  const signal = AbortSignal.timeout(PATIENCE);
  const response = await fetch(address, { signal, referrerPolicy: "no-referrer" }).catch(() =>
    fail("the server could not be reached"),
  );
  if (!response.ok) fail(`the server answered ${response.status}`);
  const content = await response.blob().catch(() => fail("it was cut short"));
  // A page that came by plain HTTP cannot take hashes. The machine checks the file in any case.
  if (crypto.subtle) {
    const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", await content.arrayBuffer()));
    const digits = Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
    if (digits !== sha256) fail("what came has the wrong SHA-256, and is not used");
    await (await openCache())?.put(address, new Response(content)).catch(() => undefined);
  }
  return content;
}

/**
 * Send these files to the machine, and return whether the user let that be done.
 * @param {LibraryFile[]} files
 */
async function supply(files) {
  const copies = await Promise.all(files.map(keptCopy));
  const lacking = files.filter((_, at) => !copies[at]);
  if (lacking.some(({ address }) => !allowed.has(address) && !isOnThisSite(address))) {
    const question = `This needs ${describeFiles(lacking)}. Download from there?`;
    if (!(await ask(question, "Download"))) return false;
  }
  if (lacking.length) notify(`Downloading ${describeFiles(lacking)}…`);
  const contents = await Promise.all(files.map((file, at) => copies[at] ?? download(file)));
  for (const [at, { address }] of files.entries()) {
    send("fetched", { address, data: await base64Of(contents[at]) });
  }
  return true;
}

on("refused", ({ request }) => (wasRefused ||= request === "fetched"));
on("wanted", async ({ files, request: { type, ...members } }) => {
  if (wasRefused) {
    wasRefused = false;
    return;
  }
  try {
    if (await supply(files)) send(type, members);
  } catch (error) {
    showError(/** @type {Error} */ (error).message, "machine");
  }
});
