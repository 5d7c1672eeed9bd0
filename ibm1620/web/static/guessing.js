// The rooms of Forty-Four and JOTTO. Each game has a typewriter, and is loaded on the first visit.

import { $, all, find, isShown, onSubmit, reveal, setText } from "./dom.js";
import { on, onSending, send } from "./link.js";
import { notify, speak } from "./notices.js";
import { Paper } from "./paper.js";
import { addedWords, changeWords } from "./words.js";

const KEYSTROKE = 0.015; // Seconds.
/** @type {GuessingGame[]} */
const GAMES = ["fortyfour", "jotto"];
/** @type {Record<string, Paper>} */
const papers = { fortyfour: new Paper($("sheet-fortyfour")), jotto: new Paper($("sheet-jotto")) };
const loaded = new Set();
let isJottoBegun = false; // Whether the visitor has answered since JOTTO was loaded.
let keptWord = "";
let unknownWord = "";

/** @param {GuessingGame} game */
const keyboardOf = (game) => find($(`room-${game}`), "form.keyboard");

/** @param {GuessingGame} game */
const inputOf = (game) => find(keyboardOf(game), "input");

/** The members of the request that loads JOTTO. */
const jottoSettings = () => ({
  strategy: $("strategy").value,
  add_words: addedWords(),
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

/** Take away all that a visitor typed, and load each game afresh when it is next shown. */
export function startAfresh() {
  loaded.clear();
  changeWords([], addedWords());
  for (const game of GAMES) papers[game].type("", 0, true);
  for (const id of ["advice", "add-word", "fortyfour-time", "jotto-time"]) setText($(id), "");
  [keptWord, unknownWord, $("add-word").hidden] = ["", "", true];
  for (const game of GAMES) if (isShown(game)) enter(game);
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
  reveal(keyboardOf(game));
}

for (const game of GAMES) {
  const keyboard = keyboardOf(game);
  onSubmit(keyboard, () => {
    sendAndFocus(game, "answer", { game, keys: inputOf(game).value.trim() });
    keyboard.reset();
    isJottoBegun ||= game === "jotto";
  });
}
for (const button of all("[data-answer]")) {
  button.addEventListener("click", () =>
    sendAndFocus("fortyfour", "fortyfour-key", { name: button.dataset.answer }),
  );
}
onSubmit($("my-word"), () => sendAndFocus("jotto", "my-word", { word: $("word").value }));
onSubmit($("jotto-again"), () => sendAndFocus("jotto", "jotto", jottoSettings()));
$("add-word").addEventListener("click", () => {
  changeWords([unknownWord]);
  $("add-word").hidden = true;
  if (!isJottoBegun) sendAndFocus("jotto", "jotto", jottoSettings());
  else notify(`This game goes on without ${unknownWord}. It will know the word after Start again.`);
});

onSending((request) => (isJottoBegun &&= request !== "jotto"));
on("typed", ({ sheet, text, fresh }) => {
  if (!(sheet in papers)) return;
  papers[sheet].type(text, KEYSTROKE, fresh);
  speak(text);
});
on("advice", ({ text, word, unknown }) => {
  if (word !== keptWord && !unknown) $("word").value = word;
  [keptWord, unknownWord] = [word, unknown];
  $("add-word").hidden = !unknown;
  $("add-word").textContent = `Add ${unknown} to its words`;
  papers.jotto.afterTyping(() => {
    setText($("advice"), text);
    if (text) reveal($(unknown ? "add-word" : "advice"));
  });
});
