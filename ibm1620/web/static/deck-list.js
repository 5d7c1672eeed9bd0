// The list of decks in the tic-tac-toe room. At rest it shows the deck in use, or none.

import { decks, teachTheSame } from "./decks.js";
import { $, element } from "./dom.js";
import { on } from "./link.js";

/** @type {string[]} */
let shippedDecks = [];

/**
 * Fill the list, and show in it the deck that has these lessons.
 * @param {string} lessons
 * @param {string | null} shippedDeck The shipped deck that has them, if one has.
 */
export function listDecks(lessons, shippedDeck) {
  const own = decks();
  $("deck").replaceChildren(
    element("option", { value: "" }, "Choose a deck…"),
    ...shippedDecks.map((name) => element("option", {}, name)),
    ...own.map(({ number, name, size }) =>
      element("option", { value: `aside/${number}` }, `${name}: ${size}`),
    ),
  );
  const inUse = own.find(({ text }) => teachTheSame(text, lessons));
  $("deck").value = shippedDeck ?? (inUse ? `aside/${inUse.number}` : "");
}

/** The deck that is chosen: a shipped one's name, or one that was set aside, or "" for none. */
export const chosenDeck = () =>
  decks().find(({ number }) => $("deck").value === `aside/${number}`) ?? $("deck").value;

on("hello", (hello) => (shippedDecks = hello.decks));
