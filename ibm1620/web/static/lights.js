// The Model 2's lamps. A digit shows as the bits that core holds: check, flag, 8, 4, 2 and 1.

import { $, element, fiveDigits } from "./dom.js";

/** @typedef {Replies["console"]} State */
/** @typedef {Pick<State, "address" | "digits">} Instruction */
/** @typedef {[name: string, digitsOf: (instruction: Instruction) => number[]]} Register */
/** @typedef {[name: string, colour: string, isLit: (state: State) => boolean]} Indicator */

/** @type {[label: string, bit: number][]} */
const BITS = [
  ["C", 32],
  ["F", 16],
  ["8", 8],
  ["4", 4],
  ["2", 2],
  ["1", 1],
];

/** @type {Register[]} */
const REGISTERS = [
  ["Instruction address", ({ address }) => [...fiveDigits(address)].map(Number)],
  ["Op code", ({ digits }) => digits.slice(0, 2)],
  ["P address", ({ digits }) => digits.slice(2, 7)],
  ["Q address", ({ digits }) => digits.slice(7)],
];

/** @type {(number: number) => (state: State) => boolean} */
const indicatorIsOn = (number) => (state) => state.indicators.includes(number);
/** @type {(reason: string) => (state: State) => boolean} */
const stoppedFor = (reason) => (state) => !state.running && state.reason === reason;
/** A job that is over leaves Monitor asking for a card, but nothing waits for one. */
const waitsFor = (/** @type {State} */ state, /** @type {string[]} */ ...reasons) =>
  state.ending === "waiting" && reasons.includes(state.reason);
/** @type {Indicator[]} */
const INDICATORS = [
  ["Automatic", "green", (state) => state.running || waitsFor(state, "typewriter", "no-feed")],
  ["Manual", "", (state) => !state.running && !waitsFor(state, "typewriter", "no-feed")],
  ["Typewriter", "", stoppedFor("typewriter")],
  ["No feed", "red", (state) => waitsFor(state, "no-feed")],
  ["Check stop", "red", stoppedFor("check")],
  ["Last card", "", indicatorIsOn(9)],
  ["High/plus", "", indicatorIsOn(11)],
  ["Equal/zero", "", indicatorIsOn(12)],
  ["Overflow", "red", indicatorIsOn(14)],
  ["Exp. check", "red", indicatorIsOn(15)],
  ["Read check", "red", indicatorIsOn(6)],
  ["Write check", "red", indicatorIsOn(7)],
];

/**
 * A digit with its check bit, which makes the number of set bits odd.
 * @param {number} digit
 */
export const withCheckBit = (digit) =>
  digit | (BITS.filter(([, bit]) => digit & bit).length % 2 ? 0 : 32);

/**
 * Add a register's lamps to the console, and return the function that updates them.
 * @param {Register} register
 * @returns {(state: State) => void}
 */
function addRegister([name, digitsOf]) {
  const columns = digitsOf({ address: 0, digits: Array(12).fill(0) }).map(() =>
    element(
      "div",
      {},
      ...BITS.map(([label]) => element("i", { class: "lamp" }, label)),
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
    const digits = digitsOf(state);
    const characters = digits.map((digit) => "0123456789‡?@??≢"[digit & 15]);
    node.setAttribute("aria-label", `${name}: ${characters.join(" ")}`);
    columns.forEach(({ children }, place) => {
      for (const [row, [, bit]] of BITS.entries()) {
        children[row].classList.toggle("lit", Boolean(withCheckBit(digits[place]) & bit));
      }
      children[BITS.length].textContent = characters[place];
      children[BITS.length].classList.toggle("flagged", Boolean(digits[place] & 16));
    });
  };
}

/**
 * Add an indicator's lamp to the console, and return the function that updates it.
 * @param {Indicator} indicator
 * @returns {(state: State) => void}
 */
function addIndicator([name, colour, isLit]) {
  const lamp = element("i", { class: `lamp ${colour}` });
  const word = element("span", { class: "unseen" });
  $("indicators").append(element("li", {}, lamp, name, word));
  return (state) => {
    word.textContent = lamp.classList.toggle("lit", isLit(state)) ? ": on" : ": off";
  };
}

const updaters = [...REGISTERS.map(addRegister), ...INDICATORS.map(addIndicator)];

/**
 * Set every lamp from the machine's state.
 * @param {State} state
 */
export function showLights(state) {
  for (const update of updaters) update(state);
}
