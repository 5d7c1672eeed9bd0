// The decks of lessons that are set aside in the browser. Each has a number and a name.

import { count } from "./dom.js";
import { load, namesIn, store } from "./store.js";

const FOLDER = "aside/";
const NAME_FOLDER = "aside-name/";

/**
 * The text of a deck of cards.
 * @param {string[]} cards
 */
export const textOf = (cards) => cards.map((card) => `${card}\n`).join("");

/** @param {string | null} text */
export const cardsOf = (text) => (text ?? "").split("\n").filter(Boolean);

/**
 * Whether two decks teach the same lessons, whatever their order and their sequence numbers.
 * @param {string | null} one
 * @param {string | null} other
 */
export function teachTheSame(one, other) {
  const lessons = (/** @type {string | null} */ text) =>
    `${[...new Set(cardsOf(text).map((card) => card.slice(0, 6)))].sort()}`;
  return lessons(one) === lessons(other);
}

/** The decks, newest first. */
export const decks = () =>
  namesIn(FOLDER)
    .sort((a, b) => Number(b) - Number(a))
    .map((number) => {
      const text = load(FOLDER + number) ?? "";
      const name = load(NAME_FOLDER + number) ?? `Set aside ${number}`;
      return { number, name, text, size: count(cardsOf(text).length, "card") };
    });

/**
 * Set a deck aside, unless one with its lessons is there already. Return the number of that deck.
 * @param {string} text
 * @param {string} name
 */
export function setAside(text, name) {
  const same = decks().find((deck) => teachTheSame(deck.text, text));
  if (same) return same.number;
  const number = `${Math.max(0, ...namesIn(FOLDER).map(Number).filter(Number.isInteger)) + 1}`;
  store(FOLDER + number, text);
  renameDeck(number, name);
  return number;
}

/**
 * @param {string} number
 * @param {string} name
 */
export function renameDeck(number, name) {
  store(NAME_FOLDER + number, name);
}

/** @param {string} number */
export function deleteDeck(number) {
  store(FOLDER + number, null);
  store(NAME_FOLDER + number, null);
}
