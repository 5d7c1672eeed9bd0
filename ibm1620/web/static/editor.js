// A textarea that knows the card's columns. Its own text is clear; a backdrop draws the lines in
// view, with their colours, errors and marks. So typing, selecting and undo are the browser's.

import { element, fiveDigits } from "./dom.js";

const STOPS = [5, 11, 15]; // Where the label, the operation and the operands start, from 0.
const REMARK_STOP = 30;
const CARD = /^(.{0,5})(.{0,6})(.{0,4})((?:[^,]*,){3}|.*)(.*)$/s;
const FIELDS = ["sequence", "label", "operation", "operands", "remark"];

export class Editor {
  inColumns = true;
  diagnostics = [];
  breakpoints = new Set();
  addresses = new Map(); // By line.
  currentLine = null;
  #lines = [""];
  #leaving = false;

  constructor(node, { onEdit, onBreakpoint, onCaret }) {
    this.area = node.querySelector("textarea");
    [this.backdrop, this.gutter, this.ruler] = [".backdrop", ".gutter", ".ruler div"].map((part) =>
      node.querySelector(part),
    );
    this.area.addEventListener("input", () => {
      this.#followEdit();
      onEdit();
    });
    this.area.addEventListener("scroll", () => this.draw());
    this.area.addEventListener("keydown", (event) => this.#key(event));
    for (const type of ["selectionchange", "keyup", "click", "input"]) {
      this.area.addEventListener(type, () => onCaret(this.caret));
    }
    this.gutter.addEventListener("click", ({ target }) => {
      const line = target.closest("[data-line]")?.dataset.line;
      if (line) onBreakpoint(+line);
    });
    new ResizeObserver(() => this.draw()).observe(this.area);
  }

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

  /** Both count from 1. */
  get caret() {
    const before = this.text.slice(0, this.area.selectionStart).split("\n");
    return { line: before.length, column: withoutTabs(before.at(-1)).length + 1 };
  }

  goTo(line, column) {
    const before = this.#lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    const at = before + Math.min(column - 1, this.#lines[line - 1]?.length ?? 0);
    this.area.focus();
    this.area.setSelectionRange(at, at);
    this.reveal(line);
  }

  reveal(line) {
    const { scrollTop, clientHeight } = this.area,
      top = (line - 1) * this.#lineHeight;
    if (top < scrollTop || top > scrollTop + clientHeight - 2 * this.#lineHeight) {
      this.area.scrollTop = top - clientHeight / 3;
    }
  }

  draw() {
    const { scrollTop, scrollLeft, clientHeight } = this.area,
      height = this.#lineHeight;
    const first = Math.floor(scrollTop / height);
    const lines = this.#lines.slice(first, first + Math.ceil(clientHeight / height) + 1);
    const up = first * height - scrollTop;
    const sheet = element(
      "div",
      {},
      ...lines.map((text, index) => this.#row(withoutTabs(text), first + index + 1)),
    );
    const margin = element("div", {}, ...lines.map((_, index) => this.#margin(first + index + 1)));
    sheet.style.translate = `${-scrollLeft}px ${up}px`;
    margin.style.translate = `0 ${up}px`;
    this.ruler.style.translate = `${-scrollLeft}px 0`;
    this.backdrop.replaceChildren(sheet);
    this.gutter.replaceChildren(margin);
    this.backdrop.closest(".editor").classList.toggle("in-columns", this.inColumns);
  }

  get #isAtLineEnd() {
    return ["\n", undefined].includes(this.text[this.area.selectionEnd]);
  }

  get #lineHeight() {
    return parseFloat(getComputedStyle(this.area).lineHeight);
  }

  #row(text, line) {
    const row = element("div", { class: line === this.currentLine ? "line current" : "line" });
    if (/^[\d ]*\*/.test(text)) row.append(element("span", { class: "remark" }, text));
    else if (!this.inColumns) row.append(text);
    else
      row.append(
        ...CARD.exec(text)
          .slice(1)
          .map((part, at) => element("span", { class: FIELDS[at] }, part)),
      );
    const faults = this.diagnostics.filter((diagnostic) => diagnostic.line === line);
    for (const { column, width, severity } of faults) {
      const underline = element("u", { class: severity }, " ".repeat(Math.min(width, 80)));
      underline.style.left = `${column - 1}ch`;
      row.append(underline);
    }
    if (faults.length) row.append(element("em", { class: faults[0].severity }, faults[0].message));
    return row;
  }

  #margin(line) {
    const address = this.addresses.has(line) ? fiveDigits(this.addresses.get(line)) : "";
    const row = element(
      "div",
      { "data-line": line },
      element("b", {}, line),
      element("span", {}, address),
    );
    row.classList.toggle("breakpoint", this.breakpoints.has(line));
    row.classList.toggle("current", line === this.currentLine);
    return row;
  }

  /** Breakpoints and errors keep to their lines when lines above them come and go. */
  #followEdit() {
    const old = this.#lines,
      lines = (this.#lines = this.text.split("\n")),
      added = lines.length - old.length;
    let tail = 0;
    while (tail < Math.min(old.length, lines.length) && old.at(-1 - tail) === lines.at(-1 - tail))
      tail++;
    const moved = (line) => (line > old.length - tail ? line + added : line);
    this.breakpoints = new Set([...this.breakpoints].map(moved));
    this.diagnostics = this.diagnostics.map((fault) => ({ ...fault, line: moved(fault.line) }));
  }

  #key(event) {
    const leaving = this.#leaving,
      { column } = this.caret;
    this.#leaving = event.key === "Escape" || (leaving && event.key === "Shift");
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.isComposing)
      return;
    if (event.key === "Tab" && !leaving) {
      event.preventDefault();
      this.#tab(column - 1);
    } else if (event.key === "Enter" && this.inColumns && column > 1 && this.#isAtLineEnd) {
      event.preventDefault();
      this.#insert("\n".padEnd(1 + STOPS[0]));
    }
  }

  /** On to the next field: over what is there, and with blanks only if the line ends first. */
  #tab(from) {
    const stops = this.inColumns ? [...STOPS, REMARK_STOP] : [];
    const stop = stops.find((column) => column > from) ?? from + 8 - (from % 8);
    const rest = this.#lines[this.caret.line - 1].length - from;
    const at = this.area.selectionStart + Math.max(Math.min(stop - from, rest), 0);
    this.area.setSelectionRange(at, at);
    if (stop - from > rest) this.#insert(" ".repeat(stop - from - Math.max(rest, 0)));
  }

  #insert(text) {
    document.execCommand("insertText", false, text); // The only way that undo can take back.
  }
}

const withoutTabs = (text) =>
  text.split("\t").reduce((done, part) => done.padEnd(done.length + 8 - (done.length % 8)) + part);
