// The stack of lessons: shown, and kept in the browser from the moment that each is punched.

import { $, count, element } from "./dom.js";
import { showStack } from "./media.js";
import { keep, namesIn, recall, shared } from "./store.js";

const KEPT = "lessons",
  ASIDE = "aside/";
const textOf = (cards) => cards.map((card) => `${card}\n`).join("");
const cardsOf = (text) => (text ?? "").split("\n").filter(Boolean);

export const keptCards = () => cardsOf(recall(KEPT));
export const asideDeck = (name) => recall(ASIDE + name);

/** From now on this tab has its own copy, whatever another does to the shared one. */
export const claimCards = (cards) => keep(KEPT, textOf(cards), shared(KEPT));

/** The shared copy is added to, not replaced, since another tab may be learning too. */
export function keepCard(card) {
  keep(
    KEPT,
    textOf([...keptCards(), card]),
    textOf([...new Set([...cardsOf(shared(KEPT)), card])]),
  );
}

/** The old lessons are set aside, never deleted. */
export function replaceCards(cards) {
  const names = namesIn(ASIDE),
    known = new Set(names.map(asideDeck)).add("").add(textOf(cards));
  const olds = [...new Set([recall(KEPT) ?? "", shared(KEPT) ?? ""])].filter(
    (old) => !known.has(old),
  );
  olds.forEach((old, index) => keep(ASIDE + (names.length + index + 1), old));
  keep(KEPT, textOf(cards));
}

export function asideOptions() {
  return namesIn(ASIDE)
    .sort((a, b) => b - a)
    .map((name) =>
      element(
        "option",
        { value: ASIDE + name },
        `Set aside ${name}: ${count(cardsOf(asideDeck(name)).length, "card")}`,
      ),
    );
}

export class Stack {
  #lessons = [];
  #shown = 0;

  constructor() {
    $("earlier").addEventListener("click", () => this.turnTo(this.#shown - 1));
    $("later").addEventListener("click", () => this.turnTo(this.#shown + 1));
  }

  replace({ lessons, ways, all_ways }) {
    this.#lessons = lessons;
    $("ways-meter").max = all_ways;
    this.#showWays(ways);
    this.turnTo(lessons.length);
  }

  add({ lesson, ways }, punching) {
    this.#lessons.push(lesson);
    this.#showWays(ways);
    this.turnTo(this.#lessons.length, punching);
  }

  /** Cards count from 1. */
  turnTo(number, punching = false) {
    const total = this.#lessons.length,
      lesson = this.#lessons[number - 1];
    if (total && !lesson) return;
    this.#shown = number;
    showStack($("stack"), lesson, total, { empty: "No cards yet. Beat it, and watch.", punching });
    $("lesson-count").textContent = count(total, "lesson");
    $("lesson-meaning").replaceChildren(
      ...(lesson ? [element("b", {}, `Card ${number}`), ` ${lesson.meaning}`] : []),
    );
    $("earlier").setAttribute("aria-disabled", number <= 1);
    $("later").setAttribute("aria-disabled", number >= total);
  }

  #showWays(ways) {
    $("ways").textContent = $("ways-meter").value = ways;
    $("ways-words").textContent = `${ways === 1 ? "way" : "ways"} to beat it`;
  }
}
