// Messages to the user: on the screen, and to a screen reader.

import { $, element, targetOf } from "./dom.js";

const MAX_SPOKEN_LENGTH = 400;
/** @type {number | undefined} */
let dismissTimer;

/**
 * Have a screen reader say the text, or its end if it is long.
 * @param {string} text
 */
export function speak(text) {
  const log = $("spoken");
  log.append(element("p", {}, text.slice(-MAX_SPOKEN_LENGTH)));
  if (log.children.length > 10) log.firstChild?.remove();
}

/**
 * @param {string} text
 * @param {"" | "refusal"} kind
 */
function show(text, kind) {
  clearTimeout(dismissTimer);
  $("notice-text").textContent = text;
  $("notice").className = `notice ${kind}`;
  $("notice").hidden = false;
}

/**
 * Show a message for a few seconds.
 * @param {string} text
 */
export function notify(text) {
  show(text, "");
  speak(text);
  dismissTimer = setTimeout(dismiss, 6000);
}

/**
 * Show an error until the user dismisses it or does something else.
 * @param {string} text
 */
export function showError(text) {
  show(text, "refusal");
  $("alerted").replaceChildren(element("p", {}, text));
}

function dismiss() {
  $("notice").hidden = true;
}

$("notice-close").addEventListener("click", dismiss);
addEventListener("click", (event) => targetOf(event).closest("button, a") && dismiss(), true);
addEventListener("drop", dismiss, true);
addEventListener("keydown", (event) => ["Escape", "Enter"].includes(event.key) && dismiss(), true);
