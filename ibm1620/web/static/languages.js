// How each language lays out a card. The machine's check says which language a source is in.

/**
 * @typedef {object} Language
 * @property {string} name
 * @property {{style: string, title: string, width: number}[]} ruler The fields of a card.
 * @property {RegExp} parts Splits a line into the parts that are coloured.
 * @property {string[]} styles The class of each of those parts.
 * @property {RegExp} remark Matches a line that is only a remark.
 * @property {number[]} fieldStops Where Tab finds the start of a field, counted from 0.
 * @property {number[]} remarkStops Where Tab goes after the fields.
 * @property {string} tabHelp
 * @property {string} newSource
 */

/** @type {Language} */
export const SPS = {
  name: "SPS",
  ruler: [
    { style: "sequence", title: "Seq.", width: 5 },
    { style: "label", title: "Label", width: 6 },
    { style: "operation", title: "Op.", width: 4 },
    { style: "operands", title: "Operands and remarks", width: 60 },
    { style: "sequence", title: "Ident", width: 5 },
  ],
  parts: /^(.{0,5})(.{0,6})(.{0,4})((?:[^,]*,){3}|.*)(.*)$/s,
  styles: ["sequence", "label", "operation", "operands", "remark"],
  remark: /^[\d ]*\*/,
  fieldStops: [5, 11, 15],
  remarkStops: [30],
  tabHelp: "Tab goes to columns 6, 12 and 16.",
  newSource: "     START H\n           DENDSTART\n",
};

/** @type {Language} */
export const FORTRAN = {
  name: "FORTRAN",
  ruler: [
    { style: "label", title: "No.", width: 5 },
    { style: "operation", title: "+", width: 1 },
    { style: "operands", title: "Statement", width: 66 },
    { style: "sequence", title: "Ident", width: 8 },
  ],
  parts: /^(.{0,5})(.?)(.{0,66})(.*)$/s,
  styles: ["label", "operation", "operands", "sequence"],
  remark: /^C/i,
  fieldStops: [6],
  remarkStops: [],
  tabHelp: "Tab goes to column 7. A mark in column 6 continues a statement.",
  newSource: "      STOP\n      END\n",
};

/** @type {Map<string, Language>} What the latest check of each source found, by its name. */
export const checkedLanguages = new Map();

/**
 * The language of the source that has this name. Until it is checked, the name is the best guess.
 * @param {string} name
 */
export const languageOf = (name) =>
  checkedLanguages.get(name) ?? (/\.(f|for|ftn)$/i.test(name) ? FORTRAN : SPS);
