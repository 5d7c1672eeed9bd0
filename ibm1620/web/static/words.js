// The words that have been added to JOTTO's vocabulary. An exhibit does not store them.

import { isKiosk } from "./mode.js";
import { load, loadShared, store } from "./store.js";

const KEY = "jotto-words";

/** @param {string | null} text */
const wordsIn = (text) => [...(text?.match(/[A-Z]{5}/g) ?? [])];

let words = isKiosk ? [] : wordsIn(`${load(KEY)} ${loadShared(KEY)}`);

/** The words, each once. */
export const addedWords = () => [...new Set(words)];

/**
 * Add some words, and remove others.
 * @param {string[]} added
 * @param {string[]} removed
 */
export function changeWords(added, removed = []) {
  const changed = (/** @type {string[]} */ old) =>
    [...new Set([...old, ...wordsIn(`${added}`)])].filter((word) => !removed.includes(word));
  words = changed(words);
  if (!isKiosk) store(KEY, changed(wordsIn(loadShared(KEY))).join("\n"));
}
