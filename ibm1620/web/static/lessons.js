// The lessons that tic-tac-toe is playing with. Each card is stored as soon as it is punched.

import { cardsOf, setAside, teachTheSame, textOf } from "./decks.js";
import { isKiosk } from "./mode.js";
import { load, loadShared, store } from "./store.js";

const KEY = isKiosk ? "kiosk/lessons" : "lessons";

/** This tab's lesson cards. */
export const storedCards = () => cardsOf(load(KEY));

/** The text of the lessons that other tabs have left, if they are not this tab's. Otherwise null. */
export const otherTabsLessons = () =>
  teachTheSame(load(KEY), loadShared(KEY)) ? null : loadShared(KEY);

/**
 * Give this tab its own copy of the cards, which other tabs cannot change.
 * @param {string[]} cards
 */
export const storeCardsForThisTab = (cards) => store(KEY, textOf(cards), loadShared(KEY));

/**
 * Store one more card. The shared copy keeps the cards that other tabs have added to it.
 * @param {string} card
 */
export function storeCard(card) {
  store(
    KEY,
    textOf([...storedCards(), card]),
    textOf([...new Set([...cardsOf(loadShared(KEY)), card])]),
  );
}

/**
 * Store a new deck of lessons. The old deck is set aside, unless it is to be had elsewhere.
 * @param {string[]} cards
 * @param {boolean} isOldKept Whether this tab's old deck is shipped, or is in an exhibit's record.
 */
export function replaceCards(cards, isOldKept = false) {
  const time = new Date().toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  for (const old of [isOldKept ? null : load(KEY), otherTabsLessons()]) {
    if (old && !teachTheSame(old, textOf(cards))) setAside(old, `Yours of ${time}`);
  }
  store(KEY, textOf(cards));
}
