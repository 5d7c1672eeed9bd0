// The disk drives: what is on each, mounting and removing packs, and the disk's switches.

import { $, all, count, element, find, setText } from "./dom.js";
import { chooseFiles, upload } from "./files.js";
import { on, send } from "./link.js";
import { ask } from "./questions.js";
import "./packs.js";

/** @type {Replies["disks"]["drives"]} */
let mounted = [];

/**
 * Whether the pack on a drive is unchanged, or the visitor agrees to lose its changes.
 * @param {number} drive
 * @param {string} answer
 */
const mayLose = async (drive, answer) =>
  !mounted[drive]?.changed ||
  ask(`Lose what programs have written on the pack on drive ${drive}?`, answer);

/** @param {number} drive */
function driveItem(drive) {
  const label = `Download the pack on drive ${drive}`;
  const button = element("button", { "aria-label": label }, "Download");
  button.addEventListener("click", () => send("download-pack", { drive }));
  const replace = element(
    "button",
    { "aria-label": `Replace the pack on drive ${drive}` },
    "Replace…",
  );
  replace.addEventListener("click", async () => {
    if (await mayLose(drive, "Replace it"))
      chooseFiles(([file]) => upload("mount", file, { drive }));
  });
  return element("li", { class: "row" }, button, replace, element("span"));
}

on("disks", ({ drives, switches, stop_on_check }) => {
  const list = $("drives");
  mounted = drives;
  // The items are kept, so that a button can be pressed while an arm moves.
  while (list.children.length > drives.length) list.lastElementChild?.remove();
  for (const [number, { name, cylinder, changed, programs }] of drives.entries()) {
    const item = list.children[number] ?? list.appendChild(driveItem(number));
    const state = `${changed ? "changed, " : ""}arm at cylinder ${cylinder}`;
    const stored = programs.length ? `. Stored on it: ${programs.join(", ")}` : "";
    setText(find(item, "span"), `Drive ${number}: ${name} (${state})${stored}`);
  }
  setText($("pack-count"), drives.length ? `· ${count(drives.length, "pack")}` : "");
  $("unmount").hidden = !drives.length;
  for (const input of all("input[data-disk-switch]"))
    input.checked = switches[input.dataset.diskSwitch ?? ""];
  $("disk-check").checked = stop_on_check;
});
on("console", ({ running, device, reason }) => {
  if (!running && device === "disk" && reason === "no-feed") $("more-units").open = true;
});

$("mount").addEventListener("click", () => chooseFiles(([file]) => upload("mount", file)));
$("mount-blank").addEventListener("click", () => send("mount"));
$("unmount").addEventListener("click", async () => {
  if (await mayLose(mounted.length - 1, "Remove it")) send("unmount");
});
for (const input of all("input[data-disk-switch]")) {
  input.addEventListener("change", () =>
    send("command", { line: `switch ${input.dataset.diskSwitch} ${input.checked ? "on" : "off"}` }),
  );
}
$("disk-check").addEventListener("change", () =>
  send("command", { line: `disk-check ${$("disk-check").checked ? "stop" : "program"}` }),
);
