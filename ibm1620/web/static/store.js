// What outlasts a reload. Each tab keeps its own copy, and a new tab starts from the shared one.

import { refuse } from "./notices.js";

const PREFIX = "ibm1620/1/"; // The number is the version of this format.

function read(area, key) {
  try {
    return window[area].getItem(PREFIX + key);
  } catch {
    return null; // The browser forbids storage, as writing will say.
  }
}

function write(area, key, text) {
  try {
    if (text === null) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, text);
  } catch {
    refuse("The browser will not store this, so a reload would lose it. Download it to keep it.");
  }
}

export const recall = (key) => read("sessionStorage", key) ?? read("localStorage", key);
export const shared = (key) => read("localStorage", key);

/** A text of null forgets it. */
export function keep(key, text, sharedText = text) {
  write("sessionStorage", key, text);
  write("localStorage", key, sharedText);
}

/** What follows `folder` in each key that starts with it. */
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
