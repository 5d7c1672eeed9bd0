// The tic-tac-toe room. The board and the cards change only when the typewriter has caught up.

import { Board } from "./board.js";
import { $, count, element, isShown, setText, targetOf } from "./dom.js";
import { acceptDrops, chooseFiles, upload } from "./files.js";
import {
  LessonStack,
  replaceCards,
  setAside,
  setAsideDeck,
  setAsideOptions,
  storeCard,
  storeCardsForThisTab,
  storedCards,
  textOf,
} from "./lessons.js";
import { on, send } from "./link.js";
import { ask, notify } from "./notices.js";
import { Paper } from "./paper.js";
import { onShared, shareLink } from "./share.js";

const KEYSTROKE = 0.03; // Seconds: about three times as fast as the real typewriter.

export const paper = new Paper($("sheet-ttt"));
const stack = new LessonStack();
/** @type {string[]} */
let shippedDecks = [];
let isGameOver = false;
let training = false;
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

/**
 * Scroll just enough to show an element, which on a phone may be off the screen.
 * @param {HTMLElement} node
 */
function reveal(node) {
  node.scrollIntoView({ block: "nearest" });
}

/** Whether the cards may be replaced. The original's are set aside, so that needs no question. */
async function mayReplaceCards() {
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
 * Store the cards that have replaced the old ones, and offer to bring those back.
 * @param {string[]} cards
 */
function setAsideFor(cards) {
  const old = stack.cards;
  replaceCards(cards);
  if (!old.length || textOf(old) === textOf(cards)) return;
  notify(`Set aside in the list of decks: ${count(old.length, "card")}.`, {
    label: "Undo",
    action: () => feed([new File([textOf(old)], "the cards set aside")]),
  });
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
  else showHint({ square: null, detour: null, say: "" });
}

/** @param {Replies["hint"]} hint */
function showHint({ square, detour, say }) {
  board.suggest(square ?? detour);
  $("say").querySelector(".hint")?.remove();
  if (say) $("say").append(element("span", { class: "hint" }, ` ${say}`));
}

/** @param {Replies["board"]} state */
function showBoard(state) {
  isGameOver = Boolean(state.result);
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
  $("new-game").toggleAttribute("disabled", training);
}

/** @param {Replies["version"]} version */
function showVersion({ name }) {
  paper.finishTyping();
  isOwnVersion = name !== null;
  $("room-ttt").classList.toggle("own-version", isOwnVersion);
  $("version-name").textContent = name;
  if (isOwnVersion) location.hash = "ttt";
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
  paper.finishTyping();
  const cards = message.lessons.map((lesson) => lesson.card);
  if (!isOwnVersion) (message.replaced ? setAsideFor : storeCardsForThisTab)(cards);
  listDecks();
  showTraining({ on: false });
  stack.replace(message);
  if (message.replaced) reveal($("board"));
});
on("punched", (message) => {
  if (!isOwnVersion) storeCard(message.lesson.card);
  paper.afterTyping(() => {
    stack.add(message, !training);
    if (!training) reveal($("stack"));
  });
});
on("typed", ({ sheet, text, fresh }) => {
  if (sheet === "ttt") paper.type(text, training ? 0 : KEYSTROKE / (fresh ? 2 : 1), fresh);
});
on("board", (state) => paper.afterTyping(() => showBoard(state)));
on("hint", (hint) => $("hints").checked && !isGameOver && showHint(hint));
on("training", (message) => {
  showTraining(message);
  paper.afterTyping(() => reveal($(message.on ? "say" : "board")));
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
$("new-game").addEventListener("click", () => finishTypingAndSend("new-game"));
$("hints").addEventListener("change", askForHint);
$("brainwash").addEventListener("click", () => brainwash(""));
$("train").addEventListener("click", () => finishTypingAndSend("train", { on: !training }));
$("feed").addEventListener("click", () => {
  const [deck, aside] = $("deck").value.split("/");
  if (aside) feed([new File([setAsideDeck(aside) ?? ""], `set aside ${aside}`)]);
  else brainwash(deck);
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
onShared("lessons", (name, text) => {
  const choice = setAside(text);
  listDecks();
  $("deck").value = choice;
  notify("The cards from this link are now in the list of decks. Your own are unchanged.", {
    label: "Feed them",
    action: () => feed([new File([text], name)]),
  });
});
acceptDrops($("room-ttt"), feed);
