"""The page keeps up with the machine, and its paper and notices can be read."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.page

TYPE_ALL_CORE = "350000000100480000000000"
TYPE_FOR_EVER = "380002400100490000000000~00123|"
PRINT_ONCE = "380002400900480000000000~00123|"
PHONE = {"width": 390, "height": 844}
IS_CUT = "paper => paper.scrollWidth > paper.clientWidth"
IS_AT_END = "paper => paper.scrollHeight - paper.scrollTop - paper.clientHeight < 2"


def insert(page, digits, speed="full"):
    page.emulate_media(reduced_motion="no-preference")
    page.select_option("#speed", speed)
    page.click("[data-key=insert]")
    page.fill("#keys", digits)
    page.press("#keys", "Enter")
    return page.locator("#sheet-typewriter")


def notices(page, script):
    modules = "Promise.all([import('./notices.js'), import('./questions.js')])"
    page.evaluate(f"{modules}.then(([{{notify, showError}}, {{ask}}]) => {{ {script} }})")


def wait_until_at_end(paper):
    paper.page.wait_for_function(IS_AT_END, arg=paper.element_handle())


def test_stop_at_real_speed_leaves_nothing_to_be_typed(visit):
    page = visit("console")
    paper = insert(page, TYPE_ALL_CORE, "real")
    expect(paper).to_contain_text(re.compile(r"480000000000\D*35"))
    assert len(paper.text_content()) < 1000
    page.click("[data-key=stop]")
    expect(page.locator("#report")).not_to_have_text("Running.")
    assert len(paper.text_content()) > 19_000


def test_a_change_of_speed_reaches_the_record_being_typed(visit):
    page = visit("console")
    paper = insert(page, TYPE_ALL_CORE, "real")
    expect(paper).to_contain_text(re.compile(r"480000000000\D*35"))
    page.select_option("#speed", "10")
    expect(paper).to_contain_text(re.compile(r"(0{80}\s+){4}"))
    assert len(paper.text_content()) < 19_000
    expect(page.locator("#report")).to_have_text("Running.")


def test_a_flood_of_typing_can_be_scrolled_back_and_stopped(visit):
    page = visit("console")
    paper = insert(page, TYPE_FOR_EVER)
    expect(paper.locator(".block-of-lines").nth(5)).to_be_attached()
    paper.hover()
    page.mouse.wheel(0, -600)
    page.wait_for_function(f"paper => !({IS_AT_END})(paper)", arg=paper.element_handle())
    for _ in range(3):
        progress = page.locator("#progress")
        expect(progress).not_to_have_text(progress.text_content())
    assert not paper.evaluate(IS_AT_END)
    page.click("[data-key=stop]")
    expect(page.locator("#report")).to_contain_text("Paused")
    paper.hover()
    page.mouse.wheel(0, paper.evaluate("paper => paper.scrollHeight"))
    wait_until_at_end(paper)


def test_the_paper_shows_80_columns(visit):
    page = visit("console")
    page.set_viewport_size({"width": 1280, "height": 800})
    paper = insert(page, TYPE_ALL_CORE)
    expect(paper).to_contain_text("0" * 80)
    for room in ("console", "workshop"):
        page.click(f"nav a[href='#{room}']")
        expect(page.locator(f"#room-{room} #sheet-typewriter")).to_be_visible()
        wait_until_at_end(paper)
        assert not paper.evaluate(IS_CUT), room


def test_flags_are_drawn_in_lines_that_are_scrolled_back_to(visit):
    page = visit("console")
    paper = insert(page, TYPE_FOR_EVER)
    expect(paper.locator(".block-of-lines").nth(5)).to_be_attached()
    page.click("[data-key=stop]")
    expect(page.locator("#report")).to_contain_text("Paused")
    paper.press("Home")
    expect(paper.locator(".block-of-lines").first.locator(".flagged").first).to_be_attached()


def test_the_lines_of_the_games_are_never_cut(visit):
    page = visit()
    for game in ("ttt", "fortyfour", "jotto"):
        page.click(f"nav a[href='#{game}']")
        paper = page.locator(f"#sheet-{game}")
        expect(paper).not_to_be_empty()
        for width in (320, 390, 820):
            page.set_viewport_size({"width": width, "height": 844})
            assert not paper.evaluate(IS_CUT), (game, width)


def test_the_printer_says_when_it_begins(visit):
    page = visit("console")
    page.set_viewport_size(PHONE)
    insert(page, PRINT_ONCE)
    expect(page.get_by_role("button", name="Show the printout")).to_be_visible()
    page.click("nav a[href='#workshop']")
    page.get_by_role("button", name="Show the printout").click()
    expect(page.locator("#sheet-printer")).to_be_in_viewport()


def test_a_refusal_outlasts_later_notices_and_is_in_view(visit):
    page = visit("console")
    page.set_viewport_size(PHONE)
    page.locator("#download").scroll_into_view_if_needed()
    notices(page, "showError('Bad card.'); ['One.', 'Two.', 'Three.'].map((n) => notify(n))")
    expect(page.locator(".notice p")).to_have_text(["Bad card.", "Two.", "Three."])
    expect(page.locator(".notice.refusal")).to_be_in_viewport(ratio=1)
    page.locator("#closed").evaluate("banner => banner.hidden = false")
    expect(page.locator("#closed")).to_be_in_viewport(ratio=1)


def test_a_button_in_a_notice_outlasts_other_clicks(visit):
    page = visit("console")
    notices(page, "notify('Deleted.', {label: 'Undo', action: () => notify('Restored.')})")
    page.click("[data-key=reset]")
    page.locator("#notice").get_by_role("button", name="Undo").click()
    expect(page.locator(".notice p")).to_have_text(["Restored."])


def test_a_question_is_agreed_to_only_by_its_button(visit):
    page = visit()
    question = "ask('Sure?', 'Do it').then((yes) => notify('Answer: ' + yes))"
    notices(page, question)
    page.keyboard.press("Escape")
    expect(page.locator("#notice")).to_contain_text("Answer: false")
    notices(page, question)
    page.get_by_role("button", name="Do it").click()
    expect(page.locator("#notice")).to_contain_text("Answer: true")
