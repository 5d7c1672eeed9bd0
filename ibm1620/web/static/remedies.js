// Puts the controls that a stop's report advises on the workshop's toolbar, while it lasts.

import { uploadAll } from "./console.js";
import { $, element } from "./dom.js";
import { chooseFiles } from "./files.js";
import { on, send } from "./link.js";

const LARGEST_MEMORY = 60_000;

/**
 * Keep the toolbar's remedies up to date.
 * @param {(memory: number) => void} runAgain Runs the source again, with so many digits of core.
 */
export function offerRemedies(runAgain) {
  function runWithMoreMemory() {
    $("memory-size").value = String(LARGEST_MEMORY);
    runAgain(LARGEST_MEMORY);
  }

  /** @param {string} name */
  function button(name) {
    /** @type {Record<string, [label: string, action: () => void]>} */
    const notKeys = {
      memory: ["Run with more memory", runWithMoreMemory],
      file: ["Give it a file…", () => chooseFiles((files) => uploadAll(files, "any"), true)],
    };
    const [label, action] = notKeys[name] ?? [name.toUpperCase(), () => send("key", { name })];
    const node = element("button", { class: "remedy" }, label);
    node.addEventListener("click", action);
    return node;
  }

  let shown = "";
  on("console", ({ remedies }) => {
    if (shown !== remedies.join()) $("remedies").replaceChildren(...remedies.map(button));
    shown = remedies.join();
  });
}
