// The pieces of work that the workshop can show: those that are shipped, and the user's own.

import { load, loadShared, namesIn, parsed, store, storeInTab } from "./store.js";
import { isSame, partsOf, workOf } from "./work.js";

/** @typedef {import("./work.js").Work} Work */

const SOURCE_FOLDER = "source/";
const PARTS_FOLDER = "work/";
const OUTDATED_FOLDER = "outdated/";
/** @type {Map<string, string | null>} Shared sources that full storage kept us from replacing. */
const outdated = new Map();
/** @type {Map<string, Work>} */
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

/** The names of all works, with the shipped ones first. */
export const names = () => [
  ...new Set([...shipped.keys(), ...namesIn(SOURCE_FOLDER), ...inMemory.keys()]),
];

/** The names of the works that the user has made or changed. */
export const ownNames = () =>
  names().filter((name) => get(name)?.text !== shipped.get(name) || partsOf(open(name)));

/**
 * Whether this source comes with the package.
 * @param {string} name
 */
export const isShipped = (name) => shipped.has(name);

/**
 * A work as one kind of storage has it, or null.
 * @param {string} name
 * @param {(key: string) => string | null} read
 */
function stored(name, read) {
  const [text, parts] = [read(SOURCE_FOLDER + name), read(PARTS_FOLDER + name)];
  if (text === null && (parts === null || !shipped.has(name))) return null;
  return workOf({ ...parsed(parts), text: text ?? shipped.get(name) });
}

/** @param {string} name */
const get = (name) =>
  inMemory.get(name) ??
  stored(name, load) ??
  (shipped.has(name) ? workOf({ text: shipped.get(name) }) : null);

/**
 * Return a work, and hold it in memory so that another tab cannot change it here.
 * @param {string} name
 */
export function open(name) {
  const work = get(name) ?? workOf({});
  inMemory.set(name, work);
  return work;
}

/**
 * Store a work as it now is. If another tab has changed it, keep that version too.
 * @param {string} name
 * @param {Work | null} work Null deletes it. A shipped source is then as it came.
 * @returns {string | null} The name given to the other tab's version, if there is one.
 */
export function edit(name, work) {
  const theirs = otherTabsVersion(name);
  if (!theirs || isSame(theirs, work)) {
    write(name, work);
    return null;
  }
  const copy = names().find((each) => each !== name && isSame(theirs, stored(each, loadShared)));
  const copyName = copy ?? freeName(name);
  if (copy || put(copyName, theirs, store)) {
    write(name, work);
    return copyName;
  }
  // There is no room for both versions, so theirs stays where it is.
  put(copyName, null, store);
  put(name, work, storeInTab);
  remember(name, work);
  return null;
}

/**
 * The shared copy of a work, if it is not one that this tab has shown. Otherwise null.
 * @param {string} name
 */
export function otherTabsVersion(name) {
  const shared = stored(name, loadShared);
  const isOutdated = shared?.text === (outdated.get(name) ?? load(OUTDATED_FOLDER + name));
  return !shared || isOutdated || isSame(shared, get(name)) ? null : shared;
}

/**
 * @param {string} name
 * @param {Work | null} work
 */
function remember(name, work) {
  if (work) inMemory.set(name, work);
  else inMemory.delete(name);
}

/**
 * Store a work under its two keys, and return whether there was room.
 * @param {string} name
 * @param {Work | null} work
 * @param {(key: string, text: string | null) => boolean} keep
 */
function put(name, work, keep) {
  const text = work && work.text !== shipped.get(name) ? work.text : null;
  const results = [
    keep(SOURCE_FOLDER + name, text),
    keep(PARTS_FOLDER + name, work && partsOf(work)),
  ];
  return results.every(Boolean);
}

/**
 * Store a work in place of any other, and return whether a new tab would find it.
 * @param {string} name
 * @param {Work | null} work
 */
export function write(name, work) {
  remember(name, work);
  const isStored = put(name, work, store);
  outdated.set(name, isStored ? null : (stored(name, loadShared)?.text ?? null));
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
 * This name, or a numbered one if a work in any tab has it already.
 * @param {string} name
 */
export function freeName(name) {
  let number = 1;
  while (get(numbered(name, number))) number++;
  return numbered(name, number);
}

/**
 * Store a work and return its name, which is numbered if another has that name already.
 * @param {string} name
 * @param {Work | string} work A source alone counts as any work that has that source.
 */
export function add(name, work) {
  const whole = typeof work === "string" ? workOf({ text: work }) : work;
  for (let number = 1; ; number++) {
    const candidate = numbered(name, number);
    const old = get(candidate);
    if (old?.text === work || (old && isSame(whole, old) && partsOf(whole) === partsOf(old))) {
      return candidate;
    }
    // A shipped source that is as it came has nothing to lose.
    if (!old || (old.text === whole.text && isShipped(candidate) && !partsOf(old))) {
      write(candidate, whole);
      return candidate;
    }
  }
}

/**
 * Give each FORTRAN source the data cards that all of them once shared, under one key.
 * @param {(name: string) => boolean} isFortran
 */
export function shareOutOldDataCards(isFortran) {
  const cards = load("data-cards");
  if (cards === null) return;
  const takers = names().filter((name) => cards && isFortran(name) && !get(name)?.cards);
  if (takers.every((name) => write(name, { ...open(name), cards }))) store("data-cards", null);
}

/**
 * The name of a work that has this one's instructions and cases, and a source of its own.
 * @param {Work} assignment
 */
export const answerTo = ({ text, instructions, cases }) =>
  [load("open") ?? "", ...names().toReversed()].find((name) => {
    const work = get(name);
    const isAnswer = work?.instructions === instructions && work.cases === cases;
    return instructions + cases && isAnswer && work.text !== text;
  });
