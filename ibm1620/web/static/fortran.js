// FORTRAN in the workshop, and the state of any job that runs under Monitor I.

import { $, all, setText } from "./dom.js";
import { FORTRAN, languageOf } from "./languages.js";
import { on } from "./link.js";

const SPS_RUN_LABEL = $("run").textContent;

/**
 * Whether the source with this name is FORTRAN.
 * @param {string} name
 */
export const isFortran = (name) => languageOf(name) === FORTRAN;

/**
 * Show the workshop's controls that suit a source's language, and hide the others.
 * @param {string} name
 */
export function showControlsFor(name) {
  $("room-workshop").classList.toggle("fortran", isFortran(name));
  $("run").textContent = isFortran(name) ? "Compile and run" : SPS_RUN_LABEL;
  $("assemble").textContent = isFortran(name) ? "Compile" : "Assemble";
  for (const button of all("[data-by-line]")) {
    const [command] = (button.dataset.command ?? "").split(" ");
    button.dataset.command = isFortran(name) ? `${command} line` : command;
  }
  if (isFortran(name) && $("object").value !== "work") $("object").value = "source";
}

on("job", ({ state, text }) => {
  setText($("job-report"), text);
  $("job-report").hidden = !text;
  $("job-report").dataset.reason = state === "failed" ? "check" : "";
  // The machine of a job that is over only waits for Monitor's next card.
  $("report").hidden = state === "ended" || state === "failed";
});
on("monitor", ({ lines, listing }) => {
  setText($("monitor-lines"), lines);
  setText($("monitor-listing"), listing);
  $("monitor").hidden = !lines;
  $("monitor-printout").hidden = !listing;
});
