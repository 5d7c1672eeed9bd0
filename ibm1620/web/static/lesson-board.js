// A lesson as a small board: the position, and the square that the machine must not play there.

import { element } from "./dom.js";

/**
 * Draw the board of a card, or nothing if it is no lesson.
 * @param {Partial<Lesson> | null | undefined} card
 */
export function lessonBoard(card) {
  if (!card?.marks) return [];
  const { marks, mistake, meaning = "" } = card;
  const squares = [..."123456789"].map((square) =>
    element(
      "i",
      { class: square === mistake ? "mistake" : (marks[square] ?? "") },
      square === mistake ? "O" : (marks[square] ?? square),
    ),
  );
  const label = `The board of this lesson. ${meaning}`;
  return [element("span", { class: "lesson-board", role: "img", "aria-label": label }, ...squares)];
}
