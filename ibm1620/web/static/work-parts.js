// The boxes for all of a work but its source: data cards, switches, instructions and test cases.

import { $, all, setText } from "./dom.js";

/** @typedef {Omit<import("./work.js").Work, "text" | "breakpoints">} Parts */

const switches = all("input.work-switch");

/** @returns {Parts} */
export const partsInBoxes = () => ({
  cards: $("data-cards").value,
  switches: switches.map(({ checked }) => Number(checked)).join(""),
  instructions: $("instructions-box").value,
  cases: $("cases-box").value,
});

/** @param {Parts} parts */
export function showParts(parts) {
  $("data-cards").value = parts.cards;
  $("instructions-box").value = parts.instructions;
  $("cases-box").value = parts.cases;
  for (const [at, input] of switches.entries()) input.checked = parts.switches[at] === "1";
  showAssignment();
}

function showAssignment() {
  const { instructions, cases } = partsInBoxes();
  setText($("instructions"), instructions.trimEnd());
  $("assignment").hidden = !(instructions + cases).trim();
  $("check").hidden = !cases.trim();
}

/**
 * Call `listener` when the user changes any of the parts.
 * @param {() => void} listener
 */
export function onPartsChanged(listener) {
  for (const box of [$("data-cards"), $("instructions-box"), $("cases-box"), ...switches]) {
    box.addEventListener("input", showAssignment);
    box.addEventListener("input", listener);
  }
}

$("edit-assignment").addEventListener("click", () => $("assignment-boxes").showModal());
