"""Runs visitors through the unattended exhibit in headless Chromium, and shows its memory.

    python -m benchmarks.kiosk_visitors [VISITORS] [site]

Each beats the learner, and every fifth also tries the other rooms. Then the page's clock is run on,
until it has made ready and played by itself. With `site`, the static site is used.
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.ibm1620.web.conftest import QUIET, serving
from tests.kiosk import open_exhibit, tap_keys, walk_away, walk_up, win_by_the_hints
from tests.static_site import built_site, hosting


def megabytes_of(words, process=Path("/proc/self")):
    """The resident memory of those of our descendants whose command has these words."""
    is_wanted = words.encode() in (process / "cmdline").read_bytes()
    pages = int((process / "statm").read_text().split()[1]) if is_wanted else 0
    children = " ".join(path.read_text() for path in process.glob("task/*/children")).split()
    return pages * 4096 / 1e6 + sum(megabytes_of(words, Path("/proc", one)) for one in children)


def try_the_other_rooms(page):
    """Take one turn in each."""
    for room, keys, reply in ("fortyfour", "1234", "COUNT"), ("jotto", "N", "MY GUESS"):
        page.locator(f'nav [href="#{room}"]').tap()
        tap_keys(page, f"#room-{room}", keys)
        page.get_by_role("button", name="Enter").tap()
        expect(page.locator(f"#sheet-{room}")).to_contain_text(reply)
    page.locator('nav [href="#add"]').tap()
    page.locator("#cycle-end").tap()


def main(visitors, is_static):
    """Print the memory after each tenth of the visitors."""
    host = hosting(built_site()) if is_static else serving()
    with host as url, sync_playwright() as playwright:
        path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        context = browser.new_context(reduced_motion="reduce", has_touch=True)
        expect.set_options(timeout=30_000)
        page = open_exhibit(context, url, "kiosk&docent")
        page.select_option("#idle-time", "15")
        page.get_by_role("button", name="OK").tap()
        tools = context.new_cdp_session(page)
        print("visitors  heap MB  nodes  listeners  renderer MB  worker MB  tally")
        for visitor in range(1, visitors + 1):
            win_by_the_hints(page)
            if visitor % 5 == 0:
                try_the_other_rooms(page)
            walk_away(page, 20)
            walk_up(page)
            if visitor % max(visitors // 10, 1) == 0:
                tools.send("HeapProfiler.collectGarbage")
                heap = tools.send("Runtime.getHeapUsage")["usedSize"] / 1e6
                dom = tools.send("Memory.getDOMCounters")
                print(
                    f"{visitor:8} {heap:8.1f} {dom['nodes']:6} {dom['jsEventListeners']:10}",
                    f"{megabytes_of('--type=renderer'):12.0f} {megabytes_of('web.worker'):10.0f} ",
                    page.inner_text("#beaten"),
                    flush=True,
                )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000, "site" in sys.argv)
