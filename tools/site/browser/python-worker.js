// Runs one tab's Python under Pyodide. The page's end is in-browser.js.
// It posts {progress} while it loads, then {replies} as JSON text, and {failure} if it must give up.

const plainFetch = fetch;
let bytesLoaded = 0;
/** @type {Host} */
let host;
/** @type {number | undefined} */
let tickTimer;

/** @param {unknown} error */
function fail(error) {
  const text = error instanceof Error ? error.message : String(error);
  postMessage({ failure: text.trim().split("\n").at(-1) }); // A traceback ends with its cause.
  if (host) console.error(text);
}

/** @param {ReadableStream<Uint8Array>} body */
async function reportProgress(body) {
  const reader = body.getReader();
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    bytesLoaded += part.value.length;
    postMessage({ progress: bytesLoaded / DOWNLOAD_BYTES });
  }
}

/**
 * Fetch a file, and report its progress or its absence. Pyodide itself reports neither.
 * @type {typeof fetch}
 */
async function watchedFetch(address, options) {
  const response = await plainFetch(address, options).catch(() => Response.error());
  const body = response.ok && response.clone().body;
  if (body) reportProgress(body).catch(fail);
  else fail(`the file ${String(address).split("/").at(-1)} could not be fetched`);
  return response;
}

/** @returns {Promise<Host>} */
async function startPython() {
  globalThis.fetch = watchedFetch;
  const archive = watchedFetch("python.zip").then((response) => response.arrayBuffer());
  const { loadPyodide } = await import(new URL("pyodide/pyodide.mjs", location.href).href);
  const pyodide = await loadPyodide({
    env: { IBM1620_CACHE_DIR: "/python/cache", IBM1620_DATA_DIR: "/data", IBM1620_MIRROR: MIRROR },
  });
  if ((await archive).byteLength !== ARCHIVE_BYTES) {
    throw new Error(
      "the file python.zip is cut short, or is from another build. Reload to try again",
    );
  }
  pyodide.unpackArchive(await archive, "zip", { extractDir: "/python" });
  globalThis.fetch = plainFetch;
  pyodide.runPython("import sys; sys.path.insert(0, '/python')");
  return pyodide.pyimport("ibm1620.web.in_browser").Host();
}

/**
 * Post the replies, and set the timer for the next tick. Requests get their turn between ticks.
 * @param {string} replies
 */
function answer(replies) {
  if (replies !== "[]") postMessage({ replies });
  clearTimeout(tickTimer);
  const seconds = host.delay();
  if (seconds !== undefined) tickTimer = setTimeout(() => answer(host.tick()), seconds * 1000);
}

addEventListener("error", (event) => {
  event.preventDefault();
  fail(event.error ?? event.message);
});
startPython()
  .then((started) => {
    host = started;
    addEventListener("message", ({ data }) => answer(host.receive(data)));
    answer(host.greeting());
  })
  .catch(fail);
