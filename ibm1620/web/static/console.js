// The console room, and the typewriter that it shares with the workshop.

import { $, all, count, element, fiveDigits, isShown, onSubmit, setText } from "./dom.js";
import { acceptDrops, choose, upload } from "./files.js";
import { showLights } from "./lights.js";
import { on, send } from "./link.js";
import { showStack, showTape } from "./media.js";
import { notify, speak } from "./notices.js";
import { Paper } from "./paper.js";

// After one of these, a read takes the focus. Or Enter would press the button again.
const STARTERS = "[data-key], [data-command=continue], #run, #start-file";

export const paper = new Paper($("sheet-typewriter"));
const printout = new Paper($("sheet-printer"));
let state = {},
  unspoken = "";

export const command = (line) => send("command", { line });

/** The typewriter moves to whichever room is shown. */
export function placeTypewriter(room) {
  const slot = $(`${room}-typewriter`);
  if (!slot.children.length) slot.append($("bench-typewriter"));
  paper.showEnd();
}

function pressKey(name) {
  paper.hurry();
  if (name === "release" && $("keys").value) typeKeys(false);
  send("key", { name });
}

function typeKeys(release) {
  paper.hurry();
  send("type", { keys: $("keys").value, release });
  $("keys").value = "";
}

const build = (now) =>
  send("build", { model: +$("model").value, memory: +$("memory-size").value, now });

/** The first file may be a program. Any after it are data. */
export async function uploadAll(files, first) {
  for (const [index, file] of files.entries())
    await upload("upload", file, { to: index ? "data" : first });
}

on("hello", ({ decks }) => {
  $("shipped-data").prepend(
    ...decks.map((name) => element("option", { value: name }, `Lessons: ${name}`)),
  );
});

on("console", (message) => {
  state = message;
  showLights(state);
  setText($("report"), state.report);
  $("report").dataset.reason = state.running ? "running" : state.reason;
  $("instruction").textContent = `${fiveDigits(state.address)}  ${state.instruction}`;
  $("progress").textContent =
    `Model ${state.model}, ${count(state.memory, "digit")} · ${state.progress}`;
  const reading = !state.running && state.reason === "typewriter";
  $("keys").placeholder = reading
    ? "Type here.  ~ flags a digit, | is a record mark"
    : "The keyboard is locked";
  $("keyboard").classList.toggle("locked", !reading);
  if (reading && document.activeElement.matches(STARTERS)) $("keys").focus();
  for (const input of all("[data-switch]"))
    input.checked = state.indicators.includes(+input.dataset.switch);
  $("overflow").checked = state.stop_on_overflow;
  $("io-check").checked = state.stop_on_io_check;
  if (!state.running && unspoken.trim() && (isShown("console") || isShown("workshop")))
    speak(unspoken);
  if (!state.running) unspoken = "";
});

on("typed", ({ sheet, text, fresh, keystroke }) => {
  if (sheet === "typewriter") {
    if (!keystroke) paper.hurry();
    paper.type(text, 0.9 * keystroke, fresh); // A little ahead, so that it never falls behind.
    unspoken = fresh ? "" : (unspoken + text).slice(-1000);
  } else if (sheet === "printer") {
    $("printer").hidden = fresh && !text;
    printout.type(text, 0, fresh);
  }
});

on("media", (media) => {
  showStack($("hopper"), media.next_card, media.hopper);
  showStack($("stacker"), media.last_card, media.stacker);
  showTape($("tape-ahead"), media.tape_ahead);
  showTape($("tape-behind"), media.tape_behind);
  $("hopper-count").textContent = count(media.hopper, "card");
  $("stacker-count").textContent = count(media.stacker, "card");
  $("tape-left").textContent = `Reader: ${count(media.tape_left, "frame")} to go`;
  $("tape-punched").textContent = `Punch: ${count(media.tape_punched, "frame")}`;
});

for (const key of all("[data-key]")) key.addEventListener("click", () => pressKey(key.dataset.key));
for (const button of all("[data-command]"))
  button.addEventListener("click", () => command(button.dataset.command));
for (const input of all("[data-switch]")) {
  input.addEventListener("change", () =>
    command(`switch ${input.dataset.switch} ${input.checked ? "on" : "off"}`),
  );
}
for (const input of [$("overflow"), $("io-check")]) {
  input.addEventListener("change", () =>
    command(`${input.id} ${input.checked ? "stop" : "program"}`),
  );
}
onSubmit($("keyboard"), () => {
  if (state.reason === "halt" && !$("keys").value) pressKey("start");
  else typeKeys(true);
});
$("speed").addEventListener("change", () => send("speed", { times: $("speed").value }));
$("build").addEventListener("click", () => build(true));
for (const select of [$("model"), $("memory-size")]) {
  select.addEventListener("change", () => {
    build(false);
    notify("The next program that you start gets such a machine.");
  });
}
$("to-hopper").addEventListener("click", () => send("shipped", { deck: $("shipped").value }));
$("download").addEventListener("click", () => send("download", { what: $("what").value }));
$("start-file").addEventListener("click", () => choose((files) => uploadAll(files, "start"), true));
for (const button of all(".add-data")) {
  button.addEventListener("click", () =>
    choose((files) => uploadAll(files, button.dataset.to), true),
  );
}
acceptDrops($("room-console"), (files, target) =>
  uploadAll(files, target.closest(".takes-data")?.querySelector(".add-data").dataset.to ?? "any"),
);
