// Messages to the user. They have a strip of their own under the page, so they cover nothing.

import { $, all, element } from "./dom.js";

const MAX_SPOKEN_LENGTH = 400;
const SECONDS_SHOWN = { news: 12, offer: 45, refusal: Number.POSITIVE_INFINITY };
const MOST_OF_A_KIND = { news: 2, offer: 2, refusal: 3 };
const GUARD = 600; // Milliseconds. A tap so soon was aimed at what the notice has pushed away.

/** @typedef {{label: string, action: () => void, cause?: string}} Offer */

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
 * Add a notice. It pushes out only older notices of its own kind.
 * @param {keyof typeof MOST_OF_A_KIND} kind
 * @param {string} text
 * @param {string} cause
 * @param {Offer} [offer]
 */
function show(kind, text, cause, offer) {
  // Text of several lines may point at a place with carets, so its columns must line up.
  const words = element(text.includes("\n") ? "pre" : "p", { tabindex: 0 }, text);
  const close = element("button", { "aria-label": "Dismiss" }, "×");
  const buttons = offer ? [element("button", {}, offer.label), close] : [close];
  const notice = element("div", { class: `notice ${kind}` }, words, ...buttons);
  Object.assign(notice.dataset, { cause, room: location.hash });
  for (const button of buttons) {
    button.addEventListener("click", () => {
      notice.remove();
      if (button !== close) offer?.action();
    });
  }
  notice.classList.add("new");
  setTimeout(() => notice.classList.remove("new"), GUARD);
  for (const old of all(".notice")) if (old.firstChild?.textContent === text) old.remove();
  $("notice").append(notice);
  for (const old of all(`.notice.${kind}`).slice(0, -MOST_OF_A_KIND[kind])) old.remove();
  $("notice").scrollTop = notice.offsetTop;
  if (kind !== "refusal") removeLater(notice, SECONDS_SHOWN[kind]);
}

/**
 * Take a notice away after a time, unless it is being read or used.
 * @param {HTMLElement} notice
 * @param {number} seconds
 */
function removeLater(notice, seconds) {
  setTimeout(() => {
    if (notice.matches(":focus-within")) removeLater(notice, seconds);
    else notice.remove();
  }, 1000 * seconds);
}

/**
 * Show news for a while, or for longer if it has a button.
 * @param {string} text
 * @param {Offer} [offer] A button, such as Undo. With its `cause`, `withdraw` takes it away.
 */
export function notify(text, offer) {
  show(offer ? "offer" : "news", text, offer?.cause ?? "", offer);
  speak(text);
}

/**
 * Show an error until it is dismissed, its cause is withdrawn, or the user leaves the room.
 * @param {string} text
 * @param {string} cause
 */
export function showError(text, cause) {
  show("refusal", text, cause);
  $("alerted").replaceChildren(element("p", {}, text));
}

/**
 * Take away the notices whose cause has gone.
 * @param {string} cause
 */
export function withdraw(cause) {
  for (const notice of all(".notice")) if (notice.dataset.cause === cause) notice.remove();
}

/** Take away all that has been shown or said. */
export function clearNotices() {
  for (const id of ["notice", "spoken", "alerted"]) $(id).replaceChildren();
}

addEventListener("hashchange", () => {
  const here = location.hash || "#ttt";
  for (const notice of all(".notice:not(.offer)")) {
    const { room, cause } = notice.dataset;
    const isForAnyRoom = cause?.startsWith("storage") || room?.startsWith("#share/");
    if ((room || "#ttt") !== here && !isForAnyRoom) notice.remove();
  }
});
