// The box that asks for a source's new name.

import { $ } from "./dom.js";
import * as sources from "./sources.js";

const EXTENSION = /\.\w+$/;

/**
 * Why a source cannot be given this name, or "" if it can.
 * @param {string} name
 */
function objectionTo(name) {
  if (!name.replace(EXTENSION, "")) return "Type a name.";
  if (/[/\\]/.test(name)) return "A name cannot have / or \\ in it.";
  return sources.names().includes(name) ? `There is already a source called ${name}.` : "";
}

/**
 * Ask for a name that no source has. One typed without an extension keeps the old extension.
 * @param {string} oldName
 * @param {string} verb The label of the button that accepts the name.
 * @param {(name: string) => void} action Called unless the user cancels.
 */
export function askName(oldName, verb, action) {
  const extension = EXTENSION.exec(oldName)?.[0] ?? "";
  $("naming-accept").textContent = verb;
  $("naming-objection").textContent = "";
  $("source-name").value = oldName;
  $("naming-cancel").onclick = () => $("naming").close();
  $("naming").onsubmit = (event) => {
    event.preventDefault();
    const typed = $("source-name").value.trim();
    const name = EXTENSION.test(typed) ? typed : typed + extension;
    const objection = objectionTo(name);
    $("naming-objection").textContent = objection;
    if (objection) return;
    $("naming").close();
    action(name);
  };
  $("naming").showModal();
  $("source-name").setSelectionRange(0, oldName.length - extension.length);
}
