// One piece of work: a source, with all that goes with it. This is its form in files and storage.

/**
 * @typedef {object} Work
 * @property {string} text
 * @property {string} cards Each line is a card of data.
 * @property {string} switches Such as "1000".
 * @property {number[]} breakpoints Lines.
 * @property {string} instructions
 * @property {string} cases
 */

/**
 * A work with these members. One that is missing, or is of the wrong type, has its usual value.
 * @param {Record<string, unknown>} members
 * @returns {Work}
 */
export function workOf({ text, cards, switches, breakpoints, instructions, cases }) {
  const textOf = (/** @type {unknown} */ value) => (typeof value === "string" ? value : "");
  return {
    text: textOf(text),
    cards: textOf(cards),
    switches: /^[01]{4}$/.test(textOf(switches)) ? textOf(switches) : "0000",
    breakpoints: Array.isArray(breakpoints) ? breakpoints.filter(Number.isInteger) : [],
    instructions: textOf(instructions),
    cases: textOf(cases),
  };
}

/**
 * Whether two works have the same writing in them. Switches and breakpoints do not count.
 * @param {Work} one
 * @param {Work | null} other
 */
export const isSame = (one, other) =>
  one.text === other?.text &&
  one.cards === other.cards &&
  one.instructions === other.instructions &&
  one.cases === other.cases;

/**
 * All of a work but its source, as JSON; or null if it has nothing else.
 * @param {Work} work
 */
export function partsOf(work) {
  const [parts, usual] = [work, workOf({})].map(({ text, ...rest }) => JSON.stringify(rest));
  return parts === usual ? null : parts;
}

/**
 * The text of a work's file, which is also what its link holds.
 * @param {string} name
 * @param {Work} work
 * @param {string} [student] Who hands it in.
 */
export const fileOf = (name, work, student) =>
  `${JSON.stringify({ format: "ibm1620-work", version: 1, name, student, ...work }, null, 1)}\n`;
