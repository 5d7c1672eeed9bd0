// The workshop. It checks and assembles the editor's text, and marks the machine's place in it.

import { sendCommand, uploadAll } from "./console.js";
import { $, all, count, element, isShown, setText } from "./dom.js";
import { Editor } from "./editor.js";
import { acceptDrops, chooseFiles, download, upload } from "./files.js";
import { isFortran, showControlsFor } from "./fortran.js";
import { explainWords } from "./hover.js";
import "./inspector.js";
import { checkedLanguages, FORTRAN, languageOf, SPS } from "./languages.js";
import { on, send } from "./link.js";
import { askName } from "./naming.js";
import { ask, notify, showError } from "./notices.js";
import { offerRemedies } from "./remedies.js";
import { onShared, shareLink } from "./share.js";
import * as sources from "./sources.js";
import { load, store } from "./store.js";

const CHECK_DELAY = 250; // Milliseconds without a key before the source is checked.
/** @type {Record<string, string>} */
const COMMAND_KEYS = { F7: "back", F8: "step" };

let name = ""; // The name of the source in the editor.
let edition = 0; // Counts the edits, so that diagnostics of an older text can be ignored.
/** @type {number | undefined} */
let checkTimer;
let maxSourceLength = 0;
/** @type {Replies["program"]} */
let program = { name: "", text: null, statements: [] };
/** @type {Partial<Replies["console"]>} */
let machine = {};
/** @type {Map<string, Set<number>>} The breakpoints of each source that has been open. */
const breakpointsByName = new Map();

const editor = new Editor($("editor"), {
  onEdit() {
    save(name, editor.text);
    edition++;
    clearTimeout(checkTimer);
    checkTimer = setTimeout(() => sendSource("check", { edition }), CHECK_DELAY);
    showMachine();
  },
  onBreakpoint: toggleBreakpoint,
  onCaret: ({ line, column }) => setText($("caret"), `Line ${line}, column ${column}`),
});

/** Whether the machine's program was assembled from the text that is now in the editor. */
const isLoaded = () => program.text === editor.text;

/**
 * Send the editor's text in a request.
 * @param {RequestType} type
 * @param {object} members
 */
function sendSource(type, members) {
  if (editor.text.length <= maxSourceLength) send(type, { name, text: editor.text, ...members });
  else showError(`A source may have at most ${maxSourceLength.toLocaleString("en")} characters.`);
}

/**
 * Store a source's text, and say so if that saved another tab's version from being replaced.
 * @param {string} sourceName
 * @param {string | null} text Null deletes or reverts the source.
 */
function save(sourceName, text) {
  const copy = sources.edit(sourceName, text);
  if (!copy) return;
  listSources();
  notify(`Another tab had changed ${sourceName}. Its version is kept as ${copy}.`);
}

/**
 * Give the open source a name that no source has. A shipped source is copied.
 * @param {string} newName
 */
function rename(newName) {
  const isBlank = editor.text === editor.language.newSource;
  if (!sources.write(newName, isBlank ? languageOf(newName).newSource : editor.text)) {
    sources.write(newName, null); // Storage is full, so the source stays under its old name.
    return;
  }
  const oldName = name;
  const isMoved = !sources.isShipped(oldName);
  if (isMoved) {
    save(oldName, null);
    editor.forget(oldName, newName);
  }
  breakpointsByName.set(newName, new Set(editor.breakpoints));
  open(newName);
  if (isMoved) breakpointsByName.delete(oldName);
}

/** Delete the open source, or revert a shipped one, if the user agrees. */
async function discard() {
  const [oldName, isShipped] = [name, sources.isShipped(name)];
  const question = isShipped ? `Lose your changes to ${name}?` : `Delete ${name}?`;
  if (!(await ask(question, isShipped ? "Revert" : "Delete"))) return;
  save(oldName, null);
  open(isShipped ? oldName : sources.names()[0]);
  if (isShipped) return;
  editor.forget(oldName);
  breakpointsByName.delete(oldName);
}

function listSources() {
  $("sources").replaceChildren(
    ...sources.names().map((each) => element("option", { value: each }, each)),
  );
  $("sources").value = name;
}

/**
 * Show a source in the editor.
 * @param {string} newName
 */
function open(newName) {
  breakpointsByName.set(name, editor.breakpoints);
  name = newName;
  store("open", name);
  listSources();
  $("discard-source").textContent = sources.isShipped(name) ? "Revert" : "Delete";
  $("rename-source").textContent = sources.isShipped(name) ? "Copy…" : "Rename…";
  editor.show(name, sources.open(name));
  editor.breakpoints = breakpointsByName.get(name) ?? new Set();
  showLanguage();
  sendSource("check", { edition: ++edition });
  showMachine();
}

/** Give the editor and the toolbar the layout of the open source's language. */
function showLanguage() {
  editor.setLanguage(languageOf(name));
  showControlsFor(name);
  $("tab-help").textContent = editor.language.tabHelp;
}

/** Show addresses and the current line, if the text is unchanged since it was assembled. */
function showMachine() {
  const loaded = isLoaded();
  const line = loaded && !machine.running ? (machine.halt_line ?? machine.line ?? null) : null;
  editor.addresses = new Map(
    loaded ? program.statements.map(([number, address]) => [number, address]) : [],
  );
  if (loaded && machine.breakpoints) editor.breakpoints = new Set(machine.breakpoints);
  if (line && line !== editor.currentLine) editor.reveal(line);
  editor.currentLine = line;
  editor.draw();
  $("stale").hidden = loaded || program.text === null;
  $("stale-text").textContent =
    program.name === name
      ? "The machine holds this as it was before you changed it."
      : `The machine holds ${program.name}.`;
}

/** Prepare the workshop when it is shown. */
export function enter() {
  editor.currentLine = null;
  showMachine();
}

/** Open the source of the program that is in the machine. */
export function showProgram() {
  if (!isLoaded() && program.text !== null) open(sources.add(program.name, program.text));
}

/**
 * @param {boolean} run
 * @param {number} [memory] The digits of core, if they are to change.
 */
function assemble(run, memory) {
  sendSource("assemble", { run, breakpoints: [...editor.breakpoints], edition, memory });
}

/** Bring the typewriter into view, or the errors if there are any, on a screen too small for all. */
function showResult() {
  const hasErrors = editor.area.getAttribute("aria-invalid") === "true";
  $(hasErrors ? "diagnostics" : "workshop-typewriter").scrollIntoView({ block: "nearest" });
}

/** @param {number} line */
function toggleBreakpoint(line) {
  const wanted = !editor.breakpoints.delete(line);
  if (isLoaded()) return send("breakpoint", { line, on: wanted });
  if (wanted) editor.breakpoints.add(line);
  editor.draw();
}

/** @param {Diagnostic} diagnostic */
function diagnosticItem({ line, column, severity, message, hint }) {
  const button = element(
    "button",
    { class: severity },
    element("b", {}, `Line ${line}, column ${column}`),
    ` ${severity}: ${message}`,
    hint ? ` — ${hint}` : "",
  );
  button.addEventListener("click", () => editor.goTo(line, column));
  return element("li", {}, button);
}

on("hello", (hello) => {
  maxSourceLength = hello.longest_source;
  sources.setShipped(hello.sources);
  open(sources.names().find((each) => each === load("open")) ?? sources.names()[0]);
});
on("checked", ({ diagnostics, errors, ...checked }) => {
  if (checked.edition !== edition) return;
  checkedLanguages.set(name, checked.language === FORTRAN.name ? FORTRAN : SPS);
  if (languageOf(name) !== editor.language) showLanguage();
  [editor.diagnostics, editor.inColumns] = [diagnostics, checked.in_columns];
  editor.draw();
  const warnings = diagnostics.filter(({ severity }) => severity === "warning").length;
  const verdict = errors ? count(errors, "error") : "No errors";
  setText($("verdict"), warnings ? `${verdict}, ${count(warnings, "warning")}.` : `${verdict}.`);
  editor.area.setAttribute("aria-invalid", String(errors > 0));
  $("play-version").hidden = !checked.playable;
  $("diagnostics").replaceChildren(...diagnostics.map(diagnosticItem));
});
on("program", (message) => {
  program = message;
  machine = {};
  showMachine();
});
on("console", (message) => {
  // During a run, only a change of breakpoints shows in the editor.
  const isSame =
    machine.running && message.running && `${machine.breakpoints}` === `${message.breakpoints}`;
  machine = message;
  if (isShown("workshop") && !isSame) showMachine();
});
on("source", (source) => {
  open(sources.add(source.name, source.text));
  if (source.loaded) notify(`Assembled ${source.name}.`);
  else location.hash = "workshop";
});

$("sources").addEventListener("change", () => open($("sources").value));
$("new-source").addEventListener("click", () => {
  open(sources.add(sources.freeName("new.sps"), SPS.newSource));
  editor.goTo(1, 12);
});
$("open-source").addEventListener("click", () => chooseFiles(([file]) => upload("open", file)));
$("discard-source").addEventListener("click", discard);
$("rename-source").addEventListener("click", () => {
  askName(name, sources.isShipped(name) ? "Copy" : "Rename", rename);
});
addEventListener("storage", ({ oldValue, newValue }) => {
  if (oldValue === null || newValue === null) listSources(); // Another tab added or deleted one.
});
$("share-source").addEventListener("click", () => shareLink("source", name, editor.text));
onShared("source", (sharedName, text) => {
  open(sources.add(sharedName, text));
  notify(`The link’s source is open as ${name}.`);
});
$("download-object").addEventListener("click", () => {
  if ($("object").value === "source") download(name, editor.text);
  else sendSource("download-object", { what: $("object").value });
});
$("run").addEventListener("click", () => assemble(true));
$("assemble").addEventListener("click", () => assemble(false));
$("toggle-breakpoint").addEventListener("click", () => toggleBreakpoint(editor.caret.line));
$("play-version").addEventListener("click", () => sendSource("ttt-source", {}));
for (const button of all("#run, #assemble, .toolbar .joined button, #remedies"))
  button.addEventListener("click", showResult);
explainWords(editor, () => (editor.text.length <= maxSourceLength ? name : null));
offerRemedies((memory) => assemble(true, memory));
$("show-program").addEventListener("click", showProgram);
acceptDrops($("room-workshop"), (files) => uploadAll(files, "any"));

addEventListener("keydown", (event) => {
  if (!isShown("workshop")) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) assemble(true);
  else if (event.key === "F9") toggleBreakpoint(editor.caret.line);
  else if (event.key in COMMAND_KEYS)
    sendCommand(COMMAND_KEYS[event.key] + (isFortran(name) ? " line" : ""));
  else return;
  event.preventDefault();
});
