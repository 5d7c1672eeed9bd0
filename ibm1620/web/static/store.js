// Stores text in the browser, so that it survives a reload. Each tab has its own copy of a key, in
// sessionStorage. A new tab starts from the copy that all tabs share, in localStorage.

import { isKiosk } from "./mode.js";
import { notify, showError, withdraw } from "./notices.js";

/** @typedef {"sessionStorage" | "localStorage"} Area */

const PREFIX = "ibm1620/1/"; // The number is the version of this format.
let hasAskedToKeep = false;

/**
 * @param {Area} area
 * @param {string} key
 */
function read(area, key) {
  try {
    return window[area].getItem(PREFIX + key);
  } catch {
    return null; // The browser forbids storage. The user is told when a write fails.
  }
}

/**
 * Store or remove one copy, and return whether the browser allowed it.
 * @param {Area} area
 * @param {string} key
 * @param {string | null} text
 */
function write(area, key, text) {
  try {
    if (text === null) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, text);
    return true;
  } catch {
    return false;
  }
}

/**
 * This tab's copy of a key, or else the shared copy, or else null.
 * @param {string} key
 */
export const load = (key) => read("sessionStorage", key) ?? read("localStorage", key);

/**
 * The shared copy of a key, or null.
 * @param {string} key
 */
export const loadShared = (key) => read("localStorage", key);

/**
 * Store this tab's copy of a key, and the shared copy. Null removes a copy.
 * @param {string} key
 * @param {string | null} text
 * @param {string | null} sharedText
 * @returns {boolean} Whether the shared copy was stored.
 */
export function store(key, text, sharedText = text) {
  const isOwnStored = write("sessionStorage", key, text);
  const isSharedStored = write("localStorage", key, sharedText);
  if (!isOwnStored && isSharedStored && text === sharedText) {
    write("sessionStorage", key, null); // An older copy here would hide the shared one.
  } else if (!isOwnStored || !isSharedStored) {
    showError(
      "The browser will not store this: its storage is full or turned off. Download it to keep it.",
      `storage ${key}`,
    );
  } else {
    withdraw(`storage ${key}`);
  }
  if (sharedText && key !== "open") askToKeepStorage();
  return isSharedStored;
}

/** Ask the browser not to clear what is stored. Safari does that after a week, so say if it may. */
async function askToKeepStorage() {
  if (hasAskedToKeep) return;
  hasAskedToKeep = true;
  const isKept = await navigator.storage?.persist?.();
  if (isKept || !navigator.vendor.startsWith("Apple") || isKiosk) return;
  notify("Safari clears this page’s storage after a week away. My things has Download all.");
}

/**
 * The members of a stored JSON object, or none if it is damaged.
 * @param {string | null} text
 * @returns {Record<string, any>}
 */
export function parsed(text) {
  try {
    return { ...JSON.parse(text ?? "{}") };
  } catch {
    return {};
  }
}

/**
 * Store or remove this tab's copy of a key, if there is room, and leave the shared copy alone.
 * @param {string} key
 * @param {string | null} text
 */
export const storeInTab = (key, text) => write("sessionStorage", key, text);

/**
 * The stored keys that start with `folder`, sorted, and with that start removed.
 * @param {string} folder
 */
export function namesIn(folder) {
  try {
    const keys = new Set([...Object.keys(sessionStorage), ...Object.keys(localStorage)]);
    const start = PREFIX + folder;
    return [...keys]
      .filter((key) => key.startsWith(start))
      .map((key) => key.slice(start.length))
      .sort();
  } catch {
    return [];
  }
}
