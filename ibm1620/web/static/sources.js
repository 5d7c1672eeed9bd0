// The sources that the workshop can show: those that are shipped, and the user's own.

import { load, loadShared, namesIn, store } from "./store.js";

const FOLDER = "source/";
/** @type {Map<string, string>} */
const inMemory = new Map(); // So that editing works even where the browser stores nothing.
/** @type {Map<string, string>} */
let shipped = new Map();

/**
 * Record the sources that come with the package.
 * @param {Record<string, string>} sources The text of each, by name.
 */
export function setShipped(sources) {
  shipped = new Map(Object.entries(sources));
}

/** The names of all sources, with the shipped ones first. */
export const names = () => [
  ...new Set([...shipped.keys(), ...namesIn(FOLDER), ...inMemory.keys()]),
];

/**
 * Whether this source comes with the package.
 * @param {string} name
 */
export const isShipped = (name) => shipped.has(name);

/** @param {string} name */
const textOf = (name) => inMemory.get(name) ?? load(FOLDER + name) ?? shipped.get(name);

/**
 * Return a source's text, and hold it in memory so that another tab cannot change it here.
 * @param {string} name
 */
export function open(name) {
  const text = textOf(name) ?? "";
  inMemory.set(name, text);
  return text;
}

/**
 * Store a source's new text. If another tab has changed the source, keep that version too.
 * @param {string} name
 * @param {string} text
 * @returns {string | null} The name given to the other tab's version, if there is one.
 */
export function edit(name, text) {
  const sharedText = loadShared(FOLDER + name);
  const copy = sharedText !== null && sharedText !== textOf(name) ? add(name, sharedText) : null;
  write(name, text);
  return copy;
}

/**
 * @param {string} name
 * @param {string} text
 */
function write(name, text) {
  inMemory.set(name, text);
  store(FOLDER + name, text);
}

/**
 * Delete one of the user's sources, or undo their changes to a shipped one.
 * @param {string} name
 */
export function discard(name) {
  inMemory.delete(name);
  store(FOLDER + name, null);
}

/**
 * Store a text and return its name, which is numbered if another text has that name already.
 * @param {string} name
 * @param {string} text
 */
export function add(name, text) {
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? name : name.replace(/(\.\w+)?$/, `-${number}$1`);
    if (textOf(candidate) === undefined) write(candidate, text);
    if (textOf(candidate) === text) return candidate;
  }
}
