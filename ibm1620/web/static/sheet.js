// The text on a sheet of paper. It follows the last line, unless the user has scrolled back.

import { element } from "./dom.js";

const KEPT = 20_000; // Characters. The machine sends no more than this at once.
const BLOCK_LINES = 20;
const LINES_IN_VIEW = 10; // At the least. Blocks above these are drawn if they prove to be in view.
const OVERBAR = "\u0305";
const FLAGGED_OR_BACKSPACE = /(.\u0305|[\b])/u;

/** Draws text in blocks of lines, so that the browser lays out only the blocks that are in view. */
export class Sheet {
  #node;
  #lastLines = element("span"); // Those that do not yet fill a block.
  #lastText = "";
  #lengthOfBlocks = 0;
  #undrawn = "";
  #mustClear = false;
  #following = true;
  #scrollRequest = 0;
  // Flags are slow to draw, so a block above the view is plain text until it is scrolled to.
  #plainBlocks = new IntersectionObserver((entries) => {
    for (const entry of entries) if (entry.isIntersecting) this.#drawBlock(entry.target);
  });

  /** @param {HTMLElement} node */
  constructor(node) {
    this.#node = node;
    node.append(this.#lastLines);
    let lastTop = 0;
    node.addEventListener("scroll", () => {
      const isAtEnd = node.scrollHeight - node.scrollTop - node.clientHeight < 2;
      if (isAtEnd && !this.#following) this.follow();
      if (!isAtEnd && node.scrollTop < lastTop) this.#following = false;
      lastTop = node.scrollTop;
    });
    new ResizeObserver(() => this.#scrollSoon()).observe(node);
  }

  /**
   * Add text at the end.
   * @param {string} text
   * @param {boolean} fresh Whether it replaces all the earlier text.
   */
  add(text, fresh = false) {
    if (fresh && text.length < KEPT) this.#following = true; // A new sheet, and not a flood.
    // A flood comes as a new sheet, with as much of its end as is kept.
    if (fresh) this.#node.classList.toggle("cut", text.length >= KEPT);
    this.#undrawn = (fresh ? "" : this.#undrawn) + text.replaceAll("\r", "\n");
    if (this.#undrawn.length > KEPT) this.#node.classList.add("cut");
    this.#mustClear ||= fresh || this.#undrawn.length > KEPT;
    this.#undrawn = this.#undrawn.slice(-KEPT);
    // Lines that the user has scrolled back to are never taken away: the new text waits.
    const isFull = this.#mustClear || this.#lengthOfBlocks > 2 * KEPT;
    if (this.#following || !isFull) this.#draw();
  }

  /** Go to the last line, and stay with it. */
  follow() {
    this.#following = true;
    this.#draw();
  }

  #draw() {
    if (this.#mustClear) {
      this.#node.replaceChildren(this.#lastLines);
      this.#plainBlocks.disconnect();
      this.#lastText = "";
      this.#lengthOfBlocks = 0;
    }
    const lines = (this.#lastText + this.#undrawn).split("\n");
    while (lines.length > BLOCK_LINES) {
      const text = `${lines.splice(0, BLOCK_LINES).join("\n")}\n`;
      const block = element("span", { class: "block-of-lines" }, text);
      this.#lastLines.before(block);
      if (lines.length < LINES_IN_VIEW) this.#drawBlock(block);
      else this.#plainBlocks.observe(block);
      this.#lengthOfBlocks += text.length;
    }
    if (lines.join("\n").length > KEPT) this.#node.classList.add("cut");
    this.#lastText = lines.join("\n").slice(-KEPT);
    this.#lastLines.replaceChildren(...drawText(this.#lastText));
    this.#undrawn = "";
    this.#mustClear = false;
    if (this.#following) this.#dropOldBlocks();
    this.#scrollSoon();
  }

  /** @param {Element} block */
  #drawBlock(block) {
    this.#plainBlocks.unobserve(block);
    block.replaceChildren(...drawText(block.textContent ?? ""));
  }

  #dropOldBlocks() {
    for (const block of [...this.#node.children].slice(0, -1)) {
      const lengthWithout = this.#lengthOfBlocks - (block.textContent ?? "").length;
      if (lengthWithout < KEPT) return;
      this.#plainBlocks.unobserve(block);
      block.remove();
      this.#node.classList.add("cut");
      this.#lengthOfBlocks = lengthWithout;
    }
  }

  /** Scrolling forces a layout, so it is done only once before each repaint. */
  #scrollSoon() {
    cancelAnimationFrame(this.#scrollRequest);
    this.#scrollRequest = requestAnimationFrame(() => {
      if (this.#following) this.#node.scrollTop = this.#node.scrollHeight;
    });
  }
}

/**
 * Turn text, with its backspaces and flagged characters, into what the page shows.
 * Fonts misplace a combining overbar, so CSS draws it. The hidden original is there for copying.
 * @param {string} text
 */
function drawText(text) {
  const pieces = text.split(FLAGGED_OR_BACKSPACE).filter(Boolean);
  return pieces.map((piece) => {
    if (piece === "\b") return element("span", { class: "backspace" });
    if (!piece.endsWith(OVERBAR)) return piece;
    return element("span", { class: "flagged" }, piece.slice(0, -1), element("i", {}, OVERBAR));
  });
}
