// Messages and questions to the user: on the screen, and to a screen reader.

import { $, all, element, targetOf } from "./dom.js";

const MAX_SPOKEN_LENGTH = 400;
const NOTICE_SECONDS = 6;
const OFFER_SECONDS = 30; // For a notice with a button.
const MOST_OF_A_KIND = { news: 1, offer: 2, refusal: 3 };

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
 * Add a notice to the screen. It pushes out only older notices of its own kind.
 * @param {keyof typeof MOST_OF_A_KIND} kind
 * @param {string} text
 * @param {HTMLElement[]} buttons
 */
function show(kind, text, ...buttons) {
  const close = element("button", { "aria-label": "Dismiss" }, "×");
  const words = element("p", {}, text);
  const notice = element("div", { class: `notice ${kind}` }, words, ...buttons, close);
  for (const button of [...buttons, close]) button.addEventListener("click", () => notice.remove());
  for (const old of all(`.notice.${kind} p`))
    if (old.textContent === text) old.parentElement?.remove();
  $("notice").append(notice);
  for (const old of all(`.notice.${kind}`).slice(0, -MOST_OF_A_KIND[kind])) old.remove();
  return notice;
}

/**
 * Show a message for a few seconds, or for longer if it has a button.
 * @param {string} text
 * @param {{label: string, action: () => void}} [offer] A button, such as Undo.
 */
export function notify(text, offer) {
  const button = offer && element("button", {}, offer.label);
  const notice = button ? show("offer", text, button) : show("news", text);
  button?.addEventListener("click", () => offer?.action());
  setTimeout(() => notice.remove(), 1000 * (offer ? OFFER_SECONDS : NOTICE_SECONDS));
  speak(text);
}

/**
 * Show an error until the user dismisses it or does something else.
 * @param {string} text
 */
export function showError(text) {
  show("refusal", text);
  $("alerted").replaceChildren(element("p", {}, text));
}

/**
 * Ask before doing something. The answer is false after Cancel or Escape.
 * @param {string} question
 * @param {string} yesLabel The words on the button that agrees.
 * @returns {Promise<boolean>}
 */
export function ask(question, yesLabel) {
  const buttons = element(
    "form",
    { method: "dialog", class: "row" },
    element("button", { autofocus: "" }, "Cancel"),
    element("button", { value: "yes", class: "blue" }, yesLabel),
  );
  const words = element("p", {}, question);
  const dialog = element("dialog", { class: "question", "aria-label": question }, words, buttons);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/**
 * Take the notices away when the user goes on to something else. Those with a button stay.
 * @param {Event} event
 */
function dismiss(event) {
  if (targetOf(event).closest(".notice")) return;
  for (const notice of all(".notice:not(.offer)")) notice.remove();
}

addEventListener("click", (event) => targetOf(event).closest("button, a") && dismiss(event), true);
addEventListener("drop", dismiss, true);
addEventListener("keydown", (event) => /^(Escape|Enter)$/.test(event.key) && dismiss(event), true);
