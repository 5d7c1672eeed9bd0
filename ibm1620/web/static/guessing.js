// The rooms of Forty-Four and JOTTO. Each game has a typewriter, and is loaded on the first visit.

import { $, all, find, onSubmit, setText } from "./dom.js";
import { on, send } from "./link.js";
import { speak } from "./notices.js";
import { Paper } from "./paper.js";
import { load, loadShared, store } from "./store.js";

const KEYSTROKE = 0.015; // Seconds.
/** @type {GuessingGame[]} */
const GAMES = ["fortyfour", "jotto"];
/** @type {Record<string, Paper>} */
const papers = { fortyfour: new Paper($("sheet-fortyfour")), jotto: new Paper($("sheet-jotto")) };
const loaded = new Set();
const ADDED_WORDS_KEY = "jotto-words";

/** @param {string | null} text */
const wordsIn = (text) => [...(text?.match(/[A-Z]{5}/g) ?? [])];

/** The words that the visitor has added to JOTTO's vocabulary. */
let addedWords = wordsIn(load(ADDED_WORDS_KEY));
let keptWord = "";
let unknownWord = "";

/** @param {GuessingGame} game */
const keyboardOf = (game) => find($(`room-${game}`), "form.keyboard");

/** @param {GuessingGame} game */
const inputOf = (game) => find(keyboardOf(game), "input");

/** The members of the request that loads JOTTO. */
const jottoSettings = () => ({
  strategy: $("strategy").value,
  add_words: addedWords,
  word: $("word").validity.valid ? $("word").value : "",
});

/**
 * Prepare a game's room when it is shown.
 * @param {GuessingGame} game
 */
export function enter(game) {
  if (!loaded.has(game)) send(game, game === "jotto" ? jottoSettings() : {});
  loaded.add(game);
  papers[game].scrollToEnd();
  inputOf(game).focus({ preventScroll: true });
}

/**
 * Send a request about a game, and go back to its answer box.
 * @param {GuessingGame} game
 * @param {RequestType} type
 * @param {object} members
 */
function sendAndFocus(game, type, members) {
  papers[game].finishTyping();
  papers[game].scrollToEnd();
  send(type, members);
  inputOf(game).focus({ preventScroll: true });
  keyboardOf(game).scrollIntoView({ block: "nearest" });
}

for (const game of GAMES) {
  const keyboard = keyboardOf(game);
  onSubmit(keyboard, () => {
    sendAndFocus(game, "answer", { game, keys: inputOf(game).value.trim() });
    keyboard.reset();
  });
}
for (const button of all("[data-answer]")) {
  button.addEventListener("click", () =>
    sendAndFocus("fortyfour", "fortyfour-key", { name: button.dataset.answer }),
  );
}
onSubmit($("my-word"), () => sendAndFocus("jotto", "my-word", { word: $("word").value }));
onSubmit($("jotto-again"), () => sendAndFocus("jotto", "jotto", jottoSettings()));
$("add-word").addEventListener("click", () =>
  sendAndFocus("jotto", "jotto", { ...jottoSettings(), add_words: [...addedWords, unknownWord] }),
);

on("typed", ({ sheet, text, fresh }) => {
  if (!(sheet in papers)) return;
  papers[sheet].type(text, KEYSTROKE, fresh);
  speak(text);
});
on("words-added", ({ words }) => {
  addedWords = words;
  const shared = new Set([...wordsIn(loadShared(ADDED_WORDS_KEY)), ...words]);
  store(ADDED_WORDS_KEY, words.join("\n"), [...shared].join("\n"));
  setText($("added-words"), `You have added ${words.join(", ")}.`);
});
on("advice", ({ text, word, unknown }) => {
  if (word !== keptWord && !unknown) $("word").value = word;
  [keptWord, unknownWord] = [word, unknown];
  $("add-word").hidden = !unknown;
  $("add-word").textContent = `Add ${unknown} to its words, and start again`;
  papers.jotto.afterTyping(() => {
    setText($("advice"), text);
    if (text) $(unknown ? "add-word" : "advice").scrollIntoView({ block: "nearest" });
  });
});
