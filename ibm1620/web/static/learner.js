// The tic-tac-toe room. The board and the cards change only when the typewriter has caught up.

import { Board } from "./board.js";
import { $, element, isShown, setText, targetOf } from "./dom.js";
import { acceptDrops, chooseFiles, upload } from "./files.js";
import {
  LessonStack,
  replaceCards,
  setAsideDeck,
  setAsideOptions,
  storeCard,
  storeCardsForThisTab,
  storedCards,
} from "./lessons.js";
import { on, send } from "./link.js";
import { Paper } from "./paper.js";

const KEYSTROKE = 0.03; // Seconds: about three times as fast as the real typewriter.
const GAME_OVER_PAUSE = 2000; // Milliseconds in which a stray click cannot clear a finished game.

export const paper = new Paper($("sheet-ttt"));
const stack = new LessonStack();
/** @type {string[]} */
let shippedDecks = [];
let isGameOver = false;
let endedAt = 0;
let training = false;

// A click on a finished game clears the board; a key starts the next game with that square.
const board = new Board((square) => {
  paper.finishTyping();
  if (!isGameOver || training) send("square", { keys: square });
  else if (performance.now() > endedAt + GAME_OVER_PAUSE) send("new-game");
});

/**
 * @param {RequestType} type
 * @param {object} [members]
 */
function finishTypingAndSend(type, members) {
  paper.finishTyping();
  send(type, members);
}

/**
 * Replace the program's lessons with those in the first file.
 * @param {File[]} files
 */
function feed([file]) {
  paper.finishTyping();
  upload("feed", file);
}

function listDecks() {
  const chosen = $("deck").value;
  $("deck").replaceChildren(
    ...shippedDecks.map((name) => element("option", {}, name)),
    ...setAsideOptions(),
  );
  if (chosen) $("deck").value = chosen;
}

function askForHint() {
  if ($("hints").checked && !isGameOver) send("hint");
  else showHint({ square: null }, false);
}

/** @param {Replies["hint"]} hint */
function showHint({ square }, asked = true) {
  board.suggest(square);
  $("say").querySelector(".hint")?.remove();
  const words = square ? `Try ${square}.` : "There is no win from here.";
  if (asked) $("say").append(element("span", { class: "hint" }, ` ${words}`));
}

/** @param {Replies["board"]} state */
function showBoard(state) {
  isGameOver = Boolean(state.result);
  if (isGameOver) endedAt = performance.now();
  board.show(state);
  if (state.say) setText($("say"), state.say);
  $("say").setAttribute("aria-busy", String(training));
  $("new-game").textContent = isGameOver && !training ? "Play again" : "New game";
  $("new-game").classList.toggle("green", isGameOver && !training);
  for (const card of Object.values(state.forbidden).slice(0, 1)) stack.turnTo(card);
  if (state.say && !training) askForHint();
}

/** @param {Replies["training"]} message */
function showTraining(message) {
  training = message.on;
  $("train").textContent = training ? "Stop training" : "Train it";
}

on("hello", ({ decks }) => {
  shippedDecks = decks;
  listDecks();
  send("ttt", { lessons: storedCards() });
});
on("refused", (refusal) => {
  if (refusal.request !== "ttt" || !storedCards().length) return;
  replaceCards([]);
  listDecks();
  send("ttt", { lessons: [] });
});
on("lessons", (message) => {
  (message.replaced ? replaceCards : storeCardsForThisTab)(
    message.lessons.map((lesson) => lesson.card),
  );
  listDecks();
  showTraining({ on: false });
  paper.afterTyping(() => stack.replace(message));
});
on("punched", (message) => {
  storeCard(message.lesson.card);
  paper.afterTyping(() => stack.add(message, !training));
});
on("typed", ({ sheet, text, fresh }) => {
  if (sheet === "ttt") paper.type(text, training ? 0 : KEYSTROKE / (fresh ? 2 : 1), fresh);
});
on("board", (state) => paper.afterTyping(() => showBoard(state)));
on("hint", (hint) => $("hints").checked && !isGameOver && showHint(hint));
on("training", showTraining);

addEventListener("keydown", (event) => {
  const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  if (isShown("ttt") && plain && /^[1-9]$/.test(event.key) && !targetOf(event).matches("select")) {
    finishTypingAndSend("square", { keys: event.key });
  }
});
$("new-game").addEventListener("click", () => finishTypingAndSend("new-game"));
$("hints").addEventListener("change", askForHint);
$("brainwash").addEventListener("click", () => finishTypingAndSend("brainwash"));
$("train").addEventListener("click", () => finishTypingAndSend("train", { on: !training }));
$("feed").addEventListener("click", () => {
  const [deck, aside] = $("deck").value.split("/");
  if (aside) feed([new File([setAsideDeck(aside) ?? ""], `set aside ${aside}`)]);
  else finishTypingAndSend("brainwash", { deck });
});
$("upload-lessons").addEventListener("click", () => chooseFiles(feed));
$("download-lessons").addEventListener("click", () => send("download-lessons"));
acceptDrops($("room-ttt"), feed);
