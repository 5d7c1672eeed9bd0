// The add and multiply tables of "Watch it add", whose entries a visitor can change.

import { $, element, fiveDigits, setText } from "./dom.js";

const [MULTIPLY_TABLE, ADD_TABLE, FLAG] = [100, 300, 16];
const DIGITS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

/** @type {Map<number, number>} The digits that have been changed, by address. */
const changes = new Map();
/** @type {Map<number, HTMLButtonElement>} The entries of the table in view, by address. */
const cells = new Map();
/** @type {number[]} The digits of both tables. */
let digits = [];
let isAdding = true;
let canChange = false;
let onChange = () => {};
let chosen = { row: 0, column: 0 };

export const tableChanges = () => [...changes];

/** @type {(row: number, column: number) => number} */
const addressOf = (row, column) =>
  isAdding
    ? ADD_TABLE + 10 * row + column
    : MULTIPLY_TABLE + 100 * Math.floor(column / 5) + 10 * row + 2 * (column % 5);

/** An entry's value. A sum's flag is its carry, and a product's tens follow its units. */
function valueAt(/** @type {number} */ address) {
  const [first, second] = digits.slice(address - MULTIPLY_TABLE);
  return (first & 15) + 10 * (isAdding ? first >> 4 : second & 15);
}

function drawTable() {
  cells.clear();
  const heading = (/** @type {string} */ scope, /** @type {string | number} */ text) =>
    element("th", { scope }, `${text}`);
  const rows = DIGITS.map((row) => {
    const entries = DIGITS.map((column) => {
      const button = element("button", { type: "button", tabindex: row || column ? -1 : 0 });
      button.addEventListener("click", () => canChange && offerChange(row, column));
      button.addEventListener("keydown", (event) => moveFocus(event, row, column));
      cells.set(addressOf(row, column), button);
      return element("td", {}, button);
    });
    return element("tr", {}, heading("row", row), ...entries);
  });
  const top = element(
    "tr",
    {},
    heading("col", isAdding ? "+" : "×"),
    ...DIGITS.map((n) => heading("col", n)),
  );
  $("sum-table").replaceChildren(top, ...rows);
  setText(
    $("table-title"),
    isAdding ? "The add table, at 00300–00399" : "The multiply table, at 00100–00299",
  );
}

/** @type {(event: KeyboardEvent, row: number, column: number) => void} */
function moveFocus(event, row, column) {
  const step = { ArrowUp: [9, 0], ArrowDown: [1, 0], ArrowLeft: [0, 9], ArrowRight: [0, 1] }[
    event.key
  ];
  if (!step) return;
  event.preventDefault();
  cells.get(addressOf((row + step[0]) % 10, (column + step[1]) % 10))?.focus();
}

/**
 * Show the table that has an address, and mark the entry there.
 * @param {number[]} tables
 * @param {number | null | undefined} address
 * @param {boolean} isInUse Whether this very cycle has read it.
 */
export function showEntry(tables, address, isInUse) {
  const wantsAdding = (address ?? ADD_TABLE) >= ADD_TABLE;
  const isOther = wantsAdding !== isAdding || !cells.size;
  [digits, isAdding] = [tables, wantsAdding];
  if (isOther) drawTable();
  for (const row of DIGITS) {
    for (const column of DIGITS) {
      const at = addressOf(row, column);
      const [cell, value] = [/** @type {HTMLButtonElement} */ (cells.get(at)), valueAt(at)];
      setText(cell, `${isAdding ? digits[at - MULTIPLY_TABLE] & 15 : value}`);
      cell.setAttribute(
        "aria-label",
        `${row} ${isAdding ? "plus" : "times"} ${column} is ${value}${isAdding && value > 9 ? `: ${value % 10}, carry 1` : ""}`,
      );
      cell.classList.toggle("flagged", isAdding && value > 9);
      cell.classList.toggle("altered", value !== (isAdding ? row + column : row * column));
      cell.classList.toggle("in-use", at === address && isInUse);
      cell.classList.toggle("near", at === address);
    }
  }
}

/**
 * @param {boolean} isChangeable
 * @param {() => void} whenChanged
 */
export function showTables(isChangeable, whenChanged) {
  [canChange, onChange] = [isChangeable, whenChanged];
  $("mend-tables").hidden = !(isChangeable && changes.size);
}

/** @type {(row: number, column: number) => void} */
function offerChange(row, column) {
  chosen = { row, column };
  if ($("play-cycles").textContent === "Pause") $("play-cycles").click();
  const address = addressOf(row, column);
  const sum = `${row} ${isAdding ? "+" : "×"} ${column}`;
  setText(
    $("entry-question"),
    `The table at ${fiveDigits(address)} says that ${sum} is ${valueAt(address)}. What shall it say?`,
  );
  const choices = Array.from({ length: isAdding ? 20 : 100 }, (_, value) =>
    element("button", { value }, `${value}`),
  );
  $("entry-choices").replaceChildren(...choices);
  $("entry").returnValue = "";
  $("entry").showModal();
}

$("entry").addEventListener("close", () => {
  if (!$("entry").returnValue) return;
  const [address, value] = [addressOf(chosen.row, chosen.column), Number($("entry").returnValue)];
  changes.set(address, (value % 10) + (isAdding && value > 9 ? FLAG : 0));
  if (!isAdding) changes.set(address + 1, Math.floor(value / 10));
  onChange();
});
$("mend-tables").addEventListener("click", () => changes.clear());
