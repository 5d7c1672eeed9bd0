// A sheet of paper on which text appears one character at a time.

import { element, prefersReducedMotion } from "./dom.js";

const MAX_LENGTH = 40_000; // Characters. Past this, the older half is discarded.
const OVERBAR = "\u0305";
const KEYSTROKE = /.[\u0305\u0336]*/gsu; // A character, with any overbar or strike-through.
const FLAGGED_OR_BACKSPACE = /(.\u0305|[\b])/u;

/** Animates typing. Other changes to the page can wait in its queue until the typing is done. */
export class Paper {
  #text = "";
  /** @type {[action: () => void, seconds: number][]} */
  #queue = [];
  /** @type {number | null} */
  #timer = null;

  /** @param {HTMLElement} node */
  constructor(node) {
    this.node = node;
  }

  /**
   * Type text, after whatever is still to be typed.
   * @param {string} text
   * @param {number} seconds The time for each character.
   * @param {boolean} fresh Whether to start a new sheet.
   */
  type(text, seconds, fresh = false) {
    if (fresh) this.afterTyping(() => this.#replace(""));
    if (seconds < 0.004 || prefersReducedMotion() || document.hidden)
      this.afterTyping(() => this.#add(text));
    else
      for (const key of text.match(KEYSTROKE) ?? [])
        this.afterTyping(() => this.#add(key), seconds);
  }

  /**
   * Call `action` when the typing so far is done, and then pause for `seconds`.
   * @param {() => void} action
   */
  afterTyping(action, seconds = 0) {
    this.#queue.push([action, seconds]);
    if (this.#timer === null) this.#runQueue();
  }

  /** Do all that is in the queue at once. */
  finishTyping() {
    if (this.#timer !== null) clearTimeout(this.#timer);
    this.#timer = null;
    for (const [action] of this.#queue.splice(0)) action();
  }

  /** Scroll to the last line. */
  scrollToEnd() {
    this.node.scrollTop = this.node.scrollHeight;
  }

  #runQueue() {
    this.#timer = null;
    while (this.#queue.length && this.#timer === null) {
      const [[action, seconds]] = this.#queue.splice(0, 1);
      if (seconds) this.#timer = setTimeout(() => this.#runQueue(), 1000 * seconds);
      action();
    }
  }

  /** @param {string} text */
  #replace(text) {
    this.#text = "";
    this.node.replaceChildren();
    this.#add(text);
  }

  /**
   * @param {string} text
   * @returns {void}
   */
  #add(text) {
    if (this.#text.length > MAX_LENGTH)
      return this.#replace((this.#text + text).slice(-MAX_LENGTH / 2));
    this.#text += text;
    this.node.append(...text.replaceAll("\r", "\n").split(FLAGGED_OR_BACKSPACE).map(drawPiece));
    this.scrollToEnd();
  }
}

/**
 * Turn a run of text, a backspace or a flagged character into what the page shows.
 * Fonts misplace a combining overbar, so CSS draws it. The hidden original is there for copying.
 * @param {string} piece
 */
function drawPiece(piece) {
  if (piece === "\b") return element("span", { class: "backspace" });
  if (!piece.endsWith(OVERBAR)) return piece;
  return element("span", { class: "flagged" }, piece.slice(0, -1), element("i", {}, OVERBAR));
}
