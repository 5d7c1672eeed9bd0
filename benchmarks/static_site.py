"""Measures the static site in Chromium, after `make site`: python benchmarks/static_site.py

Each figure is the best CPU time of its rounds. It works only on Linux, where /proc gives the time
of each thread. The final cores in the browser must equal the native ones.
"""

import shutil
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from against_simh import HERE, time_ibm1620
from playwright.sync_api import sync_playwright

import ibm1620

sys.path.append(str(HERE.parent))
from tests.static_site import SITE, START_PATIENCE, hosting

VISITS, ROUNDS = 3, 7
WORKER = "DedicatedWorker"
# The page's own Python is private to its script, so the workloads get another in the same worker.
START_PYTHON = """async () => {
    const { loadPyodide } = await import(new URL("pyodide/pyodide.mjs", location.href));
    globalThis.pyodide = await loadPyodide({ env: { IBM1620_CACHE_DIR: "cache" } });
    pyodide.unpackArchive(await (await fetch("python.zip")).arrayBuffer(), "zip");
    pyodide.runPython("import ibm1620, zlib");
}"""


def cpu_seconds(browser, thread_name=""):
    """Return the CPU seconds so far of the browser's threads whose names begin so."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    if not thread_name:
        return sum(process["cpuTime"] for process in processes)
    nanoseconds = 0
    for process in processes:
        for thread in Path(f"/proc/{process['id']}/task").glob("*"):
            with suppress(OSError):  # The thread has ended.
                if (thread / "comm").read_text().startswith(thread_name):
                    nanoseconds += int((thread / "schedstat").read_text().split()[0])
    return nanoseconds / 1e9


def first_visit(browser, address):
    """Open the site, and return the page once its board can be played."""
    page = browser.new_page(service_workers="block")
    page.goto(address)
    page.locator("#sheet-ttt", has_text="YOUR PLAY").wait_for(timeout=START_PATIENCE)
    return page


def time_start(browser, address):
    """Return the CPU seconds to a playable board: of Python's thread, and of the whole browser."""
    began = cpu_seconds(browser)
    with first_visit(browser, address):
        return cpu_seconds(browser, WORKER), cpu_seconds(browser) - began


def compare(browser, worker, name):
    """Time one workload here and in the browser, and print its row of the table."""

    def python(code):
        return worker.evaluate("code => pyodide.runPython(code)", code)

    source = (HERE / f"{name}.sps").read_text()
    program, native, site = ibm1620.assemble(source), [], []
    for _ in range(ROUNDS):
        seconds, core, _ = time_ibm1620(program)
        native.append(seconds)
        python(f"machine = ibm1620.Machine(); machine.load(ibm1620.assemble({source!r}))")
        began = cpu_seconds(browser, WORKER)
        python("stop = machine.run()")
        site.append(cpu_seconds(browser, WORKER) - began)
        assert python("zlib.crc32(bytes(machine.core))") == zlib.crc32(core), "the cores differ"
    print(f"{name:8} {min(native):8.3f} s {min(site):8.3f} s {min(site) / min(native):8.1f}")


def main():
    """Print the time to start, and the table of workloads."""
    path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with hosting(SITE) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        starts = [time_start(browser, address) for _ in range(VISITS)]
        python, whole = map(min, zip(*starts, strict=True))
        print(f"To a playable board: Python's thread {python:.1f} s, the browser {whole:.1f} s")
        [worker] = first_visit(browser, address).workers
        worker.evaluate(START_PYTHON)
        print(f"{'workload':8} {'native':>10} {'site':>10} {'ratio':>8}")
        for name in "short", "long", "muldiv":
            compare(browser, worker, name)


if __name__ == "__main__":
    main()
