// Gets an exhibit going again, with nobody there, when a game stops or the machine is lost.

import * as guessing from "./guessing.js";
import * as learner from "./learner.js";
import { on, onSending } from "./link.js";

const SECONDS_FOR_A_REPLY = 60;
const SECONDS_BETWEEN_TRIES = 5;
/** The requests that are sure to be answered. */
const ANSWERED = [
  "ttt",
  "square",
  "new-game",
  "demonstrate",
  "answer",
  "jotto",
  "fortyfour",
  "sum",
];

let isReloading = false;

/** Reload the page as soon as that will work. Too soon, and the browser's own error would stay. */
function reloadWhenPossible() {
  if (isReloading) return; // A second reload would cut the first short.
  isReloading = true;
  setTimeout(async function tryNow() {
    const response = await fetch(location.pathname, { cache: "no-store" }).catch(() => null);
    if (response?.ok) location.reload();
    else setTimeout(tryNow, 1000 * SECONDS_BETWEEN_TRIES);
  }, 1000 * SECONDS_BETWEEN_TRIES);
}

/** Watch for stops from now on. */
export function recoverFromStops() {
  /** @type {number | undefined} */
  let deadline;
  onSending((request) => {
    if (!ANSWERED.includes(request)) return;
    deadline ??= setTimeout(reloadWhenPossible, 1000 * SECONDS_FOR_A_REPLY);
  });
  for (const type of /** @type {const} */ (["board", "typed", "cycles", "refused"])) {
    on(type, () => {
      clearTimeout(deadline);
      deadline = undefined;
    });
  }
  on("closed", reloadWhenPossible);
  on("refused", ({ request, stopped }) => {
    if (!stopped || request === "ttt") return;
    if (["answer", "fortyfour-key"].includes(request)) guessing.startAfresh();
    else learner.load();
  });
}
