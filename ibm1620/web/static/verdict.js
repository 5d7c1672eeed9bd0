// The count and the list of a source's errors and warnings, under the editor.

import { $, count, element, setText } from "./dom.js";

/**
 * @param {Diagnostic[]} diagnostics The first of them.
 * @param {number} errors How many there are in all.
 * @param {import("./editor.js").Editor} editor
 */
export function showVerdict(diagnostics, errors, editor) {
  const warnings = diagnostics.filter(({ severity }) => severity === "warning").length;
  const verdict = errors ? count(errors, "error") : "No errors";
  setText($("verdict"), warnings ? `${verdict}, ${count(warnings, "warning")}.` : `${verdict}.`);
  editor.area.setAttribute("aria-invalid", String(errors > 0));
  const items = diagnostics.map(({ line, column, severity, message, hint }) => {
    const button = element(
      "button",
      { class: severity },
      element("b", {}, `Line ${line}, column ${column}`),
      ` ${severity}: ${message}`,
      hint ? ` — ${hint}` : "",
    );
    button.addEventListener("click", () => editor.goTo(line, column));
    return element("li", {}, button);
  });
  $("diagnostics").replaceChildren(...items);
}
