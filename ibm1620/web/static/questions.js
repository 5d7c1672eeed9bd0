// Questions that the user must answer before anything else.

import { $, element } from "./dom.js";

/**
 * Offer some choices. The answer is the label of one, or "" after Cancel or Escape.
 * @param {string} question
 * @param {string[]} labels
 * @returns {Promise<string>}
 */
export function choose(question, ...labels) {
  const buttons = element(
    "form",
    { method: "dialog", class: "row" },
    element("button", { autofocus: "" }, "Cancel"),
    ...labels.map((value) => element("button", { value, class: "blue" }, value)),
  );
  const words = element("p", {}, question);
  const dialog = element("dialog", { class: "question", "aria-label": question }, words, buttons);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

/**
 * Ask before doing something. The answer is false after Cancel or Escape.
 * @param {string} question
 * @param {string} yesLabel The words on the button that agrees.
 */
export const ask = async (question, yesLabel) => Boolean(await choose(question, yesLabel));

/**
 * Ask for a name, until one is given to which there is no objection.
 * @param {string} oldName
 * @param {string} verb The label of the button that accepts the name.
 * @param {(name: string) => string | void} accept Takes the name, or returns an objection.
 */
export function askName(oldName, verb, accept) {
  $("naming-accept").textContent = verb;
  $("naming-objection").textContent = "";
  $("source-name").value = oldName;
  $("naming-cancel").onclick = () => $("naming").close();
  $("naming").onsubmit = (event) => {
    event.preventDefault();
    const name = $("source-name").value.trim();
    const objection = name ? accept(name) : "Type a name.";
    $("naming-objection").textContent = objection || "";
    if (!objection) $("naming").close();
  };
  $("naming").showModal();
  $("source-name").setSelectionRange(0, oldName.replace(/\.\w+$/, "").length);
}
