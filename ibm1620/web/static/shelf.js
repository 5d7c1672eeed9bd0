// The library's shelves, and the guide on the console to the program that was picked.

import { $, element, onSubmit, reveal, setText } from "./dom.js";
import { base64Of } from "./files.js";
import { allowDownloads, describeFiles } from "./library-files.js";
import { on, send } from "./link.js";
import { showError } from "./notices.js";

/**
 * What brings each entry's button up to date, by the entry's name.
 * @type {Map<string, (entry: Entry) => void>}
 */
const updaters = new Map();
let maxUploadBytes = 0;
let isNewMachine = false;

/** Ask for the entries, and for what each has yet to download. */
export const enter = () => send("shelf");

/**
 * Run an entry with the user's files.
 * @param {string} entry
 * @param {File[]} files
 */
async function pick(entry, files) {
  if (files.reduce((bytes, file) => bytes + file.size, 0) > maxUploadBytes) {
    return showError(
      `Your files may have at most ${maxUploadBytes.toLocaleString("en")} bytes.`,
      "machine",
    );
  }
  try {
    const data = await Promise.all(files.map(base64Of));
    send("pick", { entry, names: files.map(({ name }) => name), data });
  } catch {
    showError("Your file cannot be read. If it has changed, choose it again.", "machine");
  }
}

/**
 * The form that runs an entry, with any fields for the user's files.
 * @param {Entry} entry
 */
function runForm(entry) {
  const [source, cards] = [element("input", { type: "file" }), element("input", { type: "file" })];
  const [button, warning] = [
    element("button", { class: "green" }),
    element("p", { class: "small" }),
  ];
  const form = element("form", {}, button, warning);
  if (entry.takes_source) {
    const words = "Your source, in place of the sample";
    form.prepend(
      element("label", {}, words, source),
      element("label", {}, "Data cards, if any", cards),
    );
  }
  let { downloads } = entry;
  updaters.set(entry.name, (latest) => {
    ({ downloads } = latest);
    button.textContent = downloads.length ? "Download and run" : "Run";
    warning.textContent = downloads.length
      ? `This fetches ${describeFiles(downloads)}, unless your browser has kept a copy.`
      : "";
  });
  onSubmit(form, () => {
    if (cards.value && !source.value) {
      return showError("Data cards are for a source of your own. Choose that too.", "machine");
    }
    allowDownloads(downloads);
    pick(entry.name, [...(source.files ?? []), ...(cards.files ?? [])]);
  });
  return form;
}

/**
 * An entry's place on its shelf. It opens to show the rest.
 * @param {Entry} entry
 */
const drawEntry = (entry) =>
  element(
    "details",
    { name: "entry", "data-entry": entry.name },
    element("summary", {}, element("b", {}, entry.name), " ", entry.summary),
    element("p", {}, entry.how),
    element("p", { class: "small" }, `Credit: ${entry.credit}.`),
    runForm(entry),
  );

on("hello", (hello) => (maxUploadBytes = hello.largest_upload));
on("shelf", ({ entries }) => {
  if (!updaters.size) {
    for (const shelf of new Set(entries.map((entry) => entry.shelf))) {
      const row = element(
        "div",
        {},
        ...entries.filter((one) => one.shelf === shelf).map(drawEntry),
      );
      $("shelves").append(element("section", {}, element("h2", {}, shelf), row));
    }
  }
  for (const entry of entries) updaters.get(entry.name)?.(entry);
});
on("refused", ({ request }) => request === "pick" && enter()); // Its files may have come.
on("picked", () => {
  const focusKeys = () => {
    reveal($("bench-typewriter"), $("guide"));
    $("keys").focus({ preventScroll: true });
  };
  if (location.hash !== "#console") addEventListener("hashchange", focusKeys, { once: true });
  location.hash = "console";
});
on("program", () => (isNewMachine = true));
on("guide", ({ title, how, notes }) => {
  $("guide").hidden = !title;
  setText($("guide-title"), title);
  setText($("guide-how"), how);
  setText($("guide-notes"), notes.join("\n"));
  // This follows each new machine, and so has the last word on what is in view.
  if (title && isNewMachine) reveal($("bench-typewriter"), $("guide"));
  isNewMachine = false;
  $("guide-notes").scrollTop = $("guide-notes").scrollHeight;
});
