// One file with all that the browser keeps. Loading it adds to what is here, and replaces nothing.

import { decks, setAside, textOf } from "./decks.js";
import { count } from "./dom.js";
import { download } from "./files.js";
import { feedText } from "./learner.js";
import { storedCards } from "./lessons.js";
import { send } from "./link.js";
import { storedPacks } from "./packs.js";
import { parsed } from "./store.js";
import { addedWords, changeWords } from "./words.js";
import { workOf } from "./work.js";
import * as works from "./works.js";
import { refreshWorks } from "./workshop.js";

const FORMAT = "ibm1620-everything";
const VERSION = 1;

/** Have the browser save the file. */
export function saveEverything() {
  const everything = {
    format: FORMAT,
    version: VERSION,
    works: works.ownNames().map((name) => ({ name, ...works.open(name) })),
    lessons: textOf(storedCards()),
    decks: decks().map(({ name, text }) => ({ name, text })),
    words: addedWords(),
    packs: storedPacks(),
  };
  download("my-1620.json", JSON.stringify(everything, null, 1));
}

/**
 * Whether a value is a list of things, each with a name and with text in this member.
 * @param {unknown} things
 * @param {string} member
 */
const isListWith = (things, member) =>
  Array.isArray(things) &&
  things.every((thing) => typeof thing?.name === "string" && typeof thing[member] === "string");

/**
 * Add what a file holds to what is here. Return what was done, or why nothing was.
 * @param {File} file
 */
export async function loadEverything(file) {
  const all = parsed(await file.text().catch(() => ""));
  if (all.format === FORMAT && all.version > VERSION) {
    return `${file.name} was made by a newer version of the page, so it cannot be opened here.`;
  }
  const isWhole =
    all.format === FORMAT &&
    typeof all.lessons === "string" &&
    Array.isArray(all.words) &&
    isListWith(all.works, "text") &&
    isListWith(all.decks, "text") &&
    isListWith(all.packs, "data");
  if (!isWhole) return `${file.name} is damaged, or is not from Download all. Nothing was added.`;

  const renamed = [];
  for (const work of all.works) {
    const name = works.add(work.name, workOf(work));
    if (name !== work.name) renamed.push(` ${work.name} is here as ${name}.`);
  }
  refreshWorks();
  for (const { text, name } of all.decks.toReversed()) setAside(text, name);
  if (all.lessons && storedCards().length) setAside(all.lessons, `In use in ${file.name}`);
  else if (all.lessons) feedText(all.lessons, file.name);
  changeWords(all.words);
  for (const { name, data, changed } of all.packs) {
    if (!storedPacks().some((pack) => pack.data === data)) send("mount", { name, data, changed });
  }
  const counts = [
    count(all.works.length, "work"),
    count(all.decks.length + (all.lessons ? 1 : 0), "deck"),
    count(all.words.length, "word"),
    count(all.packs.length, "pack"),
  ];
  return `It held ${counts.join(", ")}. Any that were not here have been added.${renamed.join("")}`;
}
