// The source editor. The textarea's own text is transparent, and a backdrop draws the visible lines
// with their colours, errors and marks. So the browser itself handles typing, selecting and undo.

import { element, find, fiveDigits, targetOf } from "./dom.js";

const TAB_STOPS = [5, 11, 15]; // Where the label, the operation and the operands start, from 0.
const RULER_COLUMNS = 80; // The width that the style sheet gives the ruler.
const REMARK_TAB_STOP = 30;
const FIELD_PATTERN = /^(.{0,5})(.{0,6})(.{0,4})((?:[^,]*,){3}|.*)(.*)$/s;
const FIELDS = ["sequence", "label", "operation", "operands", "remark"];

/** A textarea that knows the columns of an SPS card. Call `draw()` after changing a property. */
export class Editor {
  inColumns = true;
  /** @type {Diagnostic[]} */
  diagnostics = [];
  /** @type {Set<number>} */
  breakpoints = new Set();
  /** @type {Map<number, number>} The address of each line. */
  addresses = new Map();
  /** @type {number | null} */
  currentLine = null;
  #lines = [""];
  #tabLeaves = false; // After Escape, Tab moves the focus out of the editor.

  /**
   * @param {HTMLElement} node
   * @param {object} listeners
   * @param {() => void} listeners.onEdit
   * @param {(line: number) => void} listeners.onBreakpoint
   * @param {(caret: {line: number, column: number}) => void} listeners.onCaret
   */
  constructor(node, { onEdit, onBreakpoint, onCaret }) {
    this.node = node;
    this.area = find(node, "textarea");
    this.backdrop = find(node, ".backdrop");
    this.gutter = find(node, ".gutter");
    this.ruler = find(node, ".ruler div");
    this.area.addEventListener("input", () => {
      this.#moveMarksAfterEdit();
      onEdit();
    });
    this.area.addEventListener("scroll", () => this.draw());
    this.area.addEventListener("keydown", (event) => this.#onKeyDown(event));
    for (const type of ["selectionchange", "keyup", "click", "input"]) {
      this.area.addEventListener(type, () => onCaret(this.caret));
    }
    this.gutter.addEventListener("click", (event) => {
      const line = targetOf(event).closest("[data-line]")?.getAttribute("data-line");
      if (line) onBreakpoint(+line);
    });
    new ResizeObserver(() => this.draw()).observe(this.area);
  }

  /** The source. Setting it clears the diagnostics and breakpoints. */
  get text() {
    return this.area.value;
  }

  set text(text) {
    this.area.value = text;
    this.area.setSelectionRange(0, 0);
    this.area.scrollTo(0, 0);
    this.#lines = this.text.split("\n");
    [this.diagnostics, this.breakpoints] = [[], new Set()];
  }

  /** The line and column of the caret, both counted from 1. */
  get caret() {
    const before = this.text.slice(0, this.area.selectionStart).split("\n");
    return { line: before.length, column: expandTabs(before.at(-1) ?? "").length + 1 };
  }

  /**
   * The line and column, both counted from 1, of the character at a point of the window.
   * Null if there is no character there. A tab counts as the blanks that it is shown as.
   * @param {number} clientX
   * @param {number} clientY
   */
  positionAt(clientX, clientY) {
    const { scrollTop, scrollLeft, clientWidth, clientHeight } = this.area;
    const box = this.area.getBoundingClientRect();
    const [x, y] = [clientX - box.left, clientY - box.top];
    if (x < 0 || y < 0 || x >= clientWidth || y >= clientHeight) return null;
    const line = Math.floor((y + scrollTop) / this.#lineHeight) + 1;
    const column = Math.floor((x + scrollLeft) / this.#columnWidth) + 1;
    return column <= expandTabs(this.#lines[line - 1] ?? "").length ? { line, column } : null;
  }

  /**
   * Put the caret at a line and column, both counted from 1.
   * @param {number} line
   * @param {number} column
   */
  goTo(line, column) {
    const before = this.#lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    const at = before + Math.min(column - 1, this.#lines[line - 1]?.length ?? 0);
    this.area.focus();
    this.area.setSelectionRange(at, at);
    this.reveal(line);
  }

  /**
   * Scroll a line into view.
   * @param {number} line
   */
  reveal(line) {
    const { scrollTop, clientHeight } = this.area;
    const top = (line - 1) * this.#lineHeight;
    if (top < scrollTop || top > scrollTop + clientHeight - 2 * this.#lineHeight) {
      this.area.scrollTop = top - clientHeight / 3;
    }
  }

  /** Draw the visible lines and their margin. */
  draw() {
    const { scrollTop, scrollLeft, clientHeight } = this.area;
    const height = this.#lineHeight;
    const first = Math.floor(scrollTop / height);
    const lines = this.#lines.slice(first, first + Math.ceil(clientHeight / height) + 1);
    const up = first * height - scrollTop;
    const sheet = element(
      "div",
      {},
      ...lines.map((text, index) => this.#drawLine(expandTabs(text), first + index + 1)),
    );
    const margin = element(
      "div",
      {},
      ...lines.map((_, index) => this.#drawMargin(first + index + 1)),
    );
    sheet.style.translate = `${-scrollLeft}px ${up}px`;
    margin.style.translate = `0 ${up}px`;
    this.ruler.style.translate = `${-scrollLeft}px 0`;
    this.backdrop.replaceChildren(sheet);
    this.gutter.replaceChildren(margin);
    this.node.classList.toggle("in-columns", this.inColumns);
  }

  get #isAtLineEnd() {
    return ["\n", undefined].includes(this.text[this.area.selectionEnd]);
  }

  get #columnWidth() {
    return this.ruler.getBoundingClientRect().width / RULER_COLUMNS;
  }

  get #lineHeight() {
    return parseFloat(getComputedStyle(this.area).lineHeight);
  }

  /**
   * @param {string} text
   * @param {number} line
   */
  #drawLine(text, line) {
    const row = element("div", { class: line === this.currentLine ? "line current" : "line" });
    if (/^[\d ]*\*/.test(text)) row.append(element("span", { class: "remark" }, text));
    else if (!this.inColumns) row.append(text);
    else {
      const parts = FIELD_PATTERN.exec(text)?.slice(1) ?? [];
      row.append(...parts.map((part, at) => element("span", { class: FIELDS[at] }, part)));
    }
    const problems = this.diagnostics.filter((diagnostic) => diagnostic.line === line);
    for (const { column, width, severity } of problems) {
      const underline = element("u", { class: severity }, " ".repeat(Math.min(width, 80)));
      underline.style.left = `${column - 1}ch`;
      row.append(underline);
    }
    if (problems.length)
      row.append(element("em", { class: problems[0].severity }, problems[0].message));
    return row;
  }

  /** @param {number} line */
  #drawMargin(line) {
    const address = this.addresses.get(line);
    const row = element(
      "div",
      { "data-line": line },
      element("b", {}, String(line)),
      element("span", {}, address === undefined ? "" : fiveDigits(address)),
    );
    row.classList.toggle("breakpoint", this.breakpoints.has(line));
    row.classList.toggle("current", line === this.currentLine);
    return row;
  }

  /** Move breakpoints and errors with their lines, when lines above are added or removed. */
  #moveMarksAfterEdit() {
    const old = this.#lines;
    const lines = this.text.split("\n");
    this.#lines = lines;
    const added = lines.length - old.length;
    let unchangedAtEnd = 0;
    while (
      unchangedAtEnd < Math.min(old.length, lines.length) &&
      old.at(-1 - unchangedAtEnd) === lines.at(-1 - unchangedAtEnd)
    )
      unchangedAtEnd++;
    /** @param {number} line */
    const moved = (line) => (line > old.length - unchangedAtEnd ? line + added : line);
    this.breakpoints = new Set([...this.breakpoints].map(moved));
    this.diagnostics = this.diagnostics.map((problem) => ({
      ...problem,
      line: moved(problem.line),
    }));
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown(event) {
    const tabLeaves = this.#tabLeaves;
    const { column } = this.caret;
    this.#tabLeaves = event.key === "Escape" || (tabLeaves && event.key === "Shift");
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.isComposing)
      return;
    if (event.key === "Tab" && !tabLeaves) {
      event.preventDefault();
      this.#tabToNextField(column - 1);
    } else if (event.key === "Enter" && this.inColumns && column > 1 && this.#isAtLineEnd) {
      event.preventDefault();
      this.#insert("\n".padEnd(1 + TAB_STOPS[0]));
    }
  }

  /**
   * Move the caret to the next field. Blanks are inserted only if the line ends before it.
   * @param {number} from The caret's column, counted from 0.
   */
  #tabToNextField(from) {
    const stops = this.inColumns ? [...TAB_STOPS, REMARK_TAB_STOP] : [];
    const stop = stops.find((column) => column > from) ?? from + 8 - (from % 8);
    const rest = this.#lines[this.caret.line - 1].length - from;
    const at = this.area.selectionStart + Math.max(Math.min(stop - from, rest), 0);
    this.area.setSelectionRange(at, at);
    if (stop - from > rest) this.#insert(" ".repeat(stop - from - Math.max(rest, 0)));
  }

  /** @param {string} text */
  #insert(text) {
    document.execCommand("insertText", false, text); // No other kind of insertion can be undone.
  }
}

/** @param {string} text */
const expandTabs = (text) =>
  text.split("\t").reduce((done, part) => done.padEnd(done.length + 8 - (done.length % 8)) + part);
