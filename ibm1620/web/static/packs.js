// Keeps the visitor's packs in the browser, and mounts them again after a reload.

import { on, send } from "./link.js";
import { isKiosk } from "./mode.js";
import { notify, showError } from "./notices.js";
import { load, loadShared, namesIn, parsed, store, storeInTab } from "./store.js";

const FOLDER = "pack/"; // A key for each drive holds JSON: name, data and changed.

/** @type {Map<number, string | null>} What this tab last read or stored, by drive. */
const known = new Map();

/** @returns {Replies["pack"][]} The packs that this tab keeps. */
export const storedPacks = () =>
  namesIn(FOLDER).map((drive) => {
    const { name = "", data = null, changed = false } = parsed(load(FOLDER + drive));
    return { drive: Number(drive), name, data, changed };
  });

on("hello", () => {
  for (const pack of isKiosk ? [] : storedPacks()) {
    const { drive } = pack;
    known.set(drive, load(FOLDER + drive));
    if (pack.data !== null) send("mount", pack);
    else showError(`What the browser kept of the pack on drive ${drive} is damaged.`, "file");
    if (![null, known.get(drive)].includes(loadShared(FOLDER + drive))) {
      notify(`Another tab has changed the pack on drive ${drive}. A new tab will have that pack.`);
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
      `storage ${key}`,
    );
  }
});
