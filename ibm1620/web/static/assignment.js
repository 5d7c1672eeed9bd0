// A work as a class uses it: sharing it, checking it against its cases, and handing it in.

import { $, reveal, setText } from "./dom.js";
import { download } from "./files.js";
import { on, send } from "./link.js";
import { shareLink } from "./share.js";
import { fileOf } from "./work.js";
import { current, onWorkChanged } from "./workshop.js";

const CHECKING = "Checking…";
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
