// The tic-tac-toe room. Each reply waits its turn behind the typewriter.

import { Board } from "./board.js";
import { $, element, isShown, setText } from "./dom.js";
import { acceptDrops, choose, upload } from "./files.js";
import {
  asideDeck,
  asideOptions,
  claimCards,
  keepCard,
  keptCards,
  replaceCards,
  Stack,
} from "./lessons.js";
import { on, send } from "./link.js";
import { Paper } from "./paper.js";

const KEYSTROKE = 0.03; // Seconds: about three times as fast as the real typewriter.
const ENDING = 2000; // Milliseconds in which a stray click cannot clear a finished game.

export const paper = new Paper($("sheet-ttt"));
const stack = new Stack();
let shippedDecks = [],
  over = false,
  endedAt = 0,
  training = false;

// A click on a finished game clears the board; a key goes straight on to the next.
const board = new Board((square) => {
  paper.hurry();
  if (!over || training) send("square", { keys: square });
  else if (performance.now() > endedAt + ENDING) send("new-game");
});

function request(type, members) {
  paper.hurry();
  send(type, members);
}

function feed([file]) {
  paper.hurry();
  upload("feed", file);
}

function listDecks() {
  const chosen = $("deck").value;
  $("deck").replaceChildren(
    ...shippedDecks.map((name) => element("option", {}, name)),
    ...asideOptions(),
  );
  if (chosen) $("deck").value = chosen;
}

function askForHint() {
  if ($("hints").checked && !over) send("hint");
  else showHint({ square: null }, false);
}

function showHint({ square }, asked = true) {
  board.suggest(square);
  $("say").querySelector(".hint")?.remove();
  const words = square ? `Try ${square}.` : "There is no win from here.";
  if (asked) $("say").append(element("span", { class: "hint" }, ` ${words}`));
}

function showBoard(state) {
  over = Boolean(state.result);
  if (over) endedAt = performance.now();
  board.show(state);
  if (state.say) setText($("say"), state.say);
  $("say").setAttribute("aria-busy", training);
  $("new-game").textContent = over && !training ? "Play again" : "New game";
  $("new-game").classList.toggle("green", over && !training);
  for (const card of Object.values(state.forbidden).slice(0, 1)) stack.turnTo(card);
  if (state.say && !training) askForHint();
}

function showTraining(message) {
  training = message.on;
  $("train").textContent = training ? "Stop training" : "Train it";
}

on("hello", ({ decks }) => {
  shippedDecks = decks;
  listDecks();
  send("ttt", { lessons: keptCards() });
});
on("refused", (refusal) => {
  if (refusal.request !== "ttt" || !keptCards().length) return;
  replaceCards([]);
  listDecks();
  send("ttt", { lessons: [] });
});
on("lessons", (message) => {
  (message.replaced ? replaceCards : claimCards)(message.lessons.map((lesson) => lesson.card));
  listDecks();
  showTraining({ on: false });
  paper.then(() => stack.replace(message));
});
on("punched", (message) => {
  keepCard(message.lesson.card);
  paper.then(() => stack.add(message, !training));
});
on("typed", ({ sheet, text, fresh }) => {
  if (sheet === "ttt") paper.type(text, training ? 0 : KEYSTROKE / (fresh ? 2 : 1), fresh);
});
on("board", (state) => paper.then(() => showBoard(state)));
on("hint", (hint) => $("hints").checked && !over && showHint(hint));
on("training", showTraining);

addEventListener("keydown", (event) => {
  const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  if (isShown("ttt") && plain && /^[1-9]$/.test(event.key) && !event.target.matches("select")) {
    request("square", { keys: event.key });
  }
});
$("new-game").addEventListener("click", () => request("new-game"));
$("hints").addEventListener("change", askForHint);
$("brainwash").addEventListener("click", () => request("brainwash"));
$("train").addEventListener("click", () => request("train", { on: !training }));
$("feed").addEventListener("click", () => {
  const [deck, aside] = $("deck").value.split("/");
  if (aside) feed([new File([asideDeck(aside)], `set aside ${aside}`)]);
  else request("brainwash", { deck });
});
$("upload-lessons").addEventListener("click", () => choose(feed));
$("download-lessons").addEventListener("click", () => send("download-lessons"));
acceptDrops($("room-ttt"), feed);
