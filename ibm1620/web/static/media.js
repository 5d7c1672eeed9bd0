// Cards and tape, drawn to scale in thousandths of an inch.

import { element, svgElement } from "./dom.js";

const COLUMNS = [...Array(80).keys()];

/** @param {number} column */
const x = (column) => 251 + 87 * column;

/** @param {number} row */
const y = (row) => 250 * (row + 1); // Rows count from the top: 12, 11, 0, 1 and so on.

/** @param {string} text */
const xOfEachCharacter = (text) => COLUMNS.slice(0, text.length).map(x).join(" ");

/** The outline of a card, and the rows of digits that are printed on it. */
function blankCard() {
  const digits = [..."0123456789"].map((digit, row) =>
    svgElement(
      "text",
      { class: "ink", x: xOfEachCharacter(digit.repeat(80)), y: y(row + 2) + 33 },
      digit.repeat(80),
    ),
  );
  return [svgElement("path", { class: "stock", d: "M170 0H7375V3250H0V300Z" }), ...digits];
}

/**
 * One column's holes, and the character that is printed above them.
 * @param {number} holes
 * @param {number} column
 * @param {string[]} print
 */
function punchedColumn(holes, column, print) {
  const rows = [...Array(12).keys()].filter((row) => holes & (0x800 >> row));
  const [character, overbar] = print[column];
  const group = svgElement(
    "g",
    { class: "column" },
    svgElement("text", { class: "print", x: x(column), y: 175 }, character),
    overbar ? svgElement("rect", { x: x(column) - 33, y: 42, width: 66, height: 14 }) : "",
    ...rows.map((row) =>
      svgElement("rect", { x: x(column) - 28, y: y(row) - 62, width: 56, height: 125 }),
    ),
  );
  group.style.setProperty("--column", String(Math.min(column, 8)));
  return group;
}

/** @param {Card} card */
function drawCard({ print, holes }) {
  const label = `A punched card: ${print.join("").replace(/ +/g, " ") || "blank"}`;
  return svgElement(
    "svg",
    { class: "card", viewBox: "0 0 7375 3250", role: "img", "aria-label": label },
    ...blankCard(),
    ...holes.flatMap((bits, column) => (bits ? punchedColumn(bits, column, print) : [])),
  );
}

/**
 * Show a pile of cards. With `punching`, the top card is animated: it gets its holes, then drops.
 * @param {HTMLElement} node
 * @param {Card | null | undefined} card The top card.
 * @param {number} height The number of cards.
 */
export function showStack(node, card, height, { empty = "Empty", punching = false } = {}) {
  const beneath = punching && node.querySelector(".card:last-child");
  node.style.setProperty("--pile", String(height < 2 ? 0 : Math.min(2 * Math.log2(height), 14)));
  if (!card) return node.replaceChildren(element("p", { class: "empty" }, empty));
  const top = drawCard(card);
  top.classList.toggle("punching", punching);
  if (beneath) {
    beneath.classList.remove("punching");
    beneath.setAttribute("aria-hidden", "true");
  }
  node.replaceChildren(...(beneath ? [beneath] : []), top);
}

/**
 * Show a length of paper tape.
 * @param {HTMLElement} node
 * @param {number[]} frames Each has one bit for each of the eight channels.
 */
export function showTape(node, frames) {
  const holes = frames.flatMap((frame, number) => {
    /** @type {(cy: number, r: number) => SVGElement} */
    const hole = (cy, r) => svgElement("circle", { cx: 100 * number + 50, cy, r });
    const bits = [...Array(8).keys()].filter((bit) => (frame >> bit) & 1);
    const feedHole = hole(608, 23); // It lies between bits 3 and 2.
    return [feedHole, ...bits.map((bit) => hole(108 + 100 * (bit < 3 ? 8 - bit : 7 - bit), 36))];
  });
  node.replaceChildren(
    svgElement(
      "svg",
      { viewBox: "0 0 4000 1000", "aria-hidden": "true" },
      svgElement("rect", { width: 100 * frames.length, height: 1000 }),
      ...holes,
    ),
  );
}
