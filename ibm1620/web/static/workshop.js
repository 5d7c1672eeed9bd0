// The workshop. It checks and assembles the editor's text, and marks the machine's place in it.

import { sendCommand, uploadAll } from "./console.js";
import { $, all, count, element, isShown, reveal, setText } from "./dom.js";
import { Editor } from "./editor.js";
import { acceptDrops, chooseFiles, download, upload } from "./files.js";
import { isFortran, showControlsFor } from "./fortran.js";
import { explainWords } from "./hover.js";
import "./inspector.js";
import { checkedLanguages, FORTRAN, languageOf, SPS } from "./languages.js";
import { mayReplaceCards } from "./learner.js";
import { on, send } from "./link.js";
import { isKiosk } from "./mode.js";
import { notify, showError, withdraw } from "./notices.js";
import { ask, askName, choose } from "./questions.js";
import { offerRemedies } from "./remedies.js";
import { load, store } from "./store.js";
import { showVerdict } from "./verdict.js";
import { fileOf, workOf } from "./work.js";
import { onPartsChanged, partsInBoxes, showParts } from "./work-parts.js";
import * as works from "./works.js";

const EXTENSION = /\.\w+$/;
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
let loadedName = ""; // The work that was last assembled; or nothing, if the program came another way.
let requestedName = "";
let isResultAwaited = false;
let onChange = () => {};

const editor = new Editor($("editor"), {
  onEdit() {
    sendBreakpoints(); // An undo may have brought back the text that the machine holds.
    save();
    edition++;
    clearTimeout(checkTimer);
    checkTimer = setTimeout(() => sendSource("check", { edition }), CHECK_DELAY);
    showMachine();
  },
  onBreakpoint: toggleBreakpoint,
  onCaret: ({ line, column }) => setText($("caret"), `Line ${line}, column ${column}`),
});

/** The open work, and its name. */
export function current() {
  const breakpoints = [...editor.breakpoints].sort((a, b) => a - b);
  return { name, work: workOf({ text: editor.text, breakpoints, ...partsInBoxes() }) };
}

/**
 * Call `listener` whenever the open work is changed, or another is opened.
 * @param {() => void} listener
 */
export function onWorkChanged(listener) {
  onChange = listener;
}

/** Whether the machine's program was assembled from the work that is now in the editor. */
const isLoaded = () => program.text === editor.text && [name, ""].includes(loadedName);

/**
 * Send the editor's text in a request.
 * @param {RequestType} type
 * @param {object} members
 */
function sendSource(type, members) {
  if (editor.text.length <= maxSourceLength) send(type, { name, text: editor.text, ...members });
  else showError(`A source may have at most ${count(maxSourceLength, "character")}.`, "source");
}

/**
 * Store a work, and say so if that saved another tab's version from being replaced.
 * @param {string} workName
 * @param {import("./work.js").Work | null} work Null deletes or reverts it.
 */
function save(workName = name, work = current().work) {
  const copy = works.edit(workName, work);
  onChange();
  if (!copy) return;
  listWorks();
  withdraw("other tab");
  notify(`Another tab had changed ${workName}. Its version is kept as ${copy}.`);
}

/**
 * Ask for a name that no work has, and give it to a work. A shipped one is copied.
 * @param {string} oldName
 */
export function renameWork(oldName) {
  const isCopied = works.isShipped(oldName);
  askName(oldName, isCopied ? "Copy" : "Rename", (typed) => {
    const newName = EXTENSION.test(typed) ? typed : typed + (EXTENSION.exec(oldName)?.[0] ?? "");
    if (!newName.replace(EXTENSION, "")) return "Type a name.";
    if (/[/\\]/.test(newName)) return "A name cannot have / or \\ in it.";
    if (works.names().includes(newName)) return `There is already a source called ${newName}.`;
    const work = { ...works.open(oldName) };
    if (work.text === languageOf(oldName).newSource) work.text = languageOf(newName).newSource;
    if (!works.write(newName, work)) {
      works.write(newName, null);
      return "The browser’s storage is full, so it keeps its old name.";
    }
    if (!isCopied) save(oldName, null);
    if (!isCopied) editor.forget(oldName, newName);
    if (loadedName === oldName) loadedName = newName;
    open(oldName === name ? newName : name);
  });
}

/**
 * Delete a work, or revert a shipped one, if the user agrees.
 * @param {string} oldName
 */
export async function discardWork(oldName) {
  const isShipped = works.isShipped(oldName);
  const question = isShipped ? `Lose your changes to ${oldName}?` : `Delete ${oldName}?`;
  if (!(await ask(question, isShipped ? "Revert" : "Delete"))) return;
  save(oldName, null);
  open(isShipped || oldName !== name ? name : works.names()[0]);
  if (!isShipped) editor.forget(oldName);
}

function listWorks() {
  $("sources").replaceChildren(
    ...works.names().map((each) => element("option", { value: each }, each)),
  );
  $("sources").value = name;
}

/** Show the works as they are now stored. */
export const refreshWorks = () => open(name);

/**
 * Show a work.
 * @param {string} newName
 */
function open(newName) {
  name = newName;
  const work = works.open(name);
  store("open", name);
  listWorks();
  $("discard-source").textContent = works.isShipped(name) ? "Revert" : "Delete";
  $("rename-source").textContent = works.isShipped(name) ? "Copy…" : "Rename…";
  editor.show(name, work.text);
  editor.breakpoints = new Set(work.breakpoints);
  showParts(work);
  showLanguage();
  sendSource("check", { edition: ++edition });
  sendBreakpoints();
  showMachine();
  onChange();
  withdraw("source");
  withdraw("begun");
  offerOtherTabsVersion();
}

function offerOtherTabsVersion() {
  const [ourName, theirs] = [name, works.otherTabsVersion(name)];
  withdraw("other tab");
  if (!theirs || !isShown("workshop")) return;
  const action = () => {
    const copy = works.add(works.freeName(ourName), works.open(ourName));
    works.write(ourName, theirs);
    open(ourName);
    notify(`This tab’s version is kept as ${copy}.`);
  };
  const offer = { label: "Open that", action, cause: "other tab" };
  notify(`Another tab has left a newer version of ${name}.`, offer);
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
  if (line && line !== editor.currentLine) editor.reveal(line);
  const isDebugging = machine.reason === "breakpoint" || machine.reason === "limit";
  if (line && line !== editor.currentLine && isDebugging && isShown("workshop"))
    reveal($("editor"));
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
  offerOtherTabsVersion();
}

/** Open the source of the program that is in the machine. */
export function showProgram() {
  if (isLoaded() || program.text === null) return;
  loadedName = works.add(loadedName || program.name, program.text);
  open(loadedName);
}

/**
 * @param {boolean} run
 * @param {number} [memory] The digits of core, if they are to change.
 */
function assemble(run, memory) {
  const { breakpoints, cards, switches } = current().work;
  requestedName = name;
  sendSource("assemble", { run, breakpoints, cards, switches, edition, memory });
}

/** Bring the typewriter into view, or the errors if there are any, on a screen too small for all. */
function showResult() {
  const hasErrors = editor.area.getAttribute("aria-invalid") === "true";
  reveal($(hasErrors ? "diagnostics" : "workshop-typewriter"));
  isResultAwaited = !hasErrors;
}

/** The report of a stop may be longer than what it replaces. Keep it in view, if it is being read. */
function keepResultInView() {
  const { top, bottom } = $("workshop-typewriter").getBoundingClientRect();
  if (isResultAwaited && bottom > 0 && top < innerHeight) reveal($("workshop-typewriter"));
  isResultAwaited = false;
}

/** @param {number} line */
function toggleBreakpoint(line) {
  const wanted = !editor.breakpoints.has(line);
  if (isLoaded()) return send("breakpoint", { line, on: wanted });
  editor.breakpoints[wanted ? "add" : "delete"](line);
  editor.draw();
  save();
}

/** Give the machine the editor's breakpoints, if it holds this work. */
function sendBreakpoints() {
  if (!isLoaded() || !machine.breakpoints) return;
  for (const line of new Set([...machine.breakpoints, ...editor.breakpoints])) {
    const on = editor.breakpoints.has(line);
    if (on !== machine.breakpoints.includes(line)) send("breakpoint", { line, on });
  }
}

/**
 * Keep in the work any change to the breakpoints or the switches of the machine that holds it.
 * @param {Partial<Replies["console"]>} before
 */
function followMachine(before) {
  if (!isLoaded()) return;
  const [old, now] = [before, machine].map(({ indicators = [] }) =>
    [1, 2, 3, 4].map((number) => Number(indicators.includes(number))).join(""),
  );
  const hasNewSwitches = before.indicators && old !== now;
  const hasNewBreakpoints = `${before.breakpoints ?? ""}` !== `${machine.breakpoints}`;
  if (hasNewSwitches) showParts({ ...partsInBoxes(), switches: now });
  if (hasNewBreakpoints) editor.breakpoints = new Set(machine.breakpoints);
  if (hasNewSwitches || hasNewBreakpoints) save();
}

on("hello", (hello) => {
  maxSourceLength = hello.longest_source;
  if (isKiosk) return;
  works.setShipped(hello.sources);
  works.shareOutOldDataCards(isFortran);
  open(works.names().find((each) => each === load("open")) ?? works.names()[0]);
});
on("checked", ({ diagnostics, errors, ...checked }) => {
  if (checked.edition !== edition) return;
  checkedLanguages.set(name, checked.language === FORTRAN.name ? FORTRAN : SPS);
  if (languageOf(name) !== editor.language) showLanguage();
  [editor.diagnostics, editor.inColumns] = [diagnostics, checked.in_columns];
  editor.draw();
  showVerdict(diagnostics, errors, editor);
  $("play-version").hidden = !checked.playable;
});
on("program", (message) => {
  program = message;
  loadedName = message.name === requestedName ? requestedName : "";
  machine = {};
  showMachine();
});
on("console", (message) => {
  const before = machine;
  machine = message;
  followMachine(before);
  if (!machine.running) keepResultInView();
  // During a run, only a change of breakpoints shows in the editor.
  const isSame =
    before.running && machine.running && `${before.breakpoints}` === `${machine.breakpoints}`;
  if (isShown("workshop") && !isSame) showMachine();
});
on("source", (source) => {
  open(works.add(source.name, source.text));
  if (source.loaded) notify(`Assembled ${source.name}.`);
  else location.hash = "workshop";
});
on("work", ({ student, name: sentName, ...members }) => {
  const work = workOf(members);
  const openAfresh = () => open(works.add(student ? `${student} - ${sentName}` : sentName, work));
  const begun = student ? undefined : works.answerTo(work);
  location.hash = "workshop";
  if (!begun) return openAfresh();
  open(begun);
  const offer = { label: "Start afresh", action: openAfresh, cause: "begun" };
  notify(`You have begun this assignment already, so your ${begun} is open.`, offer);
});

$("sources").addEventListener("change", () => open($("sources").value));
$("new-source").addEventListener("click", async () => {
  const choice = await choose("Which language is the new program in?", SPS.name, FORTRAN.name);
  if (!choice) return;
  const newName = works.freeName(choice === SPS.name ? "new.sps" : "new.f");
  open(works.add(newName, languageOf(newName).newSource));
  editor.goTo(1, choice === SPS.name ? 12 : 7);
});
$("open-source").addEventListener("click", () => chooseFiles(([file]) => upload("open", file)));
$("discard-source").addEventListener("click", () => discardWork(name));
$("rename-source").addEventListener("click", () => renameWork(name));
addEventListener("storage", ({ oldValue, newValue }) => {
  if (oldValue === null || newValue === null) listWorks(); // Another tab added or deleted one.
});
$("download-object").addEventListener("click", () => {
  if ($("object").value === "source") download(name, editor.text);
  else if ($("object").value === "work") download(`${name}.json`, fileOf(name, current().work));
  else sendSource("download-object", { what: $("object").value });
});
$("run").addEventListener("click", () => assemble(true));
$("assemble").addEventListener("click", () => assemble(false));
$("toggle-breakpoint").addEventListener("click", () => toggleBreakpoint(editor.caret.line));
$("play-version").addEventListener("click", async () => {
  if (await mayReplaceCards()) sendSource("ttt-source", {});
});
onPartsChanged(() => save());
for (const [at, input] of all("input.work-switch").entries()) {
  input.addEventListener("change", () => {
    if (isLoaded()) sendCommand(`switch ${at + 1} ${input.checked ? "on" : "off"}`);
  });
}
for (const button of all("#run, #assemble, .toolbar [data-command=continue], #remedies"))
  button.addEventListener("click", showResult);
explainWords(editor, () => (editor.text.length <= maxSourceLength ? name : null));
offerRemedies((memory) => assemble(true, memory));
$("show-program").addEventListener("click", showProgram);
acceptDrops($("room-workshop"), (files) => uploadAll(files, "any"));

addEventListener("keydown", (event) => {
  if (!isShown("workshop") || document.querySelector("dialog[open]")) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) assemble(true);
  else if (event.key === "F9") toggleBreakpoint(editor.caret.line);
  else if (event.key in COMMAND_KEYS)
    sendCommand(COMMAND_KEYS[event.key] + (isFortran(name) ? " line" : ""));
  else return;
  event.preventDefault();
});
