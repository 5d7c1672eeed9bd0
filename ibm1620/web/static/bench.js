// Keeps the visitor's work at the console: what was set aside, and a question before leaving.

import { $, all, element } from "./dom.js";
import { on, send } from "./link.js";

let hasWork = false;

/**
 * The button for a notice that brings back what was set aside.
 * @param {number} number
 */
export const undoButton = (number) => ({
  label: "Undo",
  action: () => send("bring-back", { number }),
});

on("bench", ({ set_aside, has_work, lacks_tables }) => {
  hasWork = has_work;
  $("set-aside-row").hidden = !set_aside.length;
  $("set-aside").replaceChildren(
    ...set_aside.map(([value, description]) => element("option", { value }, description)),
  );
  $("no-tables").hidden = !lacks_tables;
});
on("closed", () => (hasWork = false)); // The machine has gone, so there is nothing left to lose.

$("bring-back").addEventListener("click", () =>
  send("bring-back", { number: +$("set-aside").value }),
);
for (const button of all(".load-tables")) button.addEventListener("click", () => send("tables"));
addEventListener("beforeunload", (event) => hasWork && event.preventDefault());
