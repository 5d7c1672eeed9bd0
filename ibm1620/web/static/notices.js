// What is told to the person: on the screen, and to a screen reader.

import { $, element } from "./dom.js";

const SPOKEN_AT_MOST = 400;
let fading;

export function speak(text) {
  const log = $("spoken");
  log.append(element("p", {}, text.slice(-SPOKEN_AT_MOST)));
  if (log.children.length > 10) log.firstChild.remove();
}

function show(text, kind) {
  clearTimeout(fading);
  $("notice-text").textContent = text;
  $("notice").className = `notice ${kind}`;
  $("notice").hidden = false;
}

export function notify(text) {
  show(text, "");
  speak(text);
  fading = setTimeout(dismiss, 6000);
}

/** A refusal stays until it is dismissed, or the person does something else. */
export function refuse(text) {
  show(text, "refusal");
  $("alerted").replaceChildren(element("p", {}, text));
}

function dismiss() {
  $("notice").hidden = true;
}

$("notice-close").addEventListener("click", dismiss);
addEventListener("click", (event) => event.target.closest("button, a") && dismiss(), true);
addEventListener("drop", dismiss, true);
addEventListener("keydown", (event) => ["Escape", "Enter"].includes(event.key) && dismiss(), true);
