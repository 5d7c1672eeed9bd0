"""Times the page's STOP key while the machine types, prints or punches as much as it can.

It needs playwright, and chromium on PATH. The time runs from just before the mouse button is
released until the browser has painted the report of the stop.
"""

import shutil
import statistics
import subprocess
import time

from measuring import COMMAND
from playwright.sync_api import expect, sync_playwright

TRIES = 3
SECONDS_RUNNING = 1
SPEEDS = ["real", "100", "full"]
PROGRAMS = {
    "type all core": "350000000100490000000000",
    "type short records": "380002400100490000000000~00123|",
    "type flagged digits": "380002400100490000000000" + "~7" * 70 + "|",
    "print": "380002400900490000000000~00123|",
    "punch": "380002400400490000000000~00123|",
}
WHEN_PAINTED = """() => {
  const report = document.getElementById("report");
  window.painted = new Promise((resolve) => {
    const afterPaint = () => setTimeout(() => resolve(Date.now() / 1000));
    new MutationObserver(() => {
      if (report.dataset.reason !== "running") requestAnimationFrame(afterPaint);
    }).observe(report, { attributes: true });
  });
}"""


def time_stop(page):
    """Let the machine run, press STOP, and return the seconds until the page shows that."""
    expect(page.locator("#report")).to_have_text("Running.")
    page.hover("[data-key=stop]")
    page.mouse.down()
    page.evaluate(WHEN_PAINTED)
    time.sleep(SECONDS_RUNNING)
    pressed = time.time()
    page.mouse.up()
    return page.evaluate("window.painted") - pressed


def time_program(browser, url, digits, speed):
    """Enter a program by hand in a new tab, and return the times of several stops."""
    with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
        page.goto(f"{url}#console")
        expect(page.locator("#report")).to_contain_text("Core is empty")
        page.select_option("#speed", speed)
        page.click("[data-key=insert]")
        page.fill("#keys", digits)
        page.press("#keys", "Enter")
        times = [time_stop(page)]
        while len(times) < TRIES:
            page.click("[data-key=start]")
            times.append(time_stop(page))
        return times


def main():
    """Print the median and the worst time for each program at each speed."""
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    arguments = [*COMMAND, "web", "--port", "0", "--no-browser"]
    expect.set_options(timeout=30_000)
    with (
        subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            url = server.stdout.readline().strip()
            browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
            for name, digits in PROGRAMS.items():
                for speed in SPEEDS:
                    times = time_program(browser, url, digits, speed)
                    median, worst = statistics.median(times), max(times)
                    print(f"{name:20} {speed:5} median {median:.2f} s, worst {worst:.2f} s")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
