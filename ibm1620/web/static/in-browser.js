// The static site's transport: the Python runs in this browser, in a worker, with no server.

import { $, find } from "./dom.js";

const MOST_SILENT_SECONDS = 60;

/**
 * Start the Python. If it cannot start, or fails later, a "closed" reply says why.
 * @param {(replies: Message[]) => void} deliver
 * @returns {(request: Message) => void} Sends a request, or drops it if the Python is not running.
 */
export function open(deliver) {
  /** @type {Worker | undefined} */
  let worker;
  /** @type {"loading" | "running" | "closed"} */
  let state = "loading";
  /** @type {number | undefined} */
  let timeLimit;
  const rooms = find(document.body, "main");
  rooms.inert = true; // What a visitor did before the start would be lost.

  /** @param {"running" | "closed"} next */
  function endLoading(next) {
    state = next;
    clearTimeout(timeLimit);
    $("loading").hidden = true;
    rooms.inert = false;
  }

  /** @param {string} cause */
  function close(cause) {
    if (state === "closed") return;
    const text =
      state === "loading"
        ? `The 1620 cannot start: ${cause}.`
        : `The 1620 has failed: ${cause}. Your lessons and sources are kept.`;
    endLoading("closed");
    worker?.terminate();
    deliver([{ type: "closed", text }]);
  }

  function restartTimeLimit() {
    clearTimeout(timeLimit);
    const cause = `loading has made no progress for ${MOST_SILENT_SECONDS} seconds`;
    timeLimit = setTimeout(() => close(cause), MOST_SILENT_SECONDS * 1000);
  }

  /** @param {MessageEvent<{progress?: number, replies?: string, failure?: string}>} event */
  function receive({ data: { progress, replies, failure } }) {
    if (failure !== undefined) close(failure);
    if (progress !== undefined && state === "loading") {
      $("loading-progress").setAttribute("value", String(progress));
      restartTimeLimit();
    }
    if (replies !== undefined && state === "loading") {
      endLoading("running");
      keepForOffline();
    }
    if (replies !== undefined && state === "running") deliver(JSON.parse(replies));
  }

  if (globalThis.WebAssembly) {
    worker = new Worker("python-worker.js", { type: "module" });
    worker.onmessage = receive;
    worker.onerror = () => close("the file python-worker.js could not be run");
    restartTimeLimit();
  } else {
    queueMicrotask(() => close("this browser has no WebAssembly, or has it turned off"));
  }
  return (request) => {
    if (state === "running") worker?.postMessage(JSON.stringify(request));
  };
}

/** Have the browser keep the site. It may refuse, as it does without HTTPS; the page still works. */
function keepForOffline() {
  navigator.serviceWorker?.register("service-worker.js").catch(console.warn);
}
