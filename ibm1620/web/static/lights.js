// The console's lamps. A digit shows as the bits that core holds: check, flag, 8, 4, 2 and 1.

import { $, element, fiveDigits } from "./dom.js";

const BITS = [
  ["C", 32],
  ["F", 16],
  ["8", 8],
  ["4", 4],
  ["2", 2],
  ["1", 1],
];

const REGISTERS = [
  ["Instruction address", ({ address }) => [...fiveDigits(address)].map(Number)],
  ["Op code", ({ digits }) => digits.slice(0, 2)],
  ["P address", ({ digits }) => digits.slice(2, 7)],
  ["Q address", ({ digits }) => digits.slice(7)],
];

const indicator = (number) => (state) => state.indicators.includes(number);
const stopped = (reason) => (state) => !state.running && state.reason === reason;
const INDICATORS = [
  [
    "Automatic",
    "green",
    (state) => state.running || ["typewriter", "no-feed"].includes(state.reason),
  ],
  ["Manual", "", (state) => !state.running && !["typewriter", "no-feed"].includes(state.reason)],
  ["Typewriter", "", stopped("typewriter")],
  ["No feed", "red", stopped("no-feed")],
  ["Check stop", "red", stopped("check")],
  ["Last card", "", indicator(9)],
  ["High/plus", "", indicator(11)],
  ["Equal/zero", "", indicator(12)],
  ["Overflow", "red", indicator(14)],
  ["Exp. check", "red", indicator(15)],
  ["Read check", "red", indicator(6)],
  ["Write check", "red", indicator(7)],
];

/** The check bit makes the count of bits odd. */
const withCheck = (digit) => digit | (BITS.filter(([, bit]) => digit & bit).length % 2 ? 0 : 32);

function register([name, digitsOf]) {
  const columns = digitsOf({ address: 0, digits: Array(12).fill(0) }).map(() =>
    element(
      "div",
      {},
      ...BITS.map(([face]) => element("i", { class: "lamp" }, face)),
      element("b"),
    ),
  );
  const node = element(
    "div",
    { class: "register", role: "img" },
    element("p", {}, name),
    ...columns,
  );
  $("registers").append(node);
  return (state) => {
    const digits = digitsOf(state),
      faces = digits.map((digit) => "0123456789‡?@??≢"[digit & 15]);
    node.setAttribute("aria-label", `${name}: ${faces.join(" ")}`);
    columns.forEach(({ children }, place) => {
      BITS.forEach(([, bit], row) =>
        children[row].classList.toggle("lit", withCheck(digits[place]) & bit),
      );
      children[BITS.length].textContent = faces[place];
      children[BITS.length].classList.toggle("flagged", digits[place] & 16);
    });
  };
}

function light([name, colour, isLit]) {
  const lamp = element("i", { class: `lamp ${colour}` }),
    word = element("span", { class: "unseen" });
  $("indicators").append(element("li", {}, lamp, name, word));
  return (state) => {
    word.textContent = lamp.classList.toggle("lit", isLit(state)) ? ": on" : ": off";
  };
}

const lights = [...REGISTERS.map(register), ...INDICATORS.map(light)];

export function showLights(state) {
  for (const show of lights) show(state);
}
