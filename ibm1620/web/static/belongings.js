// "My things": all that the browser keeps, to be named, deleted, or moved to another browser.

import { decks, deleteDeck, renameDeck } from "./decks.js";
import { $, count, element } from "./dom.js";
import { loadEverything, saveEverything } from "./everything.js";
import { chooseFiles } from "./files.js";
import { showDecks } from "./learner.js";
import { storedCards } from "./lessons.js";
import { storedPacks } from "./packs.js";
import { ask, askName } from "./questions.js";
import { addedWords, changeWords } from "./words.js";
import * as works from "./works.js";
import { discardWork, renameWork } from "./workshop.js";

/**
 * A row of the list.
 * @param {string} title
 * @param {Record<string, () => unknown>} actions By the label of each one's button.
 */
function row(title, actions = {}) {
  const buttons = Object.entries(actions).map(([label, action]) => {
    const button = element("button", { "aria-label": `${label} ${title}` }, label);
    button.addEventListener("click", async () => {
      await action();
      list();
    });
    return button;
  });
  return element("li", { class: "row" }, element("span", {}, title), ...buttons);
}

/** @param {string} name */
const workRow = (name) =>
  works.isShipped(name)
    ? row(name, { Revert: () => discardWork(name) })
    : row(name, { Rename: () => renameWork(name), Delete: () => discardWork(name) });

/** @param {ReturnType<typeof decks>[number]} deck */
const deckRow = ({ number, name, size }) =>
  row(`${name}: ${size}`, {
    Rename: () => askName(name, "Rename", (newName) => renameDeck(number, newName)),
    Delete: async () =>
      (await ask(`Delete ${name}, with its ${size}?`, "Delete")) && deleteDeck(number),
  });

function list() {
  const inUse = storedCards().length;
  const groups = {
    Work: works.ownNames().map(workRow),
    Lessons: [...(inUse ? [row(`In use: ${count(inUse, "card")}`)] : []), ...decks().map(deckRow)],
    "Words for JOTTO": addedWords().map((word) =>
      row(word, { Delete: () => changeWords([], [word]) }),
    ),
    "Disk packs, which the Console removes": storedPacks().map(({ drive, name }) =>
      row(`Drive ${drive}: ${name || "a blank pack"}`),
    ),
  };
  $("things").replaceChildren(
    ...Object.entries(groups)
      .filter(([, rows]) => rows.length)
      .flatMap(([title, rows]) => [element("h3", {}, title), element("ul", {}, ...rows)]),
  );
  showDecks();
}

for (const id of ["my-things", "my-words"]) {
  $(id).addEventListener("click", async () => {
    list();
    $("things-status").textContent = "";
    $("belongings").showModal();
    $("may-be-cleared").hidden = Boolean(await navigator.storage?.persisted?.());
  });
}
$("naming").addEventListener("close", () => $("belongings").open && list());
$("download-all").addEventListener("click", saveEverything);
$("load-all").addEventListener("click", () =>
  chooseFiles(async ([file]) => {
    $("things-status").textContent = await loadEverything(file);
    list();
  }),
);
