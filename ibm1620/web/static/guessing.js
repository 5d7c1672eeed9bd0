// The rooms of Forty-Four and JOTTO. Each game has a typewriter, and is loaded on the first visit.

import { $, all, find, onSubmit, setText } from "./dom.js";
import { on, send } from "./link.js";
import { speak } from "./notices.js";
import { Paper } from "./paper.js";

const KEYSTROKE = 0.015; // Seconds.
/** @type {GuessingGame[]} */
const GAMES = ["fortyfour", "jotto"];
/** @type {Record<string, Paper>} */
const papers = { fortyfour: new Paper($("sheet-fortyfour")), jotto: new Paper($("sheet-jotto")) };
const loaded = new Set();

/** @param {GuessingGame} game */
const keyboardOf = (game) => find($(`room-${game}`), "form.keyboard");

/** @param {GuessingGame} game */
const inputOf = (game) => find(keyboardOf(game), "input");

/**
 * Prepare a game's room when it is shown.
 * @param {GuessingGame} game
 */
export function enter(game) {
  if (!loaded.has(game)) send(game);
  loaded.add(game);
  papers[game].scrollToEnd();
  inputOf(game).focus({ preventScroll: true });
}

/**
 * @param {GuessingGame} game
 * @param {string} keys
 */
function answer(game, keys) {
  papers[game].finishTyping();
  papers[game].scrollToEnd();
  send("answer", { game, keys });
  inputOf(game).focus();
}

for (const game of GAMES) {
  const keyboard = keyboardOf(game);
  onSubmit(keyboard, () => {
    answer(game, inputOf(game).value.trim());
    keyboard.reset();
  });
}
for (const button of all("[data-answer]")) {
  button.addEventListener("click", () => answer("fortyfour", button.dataset.answer ?? ""));
}
onSubmit($("my-word"), () => {
  send("my-word", { word: $("word").value });
  inputOf("jotto").focus();
});
onSubmit($("jotto-again"), () => {
  send("jotto", { strategy: $("strategy").value });
  inputOf("jotto").focus();
});

on("typed", ({ sheet, text, fresh }) => {
  if (!(sheet in papers)) return;
  papers[sheet].type(text, KEYSTROKE, fresh);
  speak(text);
});
let keptWord = "";
on("advice", ({ text, word }) => {
  if (word !== keptWord) $("word").value = keptWord = word;
  papers.jotto.afterTyping(() => setText($("advice"), text));
});
