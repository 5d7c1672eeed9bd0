// Starts the page, and shows the room that the URL names. Each room's own file handles its replies.

import * as adding from "./adding.js";
import "./assignment.js";
import "./belongings.js";
import "./bench.js";
import { placeTypewriter } from "./console.js";
import { drawCore } from "./coremap.js";
import "./devices.js";
import "./disks.js";
import { $, all, setText } from "./dom.js";
import * as guessing from "./guessing.js";
import "./lamps.js";
import * as learner from "./learner.js";
import "./library-files.js";
import { startKiosk } from "./kiosk.js";
import { connect, on, send } from "./link.js";
import { isKiosk } from "./mode.js";
import { notify } from "./notices.js";
import "./outputs.js";
import "./refusals.js";
import "./plotter.js";
import * as shelf from "./shelf.js";
import * as workshop from "./workshop.js";

/** @type {Record<string, () => void>} */
const ON_ENTERING = {
  ttt: () => learner.paper.scrollToEnd(),
  fortyfour: () => guessing.enter("fortyfour"),
  jotto: () => guessing.enter("jotto"),
  add: adding.enter,
  library: () => shelf.enter(),
  console: () => placeTypewriter("console"),
  workshop() {
    placeTypewriter("workshop");
    workshop.enter();
    drawCore();
  },
};
let connected = false;

function showRoom() {
  const links = all(isKiosk ? "nav a:not(.not-kiosk)" : "nav a");
  const room = links.some((link) => link.getAttribute("href") === location.hash)
    ? location.hash.slice(1)
    : "ttt";
  if ($(`room-${room}`).hidden) $("page").scrollTo(0, 0);
  for (const section of all(".room")) section.hidden = section.id !== `room-${room}`;
  for (const link of all("nav a")) {
    link.setAttribute("aria-current", link.hash === `#${room}` ? "page" : "false");
    if (link.hash === `#${room}`) document.title = `${link.textContent} · The IBM 1620`;
  }
  if (connected) ON_ENTERING[room]();
}

on("hello", ({ version, compiled }) => {
  setText($("version"), `Simulated by ibm1620 ${version}.`);
  connected = true;
  showRoom();
  if (!compiled) notify("The processor is interpreted, so the 1620 will think slowly.");
});
on("real-time", ({ game, text }) => setText($(`${game}-time`), text));
on("inside", () => {
  workshop.showProgram();
  location.hash = "workshop";
  showRoom();
  $("keys").focus();
  notify("This is a copy of the game’s machine, so nothing you do here can spoil it.");
});
on("closed", ({ text }) => {
  $("closed-text").textContent = text;
  $("closed").hidden = false;
});

for (const button of all(".look-inside")) {
  button.addEventListener("click", () => send("look-inside", { game: button.dataset.game }));
}
$("reconnect").addEventListener("click", () => location.reload());
addEventListener("hashchange", showRoom);
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
if (isKiosk) startKiosk();
showRoom();
$("page").focus(); // So that the keyboard can scroll it.
connect();
