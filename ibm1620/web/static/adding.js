// "Watch it add": the cycles of one instruction, with the digits and the table that they use.

import { showEntry, showTables, tableChanges } from "./adding-tables.js";
import { $, all, element, fiveDigits, isShown, onSubmit, setText } from "./dom.js";
import { on, send } from "./link.js";

const SECONDS_FOR_A_CYCLE = { slow: 2.2, brisk: 0.7, fast: 0.08 };
/** @type {Record<string, Record<string, string>>} What each row holds, for each operation. */
const TITLES = {
  add: { P: "P: the first number, which becomes the sum", Q: "Q: the second number" },
  subtract: { P: "P: the first number, which becomes the difference", Q: "Q: the second number" },
  multiply: { P: "P: the multiplicand", Q: "Q: the multiplier" },
  divide: { P: "The dividend, which becomes quotient and remainder", Q: "Q: the divisor" },
};

/** @type {Replies["cycles"] | undefined} */
let shown;
let done = 0; // The number of cycles that have been run.
/** @type {number | undefined} */
let timer;
let playsNext = false; // Whether to run the cycles that have been asked for, once they come.

/** @param {boolean} plays */
function askForSum(plays) {
  playsNext = plays;
  const [first, operation, second] = [$("first").value, $("operation").value, $("second").value];
  send("sum", { first, operation, second, changes: tableChanges() });
}

/** Show a sum on entering the room, unless something is shown or has been asked for. */
export function enter() {
  if (!shown) askForSum(false);
}

/** Go back to the first sum, with sound tables. */
export function startAfresh() {
  $("sum-form").reset();
  $("cycle-pace").selectedIndex = 0;
  $("mend-tables").click();
}

/** @param {boolean} plays */
function setPlaying(plays) {
  clearTimeout(timer);
  timer = undefined;
  if (plays) {
    const pace = /** @type {keyof typeof SECONDS_FOR_A_CYCLE} */ ($("cycle-pace").value);
    timer = setTimeout(() => moveTo(done + 1, isShown("add")), 1000 * SECONDS_FOR_A_CYCLE[pace]);
  }
  setText($("play-cycles"), plays ? "Pause" : "Play");
}

/**
 * @param {number} count The cycles that are to have been run.
 * @param {boolean} plays Whether to go on from there.
 */
function moveTo(count, plays = false) {
  if (!shown) return;
  const { cycles, rows, tables, is_sum: isSum } = shown;
  done = Math.max(Math.min(count, cycles.length), 0);
  const cycle = cycles[done - 1];
  const stored = new Map(cycles.slice(0, done).flatMap((one) => one.stored));
  const titles = isSum ? TITLES[$("operation").value] : {};
  $("operands").replaceChildren(
    ...rows.map(([name, first, digits]) => {
      const cells = digits.map((old, index) => {
        const [address, digit] = [first + index, stored.get(first + index) ?? old];
        const cell = element("b", { title: fiveDigits(address) }, "0123456789‡?@??≢"[digit & 15]);
        const isPair = name === "Instruction" && /I-[12367]/.test(cycle?.trigger);
        cell.classList.toggle("flagged", digit > 15);
        cell.classList.toggle("stored", stored.has(address));
        cell.classList.toggle(
          "in-use",
          cycle?.address === address || (isPair && cycle.address === (address ^ 1)),
        );
        return cell;
      });
      const where = `${fiveDigits(first)}–${fiveDigits(first + digits.length - 1)}`;
      const title = element("p", {}, titles[name] ?? name, " ", element("span", {}, where));
      return element("div", { class: name.toLowerCase() }, title, element("div", {}, ...cells));
    }),
  );
  const lookUps = cycles.filter((one) => /Look up/.test(one.words));
  const latest = cycles.slice(0, done).findLast((one) => lookUps.includes(one));
  showEntry(
    tables.map((old, index) => stored.get(index + 100) ?? old),
    (latest ?? lookUps[0])?.address,
    Boolean(latest && latest === cycle),
  );
  const isOver = done === cycles.length;
  const isFetched = cycle?.trigger === "I-8" && isSum;
  const ready = "The instruction has been read. Press Play, or go one cycle at a time.";
  setText(
    $("cycle-sentence"),
    isFetched ? ready : (cycle?.words ?? (isOver ? "" : "It is about to read the instruction.")),
  );
  setText($("sum-verdict"), isOver ? shown.verdict : "");
  $("sum-verdict").classList.toggle("wrong", !shown.is_right);
  setText($("carry"), cycle?.carry ? "1" : "0");
  $("carry").classList.toggle("in-use", Boolean(cycle?.carry));
  const trigger = cycle ? `, trigger ${cycle.trigger}` : "";
  setText(
    $("cycle-count"),
    `Cycle ${done} of ${cycles.length}${trigger}. A real 1620 has taken ${done * 20} millionths of a second.`,
  );
  [$("cycle-slider").max, $("cycle-slider").value] = [`${cycles.length}`, `${done}`];
  setPlaying(plays && !isOver);
}

on("cycles", (message) => {
  shown = message;
  $("room-add").classList.toggle("of-workshop", !message.is_sum);
  setText($("watched-instruction"), message.title);
  setText($("sum-objection"), "");
  showTables(message.is_sum, () => askForSum(true));
  moveTo(message.done, playsNext);
  playsNext = false;
  if (!message.is_sum) location.hash = "add";
});
on(
  "refused",
  ({ request, text }) =>
    request === "sum" && setText($("sum-objection"), `${text[0].toUpperCase()}${text.slice(1)}.`),
);

onSubmit($("sum-form"), () => {
  askForSum(true);
  $("sum-table").scrollIntoView({ block: "nearest" });
});
$("operation").addEventListener("change", () => askForSum(false));
$("mend-tables").addEventListener("click", () => askForSum(false));
$("own-sum").addEventListener("click", () => askForSum(false));
$("cycle-back").addEventListener("click", () => moveTo(done - 1));
$("cycle-on").addEventListener("click", () => moveTo(done + 1));
$("cycle-end").addEventListener("click", () => moveTo(Number.POSITIVE_INFINITY));
$("cycle-slider").addEventListener("input", () => moveTo(Number($("cycle-slider").value)));
$("cycle-pace").addEventListener("change", () => setPlaying(timer !== undefined));
$("play-cycles").addEventListener("click", () => {
  if (timer !== undefined) setPlaying(false);
  else moveTo(done === shown?.cycles.length ? (shown.is_sum ? 9 : 1) : done + 1, true);
});
for (const button of all(".watch-instruction"))
  button.addEventListener("click", () => send("watch-instruction"));
