"""The three games, in the browser."""

import pytest
from playwright.sync_api import expect

from tests.ibm1620.web.test_page import button, play, square
from tests.static_site import START_PATIENCE

pytestmark = pytest.mark.page

PHONE = {"width": 390, "height": 844}


def test_a_visitor_sees_the_lesson_act_and_brainwash_undo_it(visit):
    page = visit()
    page.set_viewport_size(PHONE)
    say = page.locator("#say")
    play(page, "9174")
    expect(say).to_contain_text("Now play 9, 1 again")
    for shown in say, page.locator("#stack"), page.locator("#lesson"):
        expect(shown).to_be_in_viewport(ratio=0.95)
    square(page, 9).click()
    expect(say).to_contain_text("It played 5")
    page.keyboard.press("1")
    expect(say).to_contain_text("card 1 forbids 3")

    button(page, "Brainwash").click()
    expect(say).to_contain_text("Play 9, 1, 7, 4 and it will lose")
    expect(say).to_be_in_viewport(ratio=0.95)
    expect(page.locator("#notice")).to_contain_text("Set aside in the list of decks: 1 card")
    button(page, "Undo").click()
    expect(page.locator("#lesson-count")).to_have_text("1 lesson")


def test_the_end_of_training_is_in_view_and_leaves_no_refusal(visit):
    page = visit()
    page.set_viewport_size(PHONE)
    button(page, "Train it").click()
    expect(page.locator("#say")).to_contain_text("Stop the training to play")
    page.keyboard.press("5")
    button(page, "Stop training").click()
    expect(page.locator("#say")).to_contain_text("Training has stopped")
    expect(page.locator("#say")).to_be_in_viewport(ratio=0.95)
    expect(page.locator(".refusal")).to_have_count(0)


def test_shared_lessons_replace_nothing_until_they_are_fed(visit):
    page = visit()
    page.select_option("#deck", "novice")
    button(page, "Feed").click()
    expect(page.locator("#lesson-count")).to_have_text("10 lessons")
    page.locator("#share-lessons").click()
    expect(page.locator("#share-link")).to_be_visible()
    link = page.locator("#share-link").input_value()
    page.evaluate("localStorage.clear(); localStorage['ibm1620/1/lessons'] = 'Q5246J|\\n'")
    other = page.context.new_page()
    other.goto(link)
    expect(other.locator("#deck")).to_contain_text("10 cards")
    expect(other.locator("#lesson-count")).to_have_text("1 lesson")
    button(other, "Feed them").click()
    expect(other.locator("#lesson-count")).to_have_text("10 lessons")
    expect(other.locator("#deck")).to_contain_text(": 1 card")


def test_a_visitors_version_leaves_the_stored_lessons_alone(visit):
    page = visit()
    play(page, "1879")
    expect(page.locator("#lesson-count")).to_have_text("1 lesson")
    stored = "[localStorage, sessionStorage].map((area) => area['ibm1620/1/lessons'])"
    before = page.evaluate(stored)
    page.get_by_role("link", name="Workshop").click()
    page.select_option("#sources", "ttt.sps")
    page.focus("#source")
    page.keyboard.press("Control+End")
    page.keyboard.type("MY CHANGE")
    button(page, "Play my version").click()
    expect(page.get_by_role("heading", name="Your version")).to_be_visible()
    expect(page.locator("#ways")).to_be_hidden()
    play(page, "9174")
    expect(page.get_by_role("img", name="Q5246J")).to_be_visible()
    assert page.evaluate(stored) == before
    page.get_by_role("link", name="Workshop").click()
    button(page, "Play my version").click()
    button(page, "Cancel").click()
    page.get_by_role("link", name="Tic-tac-toe").click()
    button(page, "Back to the original").click()
    button(page, "Discard").click()
    expect(page.locator("#ways")).to_be_visible()
    expect(page.locator("#lesson-meaning")).to_contain_text("After your 1")
    assert page.evaluate(stored) == before


def test_jotto_adds_a_word_and_keeps_it(visit):
    page = visit("jotto")
    page.set_viewport_size(PHONE)
    expect(page.get_by_label("Your answer")).to_be_in_viewport(ratio=0.95)
    page.fill("#word", "fichu")
    button(page, "Keep").click()
    button(page, "Add FICHU to its words").click()
    expect(page.locator("#advice")).to_contain_text("counted against FICHU")
    button(page, "Start again").click()
    page.keyboard.type("n\n")
    expect(page.locator("#advice")).to_contain_text("and your FICHU share")
    page.fill("#word", "qwert")
    button(page, "Keep").click()
    button(page, "Add QWERT to its words").click()
    expect(page.locator("#notice")).to_contain_text("This game goes on")
    expect(page.locator("#sheet-jotto")).to_contain_text("MY GUESS IS")
    button(page, "Words that you have added…").click()
    button(page, "Delete QWERT").click()
    page.reload()
    expect(page.locator("#sheet-jotto")).to_contain_text("KNOWN 3427", timeout=START_PATIENCE)
    assert "FICHU" not in page.inner_text("#room-jotto")


@pytest.mark.parametrize("size", [(390, 720), (844, 390), (768, 1024)])
def test_the_new_card_and_its_board_are_in_view_at_every_size(visit, size):
    page = visit()
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    page.emulate_media(reduced_motion="no-preference")
    play(page, "9174")
    expect(page.locator("#lesson-board")).to_have_text("X2O4O678X")
    expect(page.locator("#lesson-board i").nth(2)).to_have_class("mistake")
    for part in "#stack", "#lesson", "#say":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95)
    expect(page.locator("#ttt-time")).to_contain_text("would have taken")
    button(page, "Train it").click()
    for part in "#board", "#stop-training":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95)


def test_decks_are_named_and_deleted_and_the_list_shows_the_one_in_use(visit):
    page = visit()
    for _ in range(2):
        page.select_option("#deck", "trained")
        button(page, "Feed").click()
        expect(page.locator("#ways")).to_have_text("0")
        expect(page.locator("#deck")).to_have_value("trained")
        button(page, "Brainwash").click()
        expect(page.locator("#deck")).to_have_value("")
        play(page, "9174")
        expect(page.locator("#lesson-count")).to_have_text("1 lesson")
    expect(page.locator("#deck [value^=aside]")).to_have_count(1)
    button(page, "My things").click()
    page.get_by_role("button", name="Rename Yours of").click()
    page.keyboard.press("Control+a")
    page.keyboard.type("<i>Monday\n")
    expect(page.locator("#deck")).to_contain_text("<i>Monday: 1 card")
    button(page, "Delete <i>Monday: 1 card").click()
    button(page, "Delete").click()
    expect(page.locator("#deck [value^=aside]")).to_have_count(0)
