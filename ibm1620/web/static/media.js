// Cards and tape, drawn to scale in thousandths of an inch.

import { element, shape } from "./dom.js";

const COLUMNS = [...Array(80).keys()];
const x = (column) => 251 + 87 * column;
const y = (row) => 250 * (row + 1); // Rows count from the top: 12, 11, 0, 1 and so on.
const along = (text) => COLUMNS.slice(0, text.length).map(x).join(" ");

function blank() {
  const digits = [..."0123456789"].map((digit, row) =>
    shape(
      "text",
      { class: "ink", x: along(digit.repeat(80)), y: y(row + 2) + 33 },
      digit.repeat(80),
    ),
  );
  return [shape("path", { class: "stock", d: "M170 0H7375V3250H0V300Z" }), ...digits];
}

function punchedColumn(holes, column, print) {
  const rows = [...Array(12).keys()].filter((row) => holes & (0x800 >> row));
  const [face, bar] = print[column];
  const group = shape(
    "g",
    { class: "column" },
    shape("text", { class: "print", x: x(column), y: 175 }, face),
    bar ? shape("rect", { x: x(column) - 33, y: 42, width: 66, height: 14 }) : "",
    ...rows.map((row) =>
      shape("rect", { x: x(column) - 28, y: y(row) - 62, width: 56, height: 125 }),
    ),
  );
  group.style.setProperty("--column", Math.min(column, 8));
  return group;
}

function drawCard({ print, holes }) {
  const label = `A punched card: ${print.join("").replace(/ +/g, " ") || "blank"}`;
  return shape(
    "svg",
    { class: "card", viewBox: "0 0 7375 3250", role: "img", "aria-label": label },
    ...blank(),
    ...holes.flatMap((bits, column) => (bits ? punchedColumn(bits, column, print) : [])),
  );
}

/** Show `card` on a pile of `height`. A card that is `punching` gets its holes, and then drops. */
export function showStack(node, card, height, { empty = "Empty", punching = false } = {}) {
  const beneath = punching && node.querySelector(".card:last-child");
  node.style.setProperty("--pile", height < 2 ? 0 : Math.min(2 * Math.log2(height), 14));
  if (!card) return node.replaceChildren(element("p", { class: "empty" }, empty));
  const top = drawCard(card);
  top.classList.toggle("punching", punching);
  if (beneath) {
    beneath.classList.remove("punching");
    beneath.setAttribute("aria-hidden", "true");
  }
  node.replaceChildren(...(beneath ? [beneath] : []), top);
}

export function showTape(node, frames) {
  const holes = frames.flatMap((frame, number) => {
    const hole = (cy, r) => shape("circle", { cx: 100 * number + 50, cy, r });
    const bits = [...Array(8).keys()].filter((bit) => (frame >> bit) & 1);
    return [hole(608, 23), ...bits.map((bit) => hole(108 + 100 * (7 - bit + (bit < 3)), 36))];
  });
  node.replaceChildren(
    shape(
      "svg",
      { viewBox: "0 0 4000 1000", "aria-hidden": "true" },
      shape("rect", { width: 100 * frames.length, height: 1000 }),
      ...holes,
    ),
  );
}
