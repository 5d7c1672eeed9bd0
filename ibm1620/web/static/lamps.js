// The lamps of a Model 1's console, each in its own place. The machine says which are lit.

import { $, all, element, find, setText } from "./dom.js";
import { withCheckBit } from "./lights.js";
import { on } from "./link.js";

const TRIGGERS = [
  ...Array.from({ length: 8 }, (_, index) => `I-${index + 1}`),
  ...["T-1", "T-2", ...Array.from({ length: 45 }, (_, index) => `${index + 11}`)],
  ...["RUN", "START CTRL", "INSERT 2", "DISP ADR 3", "SAVE 2"],
].join(",");
/** Each group's lamps, read down each column in turn. */
const NAMED_LAMPS = {
  "cycle-lamps": TRIGGERS,
  "gate-lamps": `DIV 1 CYCLE,DIV ADD,DIV LAST CYC,OFLO UNFLO,OFLO CORR,
    RE-COMP,CARRY IN,CARRY OUT,CYCLE CTRL,GR 50,REC CTRL,T/C 1,IA,SET 00080,DIGIT,
    DIV SIGN,UNFLO ZERO,FP EXIT,VRC GATE,END COMPR,FIRST CYCLE,FIELD MK 1,FIELD MK 2,REC MARK,BRCH,
    A ADV,DECR,INCR,PLUS 2,BYPASS,ODD,I TIME,E TIME,H/P,E/Z`,
  "io-lamps": `MEM OFLOW,STOP,,LAST CARD,,DISCN GATE,RSP GATE,R/W CALL,I/O EXIT,I/O HOLD,
    ,PCH FEED,I/O FLAG,I/O SYNC,RDR FEED`,
  "parity-lamps": "MAR CHK,MBR-E,MBR-O",
  "io-check-lamps": "RD CHK,WR CHK",
  "overflow-lamps": "EXP CHK,ARITH CHK",
  "status-lamps": `POWER ON,POWER READY,THERMAL,PUNCH NO FEED,READER NO FEED,SAVE,INSERT,AUTOMATIC,
    MANUAL,CHECK STOP`,
};
/** @type {Record<string, [register: string, title: string, digits: number, bits: string][]>} */
const REGISTERS = {
  "operation-lamps": [
    ["OP", "Operation register", 2, "C8421"],
    ["MQ", "Mult./ quot.", 1, "C8421"],
    ["SENSE", "Sense and branch", 2, "C8421"],
  ],
  "memory-lamps": [
    ["MBR", "Memory buffer", 2, "CF8421"],
    ["MDR", "Memory data", 1, "CF8421"],
    ["DR", "Digit register", 2, "C 8421"],
  ],
  "address-lamps": [["MAR", "", 5, "C8421"]],
};
/** @type {Record<string, number>} */
const BITS = { C: 32, F: 16, 8: 8, 4: 4, 2: 2, 1: 1 };
const CHARACTERS = "0123456789‡?@??≢";

/** @type {Replies["lamps"] | undefined} */
let state;
/** @type {string | null} The address that DISPLAY MAR or SAVE has put in MAR. */
let displayed = null;

for (const [id, names] of Object.entries(NAMED_LAMPS)) {
  const lamps = names.split(",").map((name) => name.trim());
  $(id).append(...lamps.map((name) => element("i", name ? { "data-lamp": name } : {}, name)));
}
for (const [id, registers] of Object.entries(REGISTERS)) {
  for (const [name, title, digits, bits] of registers) {
    const row = () =>
      element(
        "div",
        {},
        ...[...bits].map((bit) => element("i", bit.trim() ? { "data-bit": bit } : {}, bit)),
        element("b"),
      );
    const rows = element("div", { "data-register": name }, ...Array.from({ length: digits }, row));
    $(id).append(element("p", {}, title), rows);
  }
}

/**
 * Light a register's lamps, and return its digits as text.
 * @param {HTMLElement} register
 * @param {number[] | undefined} digits Without them, it is dark.
 */
function showRegister(register, digits) {
  [...register.children].forEach((row, place) => {
    const bits = digits ? withCheckBit(digits[place]) : 0;
    for (const lamp of row.querySelectorAll("i"))
      lamp.classList.toggle("lit", Boolean(bits & BITS[lamp.dataset.bit ?? ""]));
    setText(find(row, "b"), digits ? CHARACTERS[digits[place] & 15] : "");
    find(row, "b").classList.toggle("flagged", Boolean(bits & BITS.F));
  });
  return `${register.dataset.register} ${digits?.map((d) => CHARACTERS[d & 15]).join("") ?? "dark"}`;
}

function show() {
  if (!state) return;
  const { lit, digits, words } = state;
  const address = displayed && [...displayed].map((digit) => "0123456789|B@DE}".indexOf(digit));
  for (const id of Object.keys(NAMED_LAMPS)) {
    const lamps = all(`#${id} [data-lamp]`);
    const names = lamps.filter((lamp) =>
      lamp.classList.toggle("lit", lit.includes(lamp.dataset.lamp ?? "")),
    );
    $(id).setAttribute(
      "aria-label",
      `Lit: ${names.map((lamp) => lamp.textContent).join(", ") || "none"}`,
    );
  }
  for (const id of Object.keys(REGISTERS)) {
    const texts = all(`#${id} [data-register]`).map((register) => {
      const name = register.dataset.register ?? "";
      return showRegister(
        register,
        name === "MAR" && displayed !== null ? address || undefined : digits[name],
      );
    });
    $(id).setAttribute("aria-label", texts.join(", "));
  }
  setText($("cycle-words"), words);
}

/**
 * Show one of the address registers in MAR, until the machine moves.
 * @param {string} name
 */
function display(name) {
  if (!state?.is_between)
    return setText($("lamp-help"), "That key works only between instructions.");
  displayed = state.addresses[name] ?? "";
  const blank = name in state.addresses ? "is blank" : "is not simulated";
  setText($("lamp-help"), `${name} ${displayed ? `holds ${displayed}` : blank}.`);
  show();
}

on("lamps", (message) => {
  const hasMoved =
    JSON.stringify([state?.digits, state?.words]) !==
    JSON.stringify([message.digits, message.words]);
  if (hasMoved) displayed = null;
  state = message;
  show();
});
$("display-mar").addEventListener("click", () =>
  display(all("#selector input:checked")[0].getAttribute("value") ?? ""),
);
all("[data-key=save]")[0].addEventListener("click", () => display("IR-1"));

const SELECTABLE = "OR-1 OR-2 OR-3 PR-1 PR-2 PR-3 OR-4 OR-5 CR-1 IR-3 IR-1 IR-2".split(" ");
for (const [index, name] of SELECTABLE.entries()) {
  const input = element("input", { type: "radio", name: "selector", value: name, class: "unseen" });
  const label = element("label", {}, input, name);
  label.style.setProperty("--turn", `${index * 30}deg`);
  const turnKnob = () => $("selector").style.setProperty("--knob", `${index * 30}deg`);
  input.addEventListener("change", turnKnob);
  input.checked = name === "IR-1";
  if (input.checked) turnKnob();
  $("selector").append(label);
}

for (const group of all("[data-help]")) {
  for (const type of ["pointerenter", "focusin", "click"])
    group.addEventListener(type, (event) => {
      if (type !== "click" || !(event.target instanceof HTMLButtonElement))
        setText($("lamp-help"), group.dataset.help ?? "");
    });
}
$("all-lamps").addEventListener("change", () =>
  $("panel").classList.toggle("all-lamps", $("all-lamps").checked),
);
