// Runs a script in Pyodide, with two folders of this computer as its /python and /site:
// node run_python.mjs PYODIDE SCRIPT PYTHON SITE

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [pyodideFolder, script, python, site] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodideFolder}/pyodide.mjs`));
const pyodide = await loadPyodide({
  env: {
    PYTHONPATH: "/python",
    IBM1620_CACHE_DIR: "/python/cache",
    PYTHONHASHSEED: "0",
    PYTHONNODEBUGRANGES: "1", // Bytecode is much smaller without its columns.
  },
});
pyodide.mountNodeFS("/python", python);
pyodide.mountNodeFS("/site", site);
try {
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
  pyodide.runPython(readFileSync(script, "utf8"));
} catch (error) {
  console.error(error.message); // Left alone, Node would also print all of Pyodide's source.
  process.exitCode = 1;
}
