// The tic-tac-toe room. The board and the cards change only when the typewriter has caught up.

import { Board } from "./board.js";
import { chosenDeck, listDecks } from "./deck-list.js";
import { cardsOf, setAside, textOf } from "./decks.js";
import { $, count, element, isShown, reveal, setText, targetOf } from "./dom.js";
import { acceptDrops, chooseFiles, upload } from "./files.js";
import { LessonStack } from "./lesson-stack.js";
import {
  otherTabsLessons,
  replaceCards,
  storeCard,
  storeCardsForThisTab,
  storedCards,
} from "./lessons.js";
import { on, send } from "./link.js";
import { isKiosk } from "./mode.js";
import { notify, withdraw } from "./notices.js";
import { Paper } from "./paper.js";
import { ask } from "./questions.js";
import { shareLink } from "./share.js";

const KEYSTROKE = 0.03; // Seconds: about three times as fast as the real typewriter.

export const paper = new Paper($("sheet-ttt"));
const stack = new LessonStack();
/** @type {string | null} The shipped deck that has just these lessons, if one has. */
let shippedDeck = null;
let training = false;
let hasJustPunched = false;
let isOwnVersion = false; // Whether a visitor's own program is playing. Its cards are not stored.

const board = new Board(play);

/**
 * Play a square. On a finished board, that begins the next game.
 * @param {string} square
 */
function play(square) {
  if (training) reveal($("say"));
  else finishTypingAndSend("square", { keys: square });
}

/** Whether the cards may be replaced. The original's are set aside, so that needs no question. */
export async function mayReplaceCards() {
  if (!isOwnVersion || !stack.cards.length) return true;
  return ask(`Discard your version’s ${count(stack.cards.length, "card")}?`, "Discard");
}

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
async function feed([file]) {
  paper.finishTyping();
  if (await mayReplaceCards()) upload("feed", file);
}

/** @param {string} deck A shipped deck to feed it afterwards, or "" for none. */
async function brainwash(deck) {
  paper.finishTyping();
  if (await mayReplaceCards()) send("brainwash", { deck });
}

/**
 * Replace the program's lessons with those of a text.
 * @param {string} text
 * @param {string} name
 */
export const feedText = (text, name) => (text ? feed([new File([text], name)]) : brainwash(""));

/** Load the program afresh, with the lessons that are stored. */
export function load() {
  finishTypingAndSend("ttt", { lessons: storedCards(), winnable: isKiosk });
}

/** Bring the list of decks up to date. */
export const showDecks = () => listDecks(textOf(stack.cards), shippedDeck);

/**
 * Store the cards that have replaced the old ones, and offer to bring those back.
 * @param {string[]} cards
 */
function setAsideFor(cards) {
  const old = stack.cards;
  replaceCards(cards, shippedDeck !== null);
  withdraw("lessons");
  if (!old.length || shippedDeck || textOf(old) === textOf(cards)) return;
  notify(`Set aside in the list of decks: ${count(old.length, "card")}.`, {
    label: "Undo",
    action: () => feedText(textOf(old), "the cards set aside"),
    cause: "lessons",
  });
}

function offerOtherTabsLessons() {
  const text = otherTabsLessons();
  if (text === null || isKiosk) return;
  notify(`Another tab has left different lessons: ${count(cardsOf(text).length, "card")}.`, {
    label: "Use those",
    action: () => feedText(text, "the other tab’s cards"),
    cause: "lessons",
  });
}

function askForHint() {
  if ($("hints").checked && !training) send("hint");
  else showHint({ square: null, detour: null, say: "" });
}

/** @param {Replies["hint"]} hint */
function showHint({ square, detour, say }) {
  board.suggest(square ?? detour);
  $("say").querySelector(".hint")?.remove();
  if (!$("say").textContent?.includes(say))
    $("say").append(element("span", { class: "hint" }, ` ${say}`));
  revealNewCard(); // The longer text may have pushed it away.
}

function revealNewCard() {
  if (hasJustPunched) reveal($("stack"), $("lesson"));
}

/** @param {Replies["board"]} state */
function showBoard(state) {
  const isGameOver = Boolean(state.result);
  hasJustPunched = false;
  board.show(state);
  if (state.say) setText($("say"), state.say);
  $("say").setAttribute("aria-busy", String(training));
  $("new-game").textContent = isGameOver ? "Play again" : "New game";
  $("new-game").classList.toggle("green", isGameOver);
  for (const card of Object.values(state.forbidden).slice(0, 1)) stack.turnTo(card);
  if (state.say) askForHint();
}

/** @param {Replies["training"]} message */
function showTraining(message) {
  training = message.on;
  $("train").toggleAttribute("disabled", training);
  [$("new-game").hidden, $("stop-training").hidden] = [training, !training];
}

/** @param {Replies["version"]} version */
function showVersion({ name }) {
  paper.finishTyping();
  isOwnVersion = name !== null;
  $("room-ttt").classList.toggle("own-version", isOwnVersion);
  $("version-name").textContent = name;
  if (isOwnVersion) location.hash = "ttt";
}

on("hello", () => {
  offerOtherTabsLessons();
  load();
});
on("refused", (refusal) => {
  if (refusal.request !== "ttt" || !storedCards().length) return;
  replaceCards([]);
  load();
});
on("lessons", (message) => {
  paper.finishTyping();
  const cards = message.lessons.map((lesson) => lesson.card);
  if (!isOwnVersion) (message.replaced ? setAsideFor : storeCardsForThisTab)(cards);
  shippedDeck = message.deck;
  showTraining({ on: false });
  stack.replace(message);
  showDecks();
  if (message.replaced) reveal($("board"), $("say"));
});
on("punched", (message) => {
  if (!isOwnVersion) storeCard(message.lesson.card);
  paper.afterTyping(() => {
    shippedDeck = null;
    stack.add(message, !training);
    showDecks();
    withdraw("lessons");
    hasJustPunched = !training;
    revealNewCard();
  });
});
on("typed", ({ sheet, text, fresh }) => {
  if (sheet === "ttt") paper.type(text, training ? 0 : KEYSTROKE / (fresh ? 2 : 1), fresh);
});
on("board", (state) => paper.afterTyping(() => showBoard(state)));
on("hint", (hint) => $("hints").checked && showHint(hint));
on("training", (message) => {
  showTraining(message);
  paper.afterTyping(() => reveal($("board"), $("say"), $("game-buttons")));
});
on("version", showVersion);

addEventListener("keydown", (event) => {
  const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  if (
    isShown("ttt") &&
    plain &&
    /^[1-9]$/.test(event.key) &&
    !targetOf(event).closest("select, dialog")
  ) {
    play(event.key);
  }
});
$("new-game").addEventListener("click", () => {
  finishTypingAndSend("new-game");
  reveal($("board"));
});
$("hints").addEventListener("change", askForHint);
$("brainwash").addEventListener("click", () => brainwash(""));
$("train").addEventListener("click", () => finishTypingAndSend("train", { on: true }));
$("stop-training").addEventListener("click", () => finishTypingAndSend("train", { on: false }));
$("feed").addEventListener("click", () => {
  const deck = chosenDeck();
  if (typeof deck !== "string") feedText(deck.text, deck.name);
  else if (deck) brainwash(deck);
  else notify("Choose a deck from the list first.");
});
$("play-original").addEventListener("click", async () => {
  paper.finishTyping();
  if (await mayReplaceCards()) send("ttt-original");
});
$("upload-lessons").addEventListener("click", () => chooseFiles(feed));
$("download-lessons").addEventListener("click", () => send("download-lessons"));
$("share-lessons").addEventListener("click", () => {
  paper.finishTyping();
  if (stack.cards.length) shareLink("lessons", "ttt-lessons.txt", textOf(stack.cards));
  else notify("There are no cards to share yet. Beat it first.");
});
on("shared-lessons", ({ name, text }) => {
  setAside(text, `From a link, ${new Date().toLocaleDateString("en-GB", { dateStyle: "medium" })}`);
  showDecks();
  location.hash = "ttt";
  notify("The cards from this link are now in the list of decks. Your own are unchanged.", {
    label: "Feed them",
    action: () => feedText(text, name),
    cause: "lessons",
  });
});
acceptDrops($("room-ttt"), feed);
