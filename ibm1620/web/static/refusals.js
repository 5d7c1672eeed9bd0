// Shows each request that the machine refuses, until the user tries something in its place.

import { on, onSending } from "./link.js";
import { showError, withdraw } from "./notices.js";

/** The requests that can take each other's place. A file's refusal lasts until the next is chosen. */
const CAUSES = {
  machine: ["key", "type", "command", "breakpoint", "build", "bring-back", "shipped", "pick"],
  source: ["assemble", "download-object", "ttt-source"],
  cases: ["grade"],
  game: ["square", "new-game", "brainwash", "train", "answer", "my-word", "jotto", "fortyfour-key"],
  file: ["upload", "open", "feed", "mount", "fetched", "ttt"],
};

/** @param {string} request */
const causeOf = (request) =>
  Object.entries(CAUSES).find(([, requests]) => requests.includes(request))?.[0] ?? request;

on("refused", ({ request, text }) => request === "sum" || showError(text, causeOf(request)));
on("checked", ({ errors }) => errors || withdraw("source"));
on("program", () => withdraw("machine"));
onSending((request) => causeOf(request) === "file" || withdraw(causeOf(request)));
