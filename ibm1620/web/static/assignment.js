// A work as a class uses it: sharing it, checking it against its cases, and handing it in.

import { $, reveal, setText } from "./dom.js";
import { download } from "./files.js";
import { on, send } from "./link.js";
import { showError, withdraw } from "./notices.js";
import { shareLink } from "./share.js";
import { fileOf } from "./work.js";
import { current, onWorkChanged } from "./workshop.js";

const CHECKING = "Checking…";
const CASES_DELAY = 400; // Milliseconds without a key.
/** @type {number | undefined} */
let casesTimer;
let checked = ""; // What the shown result is about.

/** All that a check depends on. */
function subject() {
  const { name, work } = current();
  return JSON.stringify([name, work.text, work.cases]);
}

/**
 * @param {string} text
 * @param {string} outcome
 */
function showResult(text, outcome = "") {
  setText($("check-result"), text);
  $("check-result").dataset.outcome = outcome;
}

$("check").addEventListener("click", () => {
  const { name, work } = current();
  checked = subject();
  showResult(CHECKING);
  send("grade", { name, text: work.text, cases: work.cases });
});
on("graded", ({ passed, text }) => {
  if (checked !== subject()) return;
  showResult(text.trimEnd(), passed ? "passed" : "failed");
  reveal($("check-result"));
});
on("refused", ({ request }) => request === "grade" && showResult(""));
on("wanted", () => $("check-result").textContent === CHECKING && showResult(""));
onWorkChanged(() => checked === subject() || showResult(""));

// Cases are read as they are written, so that a teacher does not send out a mistake.
$("cases-box").addEventListener("input", () => {
  clearTimeout(casesTimer);
  casesTimer = setTimeout(() => send("check-cases", { cases: $("cases-box").value }), CASES_DELAY);
});
on("cases-checked", ({ text, is_right }) => {
  const isEmpty = !$("cases-box").value.trim();
  setText($("cases-verdict"), isEmpty ? "" : text);
  $("cases-verdict").classList.toggle("objection", !is_right);
  if (is_right || isEmpty) withdraw("cases");
  else if (!$("assignment-boxes").open) showError(text, "cases");
});
$("assignment-boxes").addEventListener("close", () =>
  send("check-cases", { cases: $("cases-box").value }),
);
$("edit-assignment").addEventListener("click", () => setText($("cases-verdict"), ""));

$("share-source").addEventListener("click", () => {
  const { name, work } = current();
  shareLink("work", name, fileOf(name, work));
});
$("hand-in").addEventListener("click", () => $("handing-in").showModal());
$("handing-in").addEventListener("submit", ({ submitter }) => {
  const [{ name, work }, student] = [current(), $("student").value.trim()];
  const file = fileOf(name, work, student);
  if (submitter?.id === "hand-in-file") download(`${student} - ${name}.json`, file);
  if (submitter?.id === "hand-in-link") shareLink("work", name, file);
});
$("handing-in-cancel").addEventListener("click", () => $("handing-in").close());
