// The sources that the workshop can show: those that are shipped, and the user's own.

import { load, loadShared, namesIn, store, storeInTab } from "./store.js";

const FOLDER = "source/";
const OUTDATED_FOLDER = "outdated/";
/** @type {Map<string, string | null>} Shared copies that full storage kept us from replacing. */
const outdated = new Map();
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
 * @param {string | null} text Null deletes the user's text. A shipped source is then as it came.
 * @returns {string | null} The name given to the other tab's version, if there is one.
 */
export function edit(name, text) {
  const theirs = otherTabsVersion(name);
  if (theirs === null || theirs === text) {
    write(name, text);
    return null;
  }
  const copy = names().find((each) => each !== name && loadShared(FOLDER + each) === theirs);
  const copyName = copy ?? freeName(name);
  if (copy || store(FOLDER + copyName, theirs)) {
    write(name, text);
    return copyName;
  }
  // There is no room for both versions, so theirs stays where it is.
  storeInTab(FOLDER + copyName, null);
  storeInTab(FOLDER + name, text);
  remember(name, text);
  return null;
}

/**
 * The shared copy of a source, if it is not one that this tab has shown. Otherwise null.
 * @param {string} name
 */
function otherTabsVersion(name) {
  const shared = loadShared(FOLDER + name);
  const ours = [textOf(name), outdated.get(name) ?? load(OUTDATED_FOLDER + name)];
  return ours.includes(shared) ? null : shared;
}

/**
 * @param {string} name
 * @param {string | null} text
 */
function remember(name, text) {
  if (text === null) inMemory.delete(name);
  else inMemory.set(name, text);
}

/**
 * Store a text in place of any other, and return whether a new tab would find it.
 * @param {string} name
 * @param {string | null} text
 */
export function write(name, text) {
  remember(name, text);
  const isStored = store(FOLDER + name, text);
  outdated.set(name, isStored ? null : loadShared(FOLDER + name));
  storeInTab(OUTDATED_FOLDER + name, outdated.get(name) ?? null);
  return isStored;
}

/**
 * The name with a number before its extension. The number 1 is not written.
 * @param {string} name
 * @param {number} number
 */
const numbered = (name, number) =>
  number === 1 ? name : name.replace(/(\.\w+)?$/, `-${number}$1`);

/**
 * This name, or a numbered one if a source in any tab has it already.
 * @param {string} name
 */
export function freeName(name) {
  let number = 1;
  while (textOf(numbered(name, number)) !== undefined) number++;
  return numbered(name, number);
}

/**
 * Store a text and return its name, which is numbered if another text has that name already.
 * @param {string} name
 * @param {string} text
 */
export function add(name, text) {
  for (let number = 1; ; number++) {
    const candidate = numbered(name, number);
    if (textOf(candidate) === undefined) write(candidate, text);
    if (textOf(candidate) === text) return candidate;
  }
}
