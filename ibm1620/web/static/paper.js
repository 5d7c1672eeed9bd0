// A sheet of paper, typed on a character at a time. Anything else can queue behind the typing.

import { element, prefersStillness } from "./dom.js";

const KEPT = 40_000; // Characters. Past this, the older half is torn off.
const OVERBAR = "\u0305";
const STRUCK = /[^][\u0305\u0336]*/gu;
const SPECIAL = /(.\u0305|[\b])/u;

export class Paper {
  #text = "";
  #queue = [];
  #timer = null;

  constructor(node) {
    this.node = node;
  }

  /** `seconds` is for each character. */
  type(text, seconds, fresh = false) {
    if (fresh) this.then(() => this.#replace(""));
    if (seconds < 0.004 || prefersStillness() || document.hidden) this.then(() => this.#add(text));
    else for (const key of text.match(STRUCK) ?? []) this.then(() => this.#add(key), seconds);
  }

  /** Do something when the typing so far is done, and then pause. */
  then(action, seconds = 0) {
    this.#queue.push([action, seconds]);
    if (this.#timer === null) this.#work();
  }

  hurry() {
    clearTimeout(this.#timer);
    this.#timer = null;
    for (const [action] of this.#queue.splice(0)) action();
  }

  showEnd() {
    this.node.scrollTop = this.node.scrollHeight;
  }

  #work() {
    this.#timer = null;
    while (this.#queue.length && this.#timer === null) {
      const [action, seconds] = this.#queue.shift();
      if (seconds) this.#timer = setTimeout(() => this.#work(), 1000 * seconds);
      action();
    }
  }

  #replace(text) {
    this.#text = "";
    this.node.replaceChildren();
    this.#add(text);
  }

  #add(text) {
    if (this.#text.length > KEPT) return this.#replace((this.#text + text).slice(-KEPT / 2));
    this.#text += text;
    this.node.append(...text.replaceAll("\r", "\n").split(SPECIAL).map(struck));
    this.showEnd();
  }
}

/** Fonts put a combining overbar in odd places, so it is drawn, and kept unseen for copying. */
function struck(piece) {
  if (piece === "\b") return element("span", { class: "backspace" });
  if (!piece.endsWith(OVERBAR)) return piece;
  return element("span", { class: "flagged" }, piece.slice(0, -1), element("i", {}, OVERBAR));
}
