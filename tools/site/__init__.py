"""Builds site/, the page as static files that need no server: `python -m tools.site`.

__main__      the steps, in order
processor     the processor, compiled to WebAssembly
runtime       Pyodide, and the Python that it runs
precompile    bytecode and the parser's tables. It runs inside Pyodide, by run_python.mjs
page          the page's own files, and the service worker that keeps the site for use offline
manual        the manual's pages
library       a museum's own copies of the library's files
notices       the licences of what the site holds
browser/      the scripts that only the site has
"""
