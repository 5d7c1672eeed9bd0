// The unattended exhibit. It notices that a visitor has gone, makes ready for the next, and plays
// by itself until it is touched.

import * as adding from "./adding.js";
import { admitDocents, settings } from "./docent.js";
import { $, all, count, setText, targetOf } from "./dom.js";
import * as guessing from "./guessing.js";
import { countDefeat, isRecordOld, turnDay } from "./kiosk-day.js";
import { recoverFromStops } from "./kiosk-recovery.js";
import * as learner from "./learner.js";
import { replaceCards } from "./lessons.js";
import { on, send } from "./link.js";
import { clearNotices } from "./notices.js";
import { addAllScreenKeys } from "./screen-keys.js";

const SECONDS_TO_ANSWER = 10;
const SECONDS_FOR_A_TURN = 3;

/** @type {"visited" | "asking" | "playing"} */
let state = "visited";
let secondsAlone = 0;
let isBeatable = true;

/** Load the learner afresh, without its lessons if the time has come to forget them. */
function loadLearner() {
  const [{ forgets }, isNewDay] = [settings(), turnDay()];
  const isDue = { visitor: true, daily: isNewDay || !isBeatable, unbeatable: !isBeatable }[forgets];
  if (isDue) replaceCards([], true);
  learner.load();
}

/** Leave no trace of the last visitor, but for the lessons. */
function makeReady() {
  for (const dialog of all("dialog")) dialog.close();
  for (const form of all("form")) form.reset();
  for (const details of all("details")) details.open = false;
  $("hints").checked = false;
  location.replace("#ttt");
  guessing.startAfresh();
  adding.startAfresh();
  clearNotices();
  loadLearner();
  $("page").scrollTo(0, 0);
}

function eachSecond() {
  const overdue = ++secondsAlone - Number(settings().idle);
  if (state === "playing") {
    if (isRecordOld()) loadLearner();
    if (secondsAlone % SECONDS_FOR_A_TURN === 0) send("demonstrate");
  } else if (overdue >= SECONDS_TO_ANSWER) {
    state = "playing";
    makeReady();
    $("invitation").showModal();
  } else if (overdue >= 0) {
    state = "asking";
    setText($("seconds-left"), count(SECONDS_TO_ANSWER - overdue, "second"));
    if (!$("still-there").open) $("still-there").showModal();
  }
}

/**
 * The touch that answers the question, or ends its own play, does nothing else.
 * @param {Event} event
 */
function onTouch({ isTrusted }) {
  if (!isTrusted) return; // The page has pressed one of its own buttons.
  if (state === "playing") makeReady();
  $("still-there").close();
  [state, secondsAlone] = ["visited", 0];
}

/** @param {Event} event */
const refuse = (event) => event.preventDefault();

/** Turn the page into an exhibit. */
export function startKiosk() {
  document.body.classList.add("kiosk");
  addAllScreenKeys();
  admitDocents(() => {
    replaceCards([], true);
    learner.load();
  });
  recoverFromStops();
  if (turnDay() && settings().forgets === "daily") replaceCards([], true);
  on("hello", () => setInterval(eachSecond, 1000));
  on("lessons", ({ beatable }) => (isBeatable = beatable !== false));
  on("punched", ({ lesson, beatable }) => {
    isBeatable = beatable !== false;
    countDefeat(lesson.card);
  });
  addEventListener("pointerdown", (event) => state === "visited" && onTouch(event), true);
  for (const type of ["click", "keydown"]) addEventListener(type, onTouch, true);
  for (const type of ["contextmenu", "dragstart"]) addEventListener(type, refuse);
  addEventListener("click", (event) => {
    const link = targetOf(event).closest("a");
    if (!link) return;
    event.preventDefault(); // With no history, a swipe cannot go back.
    location.replace(link.hash);
  });
}
