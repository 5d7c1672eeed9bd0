// What the workshop's program has punched, and the place of the printer and the plotter.

import { $, isShown, reveal, setText } from "./dom.js";
import { on, send } from "./link.js";

/** Move the one printout and the one drawing into the room that is shown. */
function placeOutputs() {
  if (location.hash === "#workshop") $("workshop-typewriter").after($("printer"), $("plotter"));
  else $("more-units").before($("printer"), $("plotter"));
}

on("punched-text", (punched) => {
  const wasHidden = $("punches").hidden;
  for (const what of /** @type {const} */ (["cards", "tape"])) {
    const [sheet, button] = [$(`punched-${what}`), $(`download-punched-${what}`)];
    setText(sheet, punched[what]);
    sheet.hidden = button.hidden = !punched[what];
    sheet.classList.toggle("cut", !punched.whole);
    sheet.scrollTop = sheet.scrollHeight;
  }
  $("punches").hidden = !(punched.cards || punched.tape);
  if (wasHidden && !$("punches").hidden && isShown("workshop")) reveal($("punches"));
});

for (const what of ["cards", "tape"]) {
  $(`download-punched-${what}`).addEventListener("click", () => send("download", { what }));
}
$("download-paper").addEventListener("click", () => send("download", { what: "paper" }));
$("download-printout").addEventListener("click", () => send("download", { what: "printout" }));
addEventListener("hashchange", placeOutputs);
placeOutputs();
