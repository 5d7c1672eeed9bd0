// Beside the editor: fields by symbol, and the debugger's own commands.

import { command } from "./console.js";
import { $, element, fiveDigits, onSubmit } from "./dom.js";
import { on } from "./link.js";
import { notify } from "./notices.js";

const REPLIES_KEPT = 50;
const history = [];
let fields = [],
  recalled = 0;

const symbol = () => $("field").value.trim().toUpperCase();
const isWatched = () => fields.some(([name, , , watched]) => watched && name === symbol());
const labelWatch = () => ($("watch").textContent = isWatched() ? "Unwatch" : "Watch");

function row([name, address, value, watched], old) {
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
    labelWatch();
  });
  return node;
}

on("program", () => (fields = []));
on("fields", (message) => {
  const old = new Map(fields.map(([name, , value]) => [name, value]));
  fields = message.fields;
  if (!old.size)
    $("symbols").replaceChildren(...fields.map(([name]) => element("option", {}, name)));
  $("fields").replaceChildren(...fields.map((field) => row(field, old)));
  labelWatch();
});

on("reply", ({ line, text }) => {
  if (!text) return;
  const isInView = document.activeElement.closest("#command-form");
  if (!isInView && !/^\d{5} /.test(text)) notify(text.split("\n")[0]); // An instruction is lit.
  const replies = $("replies"),
    entry = element("div", {}, element("b", {}, `> ${line}\n`), text);
  replies.append(entry);
  if (replies.children.length > REPLIES_KEPT) replies.firstChild.remove();
  replies.scrollTop = entry.offsetTop;
  if (isInView) $("command-form").scrollIntoView({ block: "nearest" });
});

$("field").addEventListener("input", labelWatch);
onSubmit($("field-form"), () => {
  command($("value").value ? `set ${symbol()} ${$("value").value}` : `show ${symbol()}`);
  $("value").value = "";
});
$("watch").addEventListener("click", () => {
  if ($("field").reportValidity()) command(`${isWatched() ? "delete" : "watch"} ${symbol()}`);
});
$("last-write").addEventListener(
  "click",
  () => $("field").reportValidity() && command(`last-write ${symbol()}`),
);

onSubmit($("command-form"), () => {
  const line = $("command").value.trim() || "help";
  recalled = history.push(line);
  $("command").value = "";
  command(line);
});
$("command").addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  recalled = Math.min(Math.max(recalled + step, 0), history.length);
  $("command").value = history[recalled] ?? "";
});
