// Keeps the visitor's work at the console: what was set aside, and a question before leaving.

import { $, all, element } from "./dom.js";
import { on, send } from "./link.js";
import { notify, withdraw } from "./notices.js";

let hasWork = false;
let offered = 0; // The number of what the latest Undo would bring back.

on("notice", ({ text, undo: number }) => {
  if (!number) return notify(text);
  offered = number;
  withdraw("set aside");
  notify(text, { label: "Undo", action: () => send("bring-back", { number }), cause: "set aside" });
});
on("bench", ({ set_aside, has_work, lacks_tables }) => {
  hasWork = has_work;
  $("not-kept").hidden = !has_work; // Safari on a phone never asks before leaving.
  if (!set_aside.some(([number]) => number === offered)) withdraw("set aside");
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
