// The docent's box: an exhibit's settings and its lessons, behind a long press and a code.

import { textOf } from "./decks.js";
import { $, count, find, onSubmit, setText } from "./dom.js";
import { download } from "./files.js";
import { record } from "./kiosk-day.js";
import { storedCards } from "./lessons.js";
import { loadShared, parsed, store } from "./store.js";

const KEY = "kiosk/settings";
const HOLD_SECONDS = 3;
const USUAL = { idle: "60", forgets: "daily", code: "1620" };

/** @returns {typeof USUAL} `idle` is in seconds. */
export const settings = () => ({ ...USUAL, ...parsed(loadShared(KEY)) });

/** @param {boolean} isUnlocked */
function show(isUnlocked) {
  const { idle, forgets } = settings();
  [$("idle-time").value, $("forgets").value] = [idle, forgets];
  [$("docent-code").value, $("docent-objection").textContent] = ["", ""];
  $("docent-code").type = isUnlocked ? "text" : "password";
  setText($("docent-code-label"), isUnlocked ? "A new code, if you want one" : "Code");
  const [inUse, today] = [storedCards(), record().cards].map(({ length }) => count(length, "card"));
  setText($("docent-lessons"), `It is playing with ${inUse}, and has punched ${today} today.`);
  $("docent").classList.toggle("unlocked", isUnlocked);
  $("docent").showModal();
}

/**
 * Let a docent open the box from now on.
 * @param {() => void} forget Makes the learner forget its lessons.
 */
export function admitDocents(forget) {
  const nameplate = find(document.body, ".nameplate");
  /** @type {number | undefined} */
  let holding;
  nameplate.addEventListener("pointerdown", () => {
    clearTimeout(holding);
    holding = setTimeout(() => show(false), 1000 * HOLD_SECONDS);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => clearTimeout(holding));
  }
  onSubmit(find($("docent"), "form"), () => {
    const typed = $("docent-code").value;
    if ($("docent").classList.contains("unlocked")) {
      const code = typed || settings().code;
      store(KEY, JSON.stringify({ idle: $("idle-time").value, forgets: $("forgets").value, code }));
      $("docent").close();
    } else {
      show(typed === settings().code);
      if (typed !== settings().code) setText($("docent-objection"), "That is not the code.");
    }
  });
  $("docent-cancel").addEventListener("click", () => $("docent").close());
  $("docent-forget").addEventListener("click", () => {
    forget();
    show(true);
  });
  $("docent-download").addEventListener("click", () => {
    const { date, cards } = record();
    download(`lessons-${date}.txt`, textOf(cards));
  });
  if (new URLSearchParams(location.search).has("docent")) {
    history.replaceState(null, "", "?kiosk"); // So that a reload does not open it for a visitor.
    show(true);
  }
}
