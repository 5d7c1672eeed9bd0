// Keeps the visitor's packs in the browser, and mounts them again after a reload.

import { on, send } from "./link.js";
import { showError } from "./notices.js";
import { load, loadShared, namesIn, store, storeInTab } from "./store.js";

const FOLDER = "pack/"; // A key for each drive holds JSON: name, data and changed.

/** @type {Map<number, string | null>} What this tab last read or stored, by drive. */
const known = new Map();

on("hello", () => {
  for (const drive of namesIn(FOLDER).map(Number)) {
    known.set(drive, load(FOLDER + drive));
    try {
      send("mount", { ...JSON.parse(known.get(drive) ?? ""), drive });
    } catch {
      showError(`What the browser kept of the pack on drive ${drive} is damaged.`);
    }
  }
});
on("pack", ({ drive, name, data, changed }) => {
  const [key, old] = [FOLDER + drive, known.get(drive) ?? null];
  const text = data === null ? null : JSON.stringify({ name, data, changed });
  const shared = loadShared(key);
  known.set(drive, text);
  if (text === old) return;
  if (shared === null || shared === old) {
    store(key, text);
  } else {
    storeInTab(key, text);
    showError(
      `Another tab has changed drive ${drive}, so this tab’s pack lasts only until it closes. Download it to keep it.`,
    );
  }
});
