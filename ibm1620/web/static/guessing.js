// The rooms of Forty-Four and JOTTO: a typewriter each, loaded on the first visit.

import { $, all, onSubmit, setText } from "./dom.js";
import { on, send } from "./link.js";
import { speak } from "./notices.js";
import { Paper } from "./paper.js";

const KEYSTROKE = 0.015;
const papers = { fortyfour: new Paper($("sheet-fortyfour")), jotto: new Paper($("sheet-jotto")) };
const loaded = new Set();
const keyboardOf = (game) => $(`room-${game}`).querySelector(".keyboard");

export function enter(game) {
  if (!loaded.has(game)) send(game);
  loaded.add(game);
  papers[game].showEnd();
  keyboardOf(game).elements[0].focus({ preventScroll: true });
}

function answer(game, keys) {
  papers[game].hurry();
  send("answer", { game, keys });
  keyboardOf(game).elements[0].focus();
}

for (const game of Object.keys(papers)) {
  const keyboard = keyboardOf(game);
  onSubmit(keyboard, () => {
    answer(game, keyboard.elements[0].value.trim());
    keyboard.reset();
  });
}
for (const button of all("[data-answer]")) {
  button.addEventListener("click", () => answer("fortyfour", button.dataset.answer));
}
onSubmit($("my-word"), () => {
  send("my-word", { word: $("word").value });
  keyboardOf("jotto").elements[0].focus();
});
onSubmit($("jotto-again"), () => {
  send("jotto", { strategy: $("strategy").value });
  keyboardOf("jotto").elements[0].focus();
});

on("typed", ({ sheet, text, fresh }) => {
  if (!(sheet in papers)) return;
  papers[sheet].type(text, KEYSTROKE, fresh);
  speak(text);
});
let keptWord = "";
on("advice", ({ text, word }) => {
  if (word !== keptWord) $("word").value = keptWord = word;
  papers.jotto.then(() => setText($("advice"), text));
});
