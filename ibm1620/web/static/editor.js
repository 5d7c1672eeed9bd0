// The source editor. The textarea's own text is transparent, and a backdrop draws the visible lines
// with their colours, errors and marks. So the browser itself handles typing and selecting.

import { element, find, fiveDigits, targetOf } from "./dom.js";
import { History } from "./history.js";
import { FORTRAN, languageOf, SPS } from "./languages.js";

/** @typedef {{history: History, caret: number, left: number, top: number}} SourceState */

const RULER_COLUMNS = 80; // The width that the style sheet gives the ruler.
const TAB_WIDTH = 8;
const MODIFIER_KEYS = ["Shift", "Control", "Alt", "Meta", "AltGraph", "CapsLock"];
const LABEL_IN_COLUMN_6 = /^[\d ]{5}\S/;
const CARET_KEY = /^(Arrow|Page|Home|End)/;

/** A textarea that knows the columns of a card. Call `draw()` after changing a property. */
export class Editor {
  language = SPS;
  inColumns = true; // False for a source in free form.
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
  #justTyped = false; // Whether the caret is where typing left it.
  /** @type {Map<string, SourceState>} The history and the place in each source, by its name. */
  #states = new Map();
  #state = newState("");
  #onEdit;
  #onCaret;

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
    this.#onEdit = onEdit;
    this.#onCaret = onCaret;
    this.area.addEventListener("beforeinput", (event) => this.#onBeforeInput(event));
    this.area.addEventListener("input", (event) =>
      this.#onInput(/** @type {InputEvent} */ (event)),
    );
    this.area.addEventListener("pointerdown", () => this.#endTyping());
    this.area.addEventListener("scroll", () => this.draw());
    this.area.addEventListener("keydown", (event) => this.#onKeyDown(event));
    for (const type of ["selectionchange", "keyup", "click", "input"]) {
      this.area.addEventListener(type, () => onCaret(this.caret));
    }
    // There is no click if the margin is drawn afresh during a press, so the two halves are paired.
    let pressed = 0;
    /** @param {PointerEvent} event */
    const lineOf = (event) =>
      Number(targetOf(event).closest("[data-line]")?.getAttribute("data-line"));
    this.gutter.addEventListener(
      "pointerdown",
      (event) => (pressed = event.button ? 0 : lineOf(event)),
    );
    this.gutter.addEventListener("pointerup", (event) => {
      if (pressed === lineOf(event)) onBreakpoint(pressed);
      pressed = 0;
    });
    new ResizeObserver(() => this.draw()).observe(this.area);
  }

  /** The source. */
  get text() {
    return this.area.value;
  }

  /**
   * Show a source where the user left it, with its own history, and with no marks.
   * If its text has changed meanwhile, that change can be undone too.
   * @param {string} name
   * @param {string} text
   */
  show(name, text) {
    const { selectionStart, scrollLeft, scrollTop } = this.area;
    Object.assign(this.#state, { caret: selectionStart, left: scrollLeft, top: scrollTop });
    this.area.value = text;
    this.#state = this.#states.get(name) ?? newState(this.text);
    this.#states.set(name, this.#state);
    const { history, caret, left, top } = this.#state;
    history.record(this.text, 0);
    this.#endTyping();
    this.area.setSelectionRange(caret, caret);
    this.area.scrollTo(left, top);
    this.#lines = this.text.split("\n");
    [this.diagnostics, this.breakpoints] = [[], new Set()];
    this.setLanguage(languageOf(name));
    this.#onCaret(this.caret);
  }

  /**
   * Forget the history that is kept under a name, or move it to the source's new name.
   * @param {string} name
   * @param {string} [newName]
   */
  forget(name, newName) {
    const state = this.#states.get(name);
    this.#states.delete(name);
    if (state && newName) this.#states.set(newName, state);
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
    this.area.focus();
    this.#endTyping();
    this.#moveCaret(before + indexOfColumn(this.#lines[line - 1] ?? "", column - 1));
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

  get #columnWidth() {
    return this.ruler.getBoundingClientRect().width / RULER_COLUMNS;
  }

  get #lineHeight() {
    return parseFloat(getComputedStyle(this.area).lineHeight);
  }

  /** @param {import("./languages.js").Language} language */
  setLanguage(language) {
    this.language = language;
    this.node.dataset.language = language.name;
    this.area.setAttribute("aria-label", `${language.name} source`);
    this.ruler.replaceChildren(
      ...language.ruler.map(({ style, title, width }) => {
        const field = element("span", { class: style }, title);
        field.style.width = `${width}ch`;
        return field;
      }),
    );
  }

  /**
   * @param {string} text
   * @param {number} line
   */
  #drawLine(text, line) {
    const row = element("div", { class: line === this.currentLine ? "line current" : "line" });
    if (this.language.remark.test(text) && (this.inColumns || !/^C\S/i.test(text)))
      row.append(element("span", { class: "remark" }, text));
    else if (!this.inColumns) row.append(text);
    else {
      const { parts: pattern, styles } = this.language;
      const parts = pattern.exec(text)?.slice(1) ?? [];
      row.append(...parts.map((part, at) => element("span", { class: styles[at] }, part)));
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

  /**
   * Turn the Undo and Redo of the browser's menus into ours.
   * @param {InputEvent} event
   */
  #onBeforeInput(event) {
    if (!event.inputType.startsWith("history")) return;
    event.preventDefault();
    if (document.activeElement === this.area) this.#undoOrRedo(event.inputType === "historyRedo");
  }

  /** @param {InputEvent} event */
  #onInput({ inputType = "" }) {
    const { history } = this.#state;
    if (inputType.startsWith("history")) {
      this.area.value = history.text; // The browser's undo ran on from another box into this one.
      return;
    }
    history.record(this.text, this.area.selectionEnd, inputType);
    this.#justTyped = inputType.startsWith("insert");
    this.#moveMarksAfterEdit();
    this.#onEdit();
  }

  /** @param {boolean} redo */
  #undoOrRedo(redo) {
    const { history } = this.#state;
    const caret = redo ? history.redo() : history.undo();
    if (caret === null) return;
    const { scrollLeft, scrollTop } = this.area;
    this.area.value = history.text;
    this.area.scrollTo(scrollLeft, scrollTop);
    this.#endTyping();
    this.#moveMarksAfterEdit();
    this.#moveCaret(caret);
    this.#onEdit();
  }

  #endTyping() {
    this.#justTyped = false;
    this.#state.history.endStep();
  }

  /**
   * Put the caret at an index of the text, and scroll it into view.
   * @param {number} at
   */
  #moveCaret(at) {
    this.area.setSelectionRange(at, at);
    const { line, column } = this.caret;
    const { scrollLeft, clientWidth } = this.area;
    const left = (column - 1) * this.#columnWidth;
    if (left < scrollLeft || left >= scrollLeft + clientWidth) {
      this.area.scrollLeft = left - clientWidth / 2;
    }
    this.reveal(line);
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown(event) {
    if (MODIFIER_KEYS.includes(event.key) || event.isComposing) return;
    const tabLeaves = this.#tabLeaves || (event.shiftKey && this.caret.column === 1);
    this.#tabLeaves = event.key === "Escape";
    if (CARET_KEY.test(event.key)) this.#endTyping();
    if (event.altKey) return;
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      event.preventDefault();
      this.#undoOrRedo(key === "y" || event.shiftKey);
    } else if (key === "tab" && !tabLeaves) {
      event.preventDefault();
      this.#tab(event.shiftKey);
      this.#endTyping();
    }
  }

  /**
   * Move the caret to the next field, or the one before. Blanks are added if the line ends first.
   * @param {boolean} back
   */
  #tab(back) {
    const { fieldStops, remarkStops } = this.language;
    const from = this.caret.column - 1;
    const text = this.#lines[this.caret.line - 1];
    // A first label such as A or S, alone on its line, makes a source look like free form.
    const hasColumns = this.inColumns || this.language === FORTRAN || LABEL_IN_COLUMN_6.test(text);
    const stops = hasColumns ? [...fieldStops, ...remarkStops] : [];
    const index = indexOfColumn(text, from);
    const filledField =
      hasColumns && this.#justTyped && fieldStops.includes(from) && text[index - 1] !== " ";
    if (filledField && !back) return; // Typing has brought the caret to the next field already.
    const stop = back
      ? (stops.findLast((column) => column < from) ?? 0)
      : (stops.find((column) => column > from) ?? nextTabStop(from));
    this.#moveCaret(this.area.selectionStart - index + indexOfColumn(text, stop));
    const missing = stop - expandTabs(text).length;
    if (missing > 0) document.execCommand("insertText", false, " ".repeat(missing));
  }
}

/**
 * @param {string} text
 * @returns {SourceState}
 */
const newState = (text) => ({ history: new History(text), caret: 0, left: 0, top: 0 });

/** @param {number} column Counted from 0. */
const nextTabStop = (column) => column + TAB_WIDTH - (column % TAB_WIDTH);

/** @param {string} text */
const expandTabs = (text) =>
  text.split("\t").reduce((done, part) => done.padEnd(nextTabStop(done.length)) + part);

/**
 * The index in a line of what is shown at a column, or the line's length if it ends first.
 * @param {string} text
 * @param {number} column Counted from 0.
 */
function indexOfColumn(text, column) {
  let index = 0;
  for (let shown = 0; shown < column && index < text.length; index++) {
    shown = text[index] === "\t" ? nextTabStop(shown) : shown + 1;
  }
  return index;
}
