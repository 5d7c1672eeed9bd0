// The sources that the workshop can show: those that are shipped, and the person's own.

import { keep, namesIn, recall, shared } from "./store.js";

const FOLDER = "source/";
const unstored = new Map(); // So that editing works even where the browser stores nothing.
let shipped = new Map();

export function ship(sources) {
  shipped = new Map(Object.entries(sources));
}

export const names = () => [
  ...new Set([...shipped.keys(), ...namesIn(FOLDER), ...unstored.keys()]),
];
export const isShipped = (name) => shipped.has(name);
const textOf = (name) => unstored.get(name) ?? recall(FOLDER + name) ?? shipped.get(name);

/** The text to edit. This tab holds on to it, whatever another does with that name. */
export function take(name) {
  unstored.set(name, textOf(name));
  return textOf(name);
}

/** If another tab has changed this source, its text is kept too. Returns the name of that copy. */
export function edit(name, text) {
  const theirs = shared(FOLDER + name);
  const copy = theirs !== null && theirs !== textOf(name) ? adopt(name, theirs) : null;
  write(name, text);
  return copy;
}

function write(name, text) {
  unstored.set(name, text);
  keep(FOLDER + name, text);
}

/** A shipped source goes back to how it came. */
export function discard(name) {
  unstored.delete(name);
  keep(FOLDER + name, null);
}

/** The name under which this text is kept. No other source is ever replaced. */
export function adopt(name, text) {
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? name : name.replace(/(\.\w+)?$/, `-${number}$1`);
    if (textOf(candidate) === undefined) write(candidate, text);
    if (textOf(candidate) === text) return candidate;
  }
}
