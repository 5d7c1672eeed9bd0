// Explains the operation or symbol under the pointer in a tooltip, and that at the caret in a line.

import { $, setText } from "./dom.js";
import { on, send } from "./link.js";

const DELAY = 250; // Milliseconds for which the pointer or the caret must rest.

/** @typedef {{line: number, column: number}} Position */

/**
 * Explain the words of the editor's source from now on.
 * @param {import("./editor.js").Editor} editor
 * @param {() => string | null} sourceName Gives null if the source is too long for a request.
 */
export function explainWords(editor, sourceName) {
  const { area } = editor;
  /** @type {(Position & {x: number, y: number}) | null} */
  let pointer = null;
  /** @type {Record<string, number>} */
  const timers = {};

  /**
   * @param {"pointer" | "caret"} asker
   * @param {Position | null} position
   */
  function askSoon(asker, position) {
    clearTimeout(timers[asker]);
    const name = sourceName();
    if (!position || name === null) return;
    const { line, column } = position;
    timers[asker] = setTimeout(
      () => send("hover", { name, text: editor.text, line, column }),
      DELAY,
    );
  }

  function hideTooltip() {
    pointer = null;
    $("tooltip").hidden = true;
  }

  area.addEventListener("pointermove", ({ clientX: x, clientY: y, pointerType, buttons }) => {
    const position = pointerType === "touch" || buttons ? null : editor.positionAt(x, y);
    if (pointer && position && isSame(pointer, position)) return;
    hideTooltip();
    pointer = position && { ...position, x, y };
    askSoon("pointer", position);
  });
  for (const type of ["pointerleave", "scroll", "keydown"])
    area.addEventListener(type, hideTooltip);
  for (const type of ["keyup", "click", "selectionchange"])
    area.addEventListener(type, () => askSoon("caret", editor.caret));
  on("checked", () => askSoon("caret", editor.caret));
  on("fields", () => $("meaning").textContent && askSoon("caret", editor.caret));

  on("hover", ({ text, manual, ...position }) => {
    if (isSame(position, editor.caret)) {
      const [page, section] = manual.split("#");
      setText($("meaning"), text.replaceAll("\n", " · "));
      $("manual-link").setAttribute("href", `manual/docs/${page}.html#${section}`);
    }
    if (!pointer || !isSame(position, pointer) || !text) return;
    const tooltip = $("tooltip");
    [tooltip.textContent, tooltip.hidden] = [text, false];
    tooltip.style.left = `${Math.max(Math.min(pointer.x, innerWidth - tooltip.offsetWidth - 8), 0)}px`;
    tooltip.style.top = `${pointer.y + 16}px`;
  });
}

/**
 * @param {Position} one
 * @param {Position} other
 */
const isSame = (one, other) => one.line === other.line && one.column === other.column;
