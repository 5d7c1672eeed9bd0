// Lists each device that has no place of its own on the page, with its state and its download.

import { $, element } from "./dom.js";
import { on, send } from "./link.js";

const DRAWN = [
  "typewriter",
  "card reader",
  "card punch",
  "tape reader",
  "tape punch",
  "printer",
  "plotter",
  "disk",
];

/** @param {Replies["devices"]["devices"][number]} device */
function deviceItem({ name, status, download }) {
  const button = element("button", { "aria-label": `Download the ${name}’s output` }, "Download");
  button.addEventListener("click", () => send("download", { what: download }));
  button.hidden = !download;
  return element("li", { class: "row" }, button, status ? `The ${name}: ${status}` : `The ${name}`);
}

on("devices", ({ devices }) => {
  const others = devices.filter(({ name }) => !DRAWN.includes(name));
  $("other-devices").replaceChildren(...others.map(deviceItem));
});
