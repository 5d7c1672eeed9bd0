// The panels beside the editor: the program's fields by symbol, and the debugger's command box.

import { sendCommand } from "./console.js";
import { $, element, fiveDigits, isShown, onSubmit } from "./dom.js";
import { on } from "./link.js";
import { notify } from "./notices.js";

const REPLIES_KEPT = 50;
/** @type {string[]} */
const history = [];
/** @type {Field[]} */
let fields = [];
let historyIndex = 0;
/** @type {Replies["console"] | undefined} */
let machine;
/** @type {{entry: HTMLElement, before: typeof machine} | null} A command that may start a run. */
let unanswered = null;

const symbol = () => $("field").value.trim().toUpperCase();
const isWatched = () => fields.some(([name, , , watched]) => watched && name === symbol());
const updateWatchButton = () => ($("watch").textContent = isWatched() ? "Unwatch" : "Watch");

/**
 * Make a row of the table of fields.
 * @param {Field} field
 * @param {Map<string, string>} old The values that were shown before, by symbol.
 */
function fieldRow([name, address, value, watched], old) {
  const node = element(
    "tr",
    {},
    element("th", { scope: "row" }, name, watched ? " (watched)" : ""),
    element("td", {}, fiveDigits(address)),
    element("td", {}, value),
  );
  node.classList.toggle("changed", old.has(name) && old.get(name) !== value);
  node.addEventListener("pointerdown", () => {
    $("field").value = name;
    updateWatchButton();
  });
  return node;
}

on("program", () => ([fields, unanswered] = [[], null]));
on("fields", (message) => {
  const old = new Map(fields.map(([name, , value]) => [name, value]));
  fields = message.fields;
  if (!old.size || fields.some(([name]) => !old.has(name)))
    $("symbols").replaceChildren(...fields.map(([name]) => element("option", {}, name)));
  $("fields").replaceChildren(...fields.map((field) => fieldRow(field, old)));
  updateWatchButton();
});

/**
 * Add text to an entry of the Debugger box, and bring the entry into view.
 * @param {HTMLElement} entry
 * @param {string} text
 */
function answer(entry, text) {
  entry.append(text);
  $("replies").scrollTop = entry.offsetTop;
  if (isTyping()) $("command-form").scrollIntoView({ block: "nearest" });
}

const isTyping = () => document.activeElement?.closest("#command-form");

/** Whether the newest entry of the Debugger box is on the screen. */
const areRepliesInView = () =>
  isShown("workshop") && $("replies").getBoundingClientRect().bottom <= $("page").clientHeight;

on("reply", ({ line, text }) => {
  if (!text && !isShown("workshop")) return;
  // A reply that starts with an address needs no notice: the editor highlights that instruction.
  if (text && !isTyping() && !areRepliesInView() && !/^\d{5} /.test(text))
    notify(text.split("\n")[0]);
  const replies = $("replies");
  const entry = element("div", {}, element("b", {}, `> ${line}\n`));
  replies.append(entry);
  if (replies.children.length > REPLIES_KEPT) replies.firstChild?.remove();
  answer(entry, text);
  unanswered = text ? null : { entry, before: machine };
});

// A command such as `step` has no reply. Its answer is the report of the stop that follows.
on("console", (now) => {
  const hasStopped = machine?.running && !now.running;
  machine = now;
  if (!hasStopped || !unanswered) return;
  const { entry, before } = unanswered;
  const isStuck = before?.progress === now.progress && before.report === now.report;
  const remark =
    now.ending === "waiting"
      ? "Nothing moved: the machine cannot go on until it has what it is waiting for."
      : "Nothing moved.";
  answer(entry, isStuck ? `${remark}\n${now.report}` : now.report);
  if (isStuck && !areRepliesInView()) notify(remark);
  unanswered = null;
});

$("field").addEventListener("input", updateWatchButton);
onSubmit($("field-form"), () => {
  sendCommand($("value").value ? `set ${symbol()} ${$("value").value}` : `show ${symbol()}`);
  $("value").value = "";
});
$("watch").addEventListener("click", () => {
  if ($("field").reportValidity()) sendCommand(`${isWatched() ? "delete" : "watch"} ${symbol()}`);
});
$("last-write").addEventListener(
  "click",
  () => $("field").reportValidity() && sendCommand(`last-write ${symbol()}`),
);

onSubmit($("command-form"), () => {
  const line = $("command").value.trim() || "help";
  historyIndex = history.push(line);
  $("command").value = "";
  sendCommand(line);
});
$("command").addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  historyIndex = Math.min(Math.max(historyIndex + step, 0), history.length);
  $("command").value = history[historyIndex] ?? "";
});
