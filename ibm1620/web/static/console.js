// The console room, and the typewriter that it shares with the workshop.

import {
  $,
  all,
  count,
  element,
  find,
  fiveDigits,
  isShown,
  onSubmit,
  reveal,
  setText,
} from "./dom.js";
import { acceptDrops, chooseFiles, upload } from "./files.js";
import { lessonBoard } from "./lesson-board.js";
import { showLights } from "./lights.js";
import { on, send } from "./link.js";
import { showStack, showTape } from "./media.js";
import { notify, speak } from "./notices.js";
import { Paper } from "./paper.js";

// The buttons that can start the machine. If one has the focus when the program asks for typing,
// the focus moves to the keyboard. Otherwise Enter would press the button again.
const START_BUTTONS = "[data-key], [data-command=continue], #run, #start-file";

export const paper = new Paper($("sheet-typewriter"));
const printout = new Paper($("sheet-printer"));
/** @type {Replies["console"] | undefined} */
let state;
let unspoken = ""; // Typed output that a screen reader will say when the machine stops.
let sentKeys = ""; // The line that was last sent, which goes back in the box if it is refused.

/**
 * Run one of the operator's or the debugger's commands.
 * @param {string} line
 */
export const sendCommand = (line) => send("command", { line });

/**
 * Move the one typewriter into the room that is shown.
 * @param {"console" | "workshop"} room
 */
export function placeTypewriter(room) {
  const slot = $(`${room}-typewriter`);
  if (!slot.children.length) slot.append($("bench-typewriter"));
  paper.scrollToEnd();
}

/**
 * Press one of the console's keys.
 * @param {string} name
 */
function pressKey(name) {
  paper.finishTyping();
  sentKeys = "";
  send("key", { name, keys: name === "release" ? takeKeys() : "" });
  if (!["sce", "sie", "save"].includes(name)) showKeysAndPaper(); // Those are for the lamps.
}

/** Send the text in the box under the paper to the typewriter, and press RELEASE and START. */
function typeKeys() {
  paper.scrollToEnd();
  send("type", { keys: takeKeys() });
}

/** Empty the box under the paper, and return what was in it. */
function takeKeys() {
  sentKeys = $("keys").value;
  $("keys").value = "";
  return sentKeys;
}

/** On a small screen, scroll to show both the console's keys and the paper. */
function showKeysAndPaper() {
  if (isShown("console")) reveal($("bench-typewriter"), $("console-keys"));
}

/**
 * Send the model and the size of core that are chosen.
 * @param {boolean} now Whether also to replace the machine with an empty one.
 */
const sendMachineSettings = (now) =>
  send("build", { model: +$("model").value, memory: +$("memory-size").value, now });

/**
 * Upload files in order. All but the first are data, except that after a source that is started,
 * other sources go to the editor.
 * @param {File[]} files
 * @param {string | undefined} first Where the first goes: the `to` of the upload request.
 */
export async function uploadAll(files, first) {
  const isSource = (/** @type {File} */ file) => /\.sps$/i.test(file.name);
  const startsSource = isSource(files[0]) && (first === "any" || first === "start");
  await upload("upload", files[0], { to: first });
  for (const file of files.slice(1)) {
    if (startsSource && isSource(file)) await upload("open", file);
    else await upload("upload", file, { to: first === "tape" ? "tape" : "data" });
  }
}

on("refused", ({ request }) => {
  if (request === "type" || request === "key") $("keys").value ||= sentKeys;
});

// A "program" message comes with each machine that is put on the console.
on("program", () => state && showKeysAndPaper());

/** In the workshop, bring the printer into view as it begins. Elsewhere, say that it has begun. */
function announcePrinter() {
  if (isShown("workshop")) {
    reveal($("printer"));
    return;
  }
  const action = () => {
    const showPrintout = () => $("sheet-printer").focus();
    if (isShown("console")) return showPrintout();
    addEventListener("hashchange", showPrintout, { once: true });
    location.hash = "console";
  };
  notify("The printer has begun to print.", { label: "Show the printout", action });
}

on("hello", ({ decks }) => {
  $("shipped-data").prepend(
    ...decks.map((name) => element("option", { value: name }, `Lessons: ${name}`)),
  );
});

on("console", (message) => {
  state = message;
  if (!state.running) paper.finishTyping();
  showLights(state);
  $("room-console").classList.toggle("model-1", state.model === 1);
  // On a Model 1, one key is both STOP and SIE.
  $("stop-key").dataset.key = state.model === 1 && !state.running ? "sie" : "stop";
  if (state.model === 1) delete $("sie-key").dataset.key;
  else $("sie-key").dataset.key = "sie";
  $("parity-check").checked = state.stop_on_parity_check;
  setText($("report"), state.report);
  const isOver = state.ending === "finished";
  $("report").dataset.reason = state.running ? "running" : isOver ? "halt" : state.reason;
  $("instruction").textContent = `${fiveDigits(state.address)}  ${state.instruction}`;
  $("progress").textContent =
    `Model ${state.model}, ${count(state.memory, "digit")} · ${state.progress}`;
  const reading = !state.running && state.reason === "typewriter";
  $("keys").placeholder = reading
    ? "Type here.  ~ flags a digit, | is a record mark"
    : "The keyboard is locked";
  $("keyboard").classList.toggle("locked", !reading);
  if (reading && document.activeElement?.matches(START_BUTTONS)) $("keys").focus();
  for (const input of all("input[data-switch]"))
    input.checked = state.indicators.includes(Number(input.dataset.switch));
  $("overflow").checked = state.stop_on_overflow;
  $("io-check").checked = state.stop_on_io_check;
  if (!state.running && unspoken.trim() && (isShown("console") || isShown("workshop")))
    speak(unspoken);
  if (!state.running) unspoken = "";
});

on("typed", ({ sheet, text, fresh, keystroke = 0 }) => {
  if (sheet === "typewriter") {
    if (text) paper.finishTyping(); // The machine has gone on, so the earlier text is overdue.
    paper.type(text, 0.9 * keystroke, fresh); // Slightly fast, to keep up with the machine.
    unspoken = fresh ? "" : (unspoken + text).slice(-1000);
  } else if (sheet === "printer") {
    if ($("printer").hidden && text) announcePrinter();
    $("printer").hidden = fresh && !text;
    printout.type(text, 0, fresh);
  }
});

on("media", (media) => {
  showStack($("hopper"), media.next_card, media.hopper);
  showStack($("stacker"), media.last_card, media.stacker);
  $("hopper-lesson").replaceChildren(...lessonBoard(media.next_card));
  $("stacker-lesson").replaceChildren(...lessonBoard(media.last_card));
  $("punched-lesson").replaceChildren(...lessonBoard(media.last_card));
  showTape($("tape-ahead"), media.tape_ahead);
  showTape($("tape-behind"), media.tape_behind);
  $("hopper-count").textContent = count(media.hopper, "card");
  $("stacker-count").textContent = count(media.stacker, "card");
  $("tape-left").textContent = `Reader: ${count(media.tape_left, "frame")} to go`;
  $("tape-punched").textContent = `Punch: ${count(media.tape_punched, "frame")}`;
});

for (const key of all("[data-key], #sie-key"))
  key.addEventListener("click", () => pressKey(key.dataset.key ?? ""));
for (const button of all("[data-command]"))
  button.addEventListener("click", () => sendCommand(button.dataset.command ?? ""));
for (const input of all("input[data-switch]")) {
  input.addEventListener("change", () =>
    sendCommand(`switch ${input.dataset.switch} ${input.checked ? "on" : "off"}`),
  );
}
for (const input of [$("overflow"), $("io-check"), $("parity-check")]) {
  input.addEventListener("change", () =>
    sendCommand(`${input.id} ${input.checked ? "stop" : "program"}`),
  );
}
onSubmit($("keyboard"), () => {
  if (state?.reason === "halt" && !$("keys").value) pressKey("start");
  else typeKeys();
});
$("speed").addEventListener("change", () => send("speed", { times: $("speed").value }));
$("build").addEventListener("click", () => sendMachineSettings(true));
for (const select of [$("model"), $("memory-size")]) {
  select.addEventListener("change", () => sendMachineSettings(false));
}
$("to-hopper").addEventListener("click", () => send("shipped", { deck: $("shipped").value }));
$("download").addEventListener("click", () => send("download", { what: $("what").value }));
$("start-file").addEventListener("click", () =>
  chooseFiles((files) => uploadAll(files, "start"), true),
);
for (const button of all(".add-data")) {
  button.addEventListener("click", () =>
    chooseFiles((files) => uploadAll(files, button.dataset.to), true),
  );
}
acceptDrops($("room-console"), (files, target) => {
  const reader = target.closest(".takes-data");
  uploadAll(files, reader ? find(reader, ".add-data").dataset.to : "any");
});
