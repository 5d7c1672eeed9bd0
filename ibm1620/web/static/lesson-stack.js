// The pile of lesson cards in the tic-tac-toe room, with the board and the meaning of the top one.

import { $, count, element } from "./dom.js";
import { lessonBoard } from "./lesson-board.js";
import { showStack } from "./media.js";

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
  replace({ lessons, ways, all_ways, beatable }) {
    this.#lessons = lessons;
    $("ways-meter").max = all_ways ?? 1;
    this.#showWays(ways, beatable);
    this.turnTo(lessons.length);
  }

  /**
   * Put a new card on top.
   * @param {Replies["punched"]} message
   * @param {boolean} punching Whether to animate the punch.
   */
  add({ lesson, ways, beatable }, punching) {
    this.#lessons.push(lesson);
    this.#showWays(ways, beatable);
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
    $("lesson-board").replaceChildren(...lessonBoard(lesson));
    $("lesson-code").textContent = lesson?.code ?? "";
    $("earlier").setAttribute("aria-disabled", String(number <= 1));
    $("later").setAttribute("aria-disabled", String(number >= total));
  }

  /**
   * @param {number | null} ways How many ways to beat the program its cards allow, if that is known.
   * @param {boolean | null} beatable Whether its random number leads to any of them.
   */
  #showWays(ways, beatable) {
    const noun = ways === 1 ? "way" : "ways";
    $("ways").textContent = String(beatable === false ? 0 : (ways ?? "–"));
    $("ways-meter").value = beatable ? (ways ?? 0) : 0;
    $("ways-words").textContent = beatable ? `${noun} to beat it, with luck` : "ways to beat it";
  }
}
