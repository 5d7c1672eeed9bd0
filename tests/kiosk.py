"""Visitors to the unattended exhibit, who touch it and walk away. The page's clock is run on."""

from playwright.sync_api import expect

from tests.static_site import START_PATIENCE


def open_exhibit(context, url, query="kiosk"):
    page = context.new_page()
    page.clock.install()
    page.goto(f"{url}?{query}")
    expect(page.locator("#sheet-ttt")).to_contain_text("YOUR PLAY", timeout=START_PATIENCE)
    return page


def tap_keys(page, place, keys):
    for key in keys:
        page.locator(f"{place} .screen-keys").get_by_text(key, exact=True).tap()


def win_by_the_hints(page):
    """Win the very first game."""
    page.locator("#hints").tap()
    while "You win" not in page.inner_text("#say"):
        name = page.locator(".hinted").get_attribute("data-square")
        page.locator(f'[data-square="{name}"]').tap()
        expect(page.locator(f'[data-square="{name}"]')).to_have_attribute("data-mark", "X")
        expect(page.locator("#say .hint")).to_be_visible()
        assert "allows no win" not in page.inner_text("#say") or "You win" in page.inner_text(
            "#say"
        )


def walk_away(page, idle_seconds=60):
    page.clock.run_for(1000 * (idle_seconds + 11))
    expect(page.locator("#invitation")).to_be_visible()


def walk_up(page):
    page.touchscreen.tap(300, 400)
    expect(page.locator("#invitation")).to_be_hidden()
    expect(page.locator("#say")).to_contain_text("Choose a square")
