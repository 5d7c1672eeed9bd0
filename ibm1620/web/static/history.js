// Undo and redo for one text. The browser's own history is shared by every box on the page.

/** @typedef {{at: number, removed: string, inserted: string}} Change */

const MAX_STEPS = 1000;
const KINDS_THAT_RUN_ON = [
  "insertText",
  "insertCompositionText",
  "deleteContentBackward",
  "deleteContentForward",
];

/** A text with the steps that led to it. A run of typing, or of deleting, is one step. */
export class History {
  /** @type {Change[][]} */
  #done = [];
  /** @type {Change[][]} */
  #undone = [];
  #lastKind = "";

  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  /**
   * Record that the text has changed.
   * @param {string} text
   * @param {number} caret Where the edit left the caret.
   * @param {string} kind The `inputType` of the edit's event.
   */
  record(text, caret, kind = "") {
    if (text === this.text) return;
    const change = difference(this.text, text, caret);
    const step = this.#done.at(-1);
    if (step && kind === this.#lastKind && KINDS_THAT_RUN_ON.includes(kind)) step.push(change);
    else this.#done = [...this.#done.slice(1 - MAX_STEPS), [change]];
    [this.text, this.#lastKind, this.#undone] = [text, kind, []];
  }

  /** Have the next change start a new step. */
  endStep() {
    this.#lastKind = "";
  }

  /** Take back the last step. Returns where the caret belongs, or null if there is no step. */
  undo() {
    return this.#reverseStep(this.#done, this.#undone);
  }

  /** Take back the last undo. Returns where the caret belongs, or null if there is none. */
  redo() {
    return this.#reverseStep(this.#undone, this.#done);
  }

  /**
   * Reverse the last step of `from`, and add the reversal to `to`.
   * @param {Change[][]} from
   * @param {Change[][]} to
   */
  #reverseStep(from, to) {
    const step = from.pop();
    if (!step) return null;
    const reversal = step
      .toReversed()
      .map(({ at, removed, inserted }) => ({ at, removed: inserted, inserted: removed }));
    for (const { at, removed, inserted } of reversal) {
      this.text = this.text.slice(0, at) + inserted + this.text.slice(at + removed.length);
    }
    to.push(reversal);
    this.endStep();
    return step[0].at + step[0].removed.length;
  }
}

/**
 * The change that turns `before` into `after`. It reaches at least as far as the caret.
 * @param {string} before
 * @param {string} after
 * @param {number} caret
 * @returns {Change}
 */
function difference(before, after, caret) {
  const shortest = Math.min(before.length, after.length);
  const longestTail = Math.min(shortest, after.length - caret);
  let tail = 0;
  while (tail < longestTail && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  let at = 0;
  while (at < shortest - tail && before[at] === after[at]) at++;
  return {
    at,
    // A slice would keep the whole of its text in memory, and a clone does not.
    removed: structuredClone(before.slice(at, before.length - tail)),
    inserted: structuredClone(after.slice(at, after.length - tail)),
  };
}
