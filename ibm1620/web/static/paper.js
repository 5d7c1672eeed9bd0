// A typewriter's paper, on which text appears one character at a time.

import { prefersReducedMotion } from "./dom.js";
import { Sheet } from "./sheet.js";

const KEYSTROKE = /.[\u0305\u0336]*/gsu; // A character, with any overbar or strike-through.
const SHORTEST_PAUSE = 16; // Milliseconds. Faster typing appears several characters at a time.
const FASTEST_SHOWN = 0.004; // Seconds for a character. Faster typing appears all at once.

/** Animates typing. Other changes to the page can wait in its queue until the typing is done. */
export class Paper {
  #sheet;
  /** @type {(string[] | (() => void))[]} Keystrokes, and the actions that wait for them. */
  #queue = [];
  #keystrokeTime = 0; // Milliseconds.
  #nextKeystrokeAt = 0;
  /** @type {number | undefined} */
  #timer;

  /** @param {HTMLElement} node */
  constructor(node) {
    this.#sheet = new Sheet(node);
  }

  /**
   * Type text, after whatever is still to be typed.
   * @param {string} text
   * @param {number} seconds The time for each character, also of what is still to be typed.
   * @param {boolean} fresh Whether to start a new sheet.
   */
  type(text, seconds, fresh = false) {
    if (seconds < FASTEST_SHOWN || prefersReducedMotion() || document.hidden) {
      this.finishTyping();
      this.#sheet.add(text, fresh);
      return;
    }
    this.#keystrokeTime = 1000 * seconds;
    this.#nextKeystrokeAt = performance.now();
    if (fresh) this.#queue.push(() => this.#sheet.add("", true));
    this.#queue.push(text.match(KEYSTROKE) ?? []);
    this.#typeWhatIsDue();
  }

  /**
   * Call `action` when the typing so far is done.
   * @param {() => void} action
   */
  afterTyping(action) {
    if (this.#queue.length) this.#queue.push(action);
    else action();
  }

  /** Do all that is in the queue at once. */
  finishTyping() {
    this.#advance(Infinity);
  }

  /** Scroll to the last line. */
  scrollToEnd() {
    this.#sheet.follow();
  }

  /** The clock says how much is due, so a late timer does not leave the paper behind. */
  #typeWhatIsDue() {
    clearTimeout(this.#timer);
    const now = performance.now();
    const due = Math.max(Math.floor((now - this.#nextKeystrokeAt) / this.#keystrokeTime) + 1, 0);
    this.#nextKeystrokeAt += due * this.#keystrokeTime;
    this.#advance(due);
    const pause = Math.max(this.#nextKeystrokeAt - now, SHORTEST_PAUSE);
    if (this.#queue.length) this.#timer = setTimeout(() => this.#typeWhatIsDue(), pause);
  }

  /**
   * Type so many keystrokes, and do the actions that were waiting for them.
   * @param {number} keystrokes
   */
  #advance(keystrokes) {
    let left = keystrokes;
    while (this.#queue.length) {
      const next = this.#queue[0];
      if (Array.isArray(next)) {
        const typed = next.splice(0, left);
        this.#sheet.add(typed.join(""));
        left -= typed.length;
        if (next.length) return;
      }
      this.#queue.shift();
      if (!Array.isArray(next)) next();
    }
  }
}
