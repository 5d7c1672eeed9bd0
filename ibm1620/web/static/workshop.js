// The workshop: the editor, and how its text stands to the program that the machine holds.

import { command, uploadAll } from "./console.js";
import { $, count, element, isShown, setText } from "./dom.js";
import { Editor } from "./editor.js";
import { acceptDrops, choose, save, upload } from "./files.js";
import "./inspector.js";
import { on, send } from "./link.js";
import { notify, refuse } from "./notices.js";
import * as sources from "./sources.js";
import { keep, recall } from "./store.js";

const PAUSE = 250; // Milliseconds without a key before the source is checked.
const EMPTY = "     START H\n           DENDSTART\n";
const COMMAND_KEYS = { F7: "back", F8: "step" };

let name,
  edition = 0,
  checking,
  longest;
let program = { text: null, statements: [] },
  machine = { breakpoints: [] };

const editor = new Editor($("editor"), {
  onEdit() {
    const copy = sources.edit(name, editor.text);
    if (copy) {
      listSources();
      notify(`Another tab had changed ${name}. Its version is kept as ${copy}.`);
    }
    edition++;
    clearTimeout(checking);
    checking = setTimeout(() => sendSource("check", { edition }), PAUSE);
    showMachine();
  },
  onBreakpoint: toggleBreakpoint,
  onCaret: ({ line, column }) => setText($("caret"), `Line ${line}, column ${column}`),
});

const isLoaded = () => program.text === editor.text;

function sendSource(type, members) {
  if (editor.text.length <= longest) send(type, { name, text: editor.text, ...members });
  else refuse(`A source may have at most ${longest.toLocaleString("en")} characters.`);
}

function listSources() {
  $("sources").replaceChildren(
    ...sources.names().map((each) => element("option", { value: each }, each)),
  );
  $("sources").value = name;
}

function open(newName) {
  name = newName;
  keep("open", name);
  listSources();
  $("discard-source").textContent = sources.isShipped(name) ? "Revert" : "Delete";
  editor.text = sources.take(name);
  sendSource("check", { edition: ++edition });
  showMachine();
}

/** Addresses and the current line are shown only beside the very text that was assembled. */
function showMachine() {
  const loaded = isLoaded(),
    line = loaded && !machine.running ? machine.line : null;
  editor.addresses = new Map(
    loaded ? program.statements.map(([number, address]) => [number, address]) : [],
  );
  if (loaded) editor.breakpoints = new Set(machine.breakpoints);
  if (line && line !== editor.currentLine) editor.reveal(line);
  editor.currentLine = line;
  editor.draw();
  $("stale").hidden = loaded || program.text === null;
  $("stale-text").textContent =
    program.name === name
      ? "The machine holds this as it was before you changed it."
      : `The machine holds ${program.name}.`;
}

export function enter() {
  editor.currentLine = null;
  showMachine();
}

export function showProgram() {
  if (!isLoaded()) open(sources.adopt(program.name, program.text));
}

function assemble(run) {
  sendSource("assemble", { run, breakpoints: [...editor.breakpoints], edition });
}

function toggleBreakpoint(line) {
  const wanted = !editor.breakpoints.delete(line);
  if (isLoaded()) return send("breakpoint", { line, on: wanted });
  if (wanted) editor.breakpoints.add(line);
  editor.draw();
}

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
  longest = hello.longest_source;
  sources.ship(hello.sources);
  open(sources.names().find((each) => each === recall("open")) ?? sources.names()[0]);
});
on("checked", ({ diagnostics, errors, ...checked }) => {
  if (checked.edition !== edition) return;
  [editor.diagnostics, editor.inColumns] = [diagnostics, checked.in_columns];
  editor.draw();
  const warnings = diagnostics.filter(({ severity }) => severity === "warning").length;
  setText(
    $("verdict"),
    `${errors ? count(errors, "error") : "No errors"}${warnings ? `, ${count(warnings, "warning")}` : ""}.`,
  );
  editor.area.setAttribute("aria-invalid", errors > 0);
  $("diagnostics").replaceChildren(...diagnostics.map(diagnosticItem));
});
on("program", (message) => {
  program = message;
  machine = { breakpoints: [] };
  showMachine();
});
on("console", (message) => {
  machine = message;
  if (isShown("workshop")) showMachine();
});
on("source", (source) => {
  open(sources.adopt(source.name, source.text));
  if (source.loaded) notify(`Assembled ${source.name}.`);
  else location.hash = "workshop";
});

$("sources").addEventListener("change", () => open($("sources").value));
$("new-source").addEventListener("click", () => {
  open(sources.adopt("new.sps", EMPTY));
  editor.goTo(1, 12);
});
$("open-source").addEventListener("click", () => choose(([file]) => upload("open", file)));
$("discard-source").addEventListener("click", () => {
  if (!confirm(sources.isShipped(name) ? `Lose your changes to ${name}?` : `Delete ${name}?`))
    return;
  sources.discard(name);
  open(sources.isShipped(name) ? name : sources.names()[0]);
});
$("download-object").addEventListener("click", () => {
  if ($("object").value === "source") save(name, editor.text);
  else sendSource("download-object", { what: $("object").value });
});
$("run").addEventListener("click", () => assemble(true));
$("assemble").addEventListener("click", () => assemble(false));
$("toggle-breakpoint").addEventListener("click", () => toggleBreakpoint(editor.caret.line));
$("show-program").addEventListener("click", showProgram);
acceptDrops($("room-workshop"), (files) => uploadAll(files, "any"));

addEventListener("keydown", (event) => {
  if (!isShown("workshop")) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) assemble(true);
  else if (event.key === "F9") toggleBreakpoint(editor.caret.line);
  else if (event.key in COMMAND_KEYS) command(COMMAND_KEYS[event.key]);
  else return;
  event.preventDefault();
});
