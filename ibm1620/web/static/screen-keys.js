// Keys on the screen, in place of the device's own keyboard, which could lead out of the page.

import { all, element } from "./dom.js";

const ROWS = {
  digits: ["1234567890"],
  letters: ["1234567890", "QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM"],
};

/**
 * Add keys that type into whichever of these boxes was last touched.
 * @param {HTMLElement} place Where the keys go.
 * @param {keyof typeof ROWS} kind
 * @param {HTMLInputElement[]} boxes
 */
export function addScreenKeys(place, kind, boxes) {
  let [target] = boxes;
  for (const box of boxes) {
    box.inputMode = "none";
    box.addEventListener("click", () => box.select()); // The next key then replaces its text.
    box.addEventListener("focus", () => (target = box));
  }
  /**
   * @param {string} label
   * @param {(text: string) => string} change
   */
  function key(label, change) {
    const button = element("button", { type: "button" }, label);
    button.addEventListener("pointerdown", (event) => event.preventDefault()); // Keep the focus.
    button.addEventListener("click", () => {
      const isReplaced = target.selectionStart !== target.selectionEnd;
      target.value = change(isReplaced ? "" : target.value).slice(0, target.maxLength);
      target.focus({ preventScroll: true });
    });
    return button;
  }
  const rows = ROWS[kind].map((row) =>
    element("div", {}, ...[...row].map((label) => key(label, (text) => text + label))),
  );
  const erase = key("⌫", (text) => text.slice(0, -1));
  erase.setAttribute("aria-label", "Erase");
  rows.at(-1)?.append(erase);
  place.append(
    element("div", { class: "screen-keys", role: "group", "aria-label": "Keys" }, ...rows),
  );
}

/** Give every box in which a visitor types its keys. */
export function addAllScreenKeys() {
  for (const place of all("[data-screen-keys]")) {
    const kind = /** @type {keyof typeof ROWS} */ (place.dataset.screenKeys);
    const boxes = all(`#${place.closest(".room, dialog")?.id} input.typed`);
    addScreenKeys(place, kind, /** @type {HTMLInputElement[]} */ (boxes).toReversed());
  }
}
