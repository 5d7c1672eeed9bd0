// Tic-tac-toe's lesson cards. Each is shown, and stored in the browser as soon as it is punched.

import { $, count, element } from "./dom.js";
import { showStack } from "./media.js";
import { load, loadShared, namesIn, store } from "./store.js";

const LESSONS_KEY = "lessons";
const SET_ASIDE_FOLDER = "aside/";

/**
 * The text of a deck of cards.
 * @param {string[]} cards
 */
export const textOf = (cards) => cards.map((card) => `${card}\n`).join("");

/** @param {string | null} text */
const cardsOf = (text) => (text ?? "").split("\n").filter(Boolean);

/** This tab's lesson cards. */
export const storedCards = () => cardsOf(load(LESSONS_KEY));

/**
 * The text of a deck that was set aside, or null.
 * @param {string} name
 */
export const setAsideDeck = (name) => load(SET_ASIDE_FOLDER + name);

/**
 * Give this tab its own copy of the cards, which other tabs cannot change.
 * @param {string[]} cards
 */
export const storeCardsForThisTab = (cards) =>
  store(LESSONS_KEY, textOf(cards), loadShared(LESSONS_KEY));

/**
 * Store one more card. The shared copy keeps the cards that other tabs have added to it.
 * @param {string} card
 */
export function storeCard(card) {
  store(
    LESSONS_KEY,
    textOf([...storedCards(), card]),
    textOf([...new Set([...cardsOf(loadShared(LESSONS_KEY)), card])]),
  );
}

/**
 * Add a deck to those that are set aside, unless it is there already. Return its value in the list.
 * @param {string} text
 */
export function setAside(text) {
  const names = namesIn(SET_ASIDE_FOLDER);
  const next = Math.max(0, ...names.map(Number).filter(Number.isInteger)) + 1;
  const key = SET_ASIDE_FOLDER + (names.find((name) => setAsideDeck(name) === text) ?? next);
  store(key, text);
  return key;
}

/**
 * Store a new deck of lessons. The old deck is set aside, and never deleted.
 * @param {string[]} cards
 */
export function replaceCards(cards) {
  for (const old of [load(LESSONS_KEY), loadShared(LESSONS_KEY)]) {
    if (old && old !== textOf(cards)) setAside(old);
  }
  store(LESSONS_KEY, textOf(cards));
}

/** An option for each deck that was set aside, newest first. */
export function setAsideOptions() {
  return namesIn(SET_ASIDE_FOLDER)
    .sort((a, b) => Number(b) - Number(a))
    .map((name) =>
      element(
        "option",
        { value: SET_ASIDE_FOLDER + name },
        `Set aside ${name}: ${count(cardsOf(setAsideDeck(name)).length, "card")}`,
      ),
    );
}

/** The pile of lesson cards on the page, which the user can look through. */
export class LessonStack {
  /** @type {Lesson[]} */
  #lessons = [];
  #shown = 0;

  constructor() {
    $("earlier").addEventListener("click", () => this.turnTo(this.#shown - 1));
    $("later").addEventListener("click", () => this.turnTo(this.#shown + 1));
  }

  /** The text of each card. */
  get cards() {
    return this.#lessons.map((lesson) => lesson.card);
  }

  /**
   * Show a new deck, with its last card on top.
   * @param {Replies["lessons"]} message
   */
  replace({ lessons, ways, all_ways }) {
    this.#lessons = lessons;
    $("ways-meter").max = all_ways ?? 1;
    this.#showWays(ways);
    this.turnTo(lessons.length);
  }

  /**
   * Put a new card on top.
   * @param {Replies["punched"]} message
   * @param {boolean} punching Whether to animate the punch.
   */
  add({ lesson, ways }, punching) {
    this.#lessons.push(lesson);
    this.#showWays(ways);
    this.turnTo(this.#lessons.length, punching);
  }

  /**
   * Show the card with this number, counted from 1.
   * @param {number} number
   */
  turnTo(number, punching = false) {
    const total = this.#lessons.length;
    const lesson = this.#lessons[number - 1];
    if (total && !lesson) return;
    this.#shown = number;
    showStack($("stack"), lesson, total, { empty: "No cards yet. Beat it, and watch.", punching });
    $("lesson-count").textContent = count(total, "lesson");
    $("lesson-meaning").replaceChildren(
      ...(lesson ? [element("b", {}, `Card ${number}`), ` ${lesson.meaning}`] : []),
    );
    $("lesson-code").textContent = lesson?.code ?? "";
    $("earlier").setAttribute("aria-disabled", String(number <= 1));
    $("later").setAttribute("aria-disabled", String(number >= total));
  }

  /** @param {number | null} ways How many ways to beat the program are left, if that is known. */
  #showWays(ways) {
    $("ways").textContent = String(ways ?? "–");
    $("ways-meter").value = ways ?? 0;
    $("ways-words").textContent =
      `${ways === 1 ? "way" : "ways"} to beat it${ways ? ", with luck" : ""}`;
  }
}
