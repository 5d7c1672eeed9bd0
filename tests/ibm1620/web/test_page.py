"""The page, end to end, in headless Chromium."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from ibm1620 import assemble, read_lessons
from ibm1620.web.protocol import LARGEST_UPLOAD

pytestmark = pytest.mark.page

ROOMS = ["ttt", "fortyfour", "jotto", "console", "workshop"]
ENDLESS = "START B START\n DEND START\n"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def square(page, name):
    return page.locator(f'[data-square="{name}"]')


def play(page, squares):
    for name in squares:
        square(page, name).click()
        expect(square(page, name)).to_have_attribute("data-mark", "X")


def choose_file(page, label, name, content):
    with page.expect_file_chooser() as chooser:
        button(page, label).click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def drop(page, selector, name, content):
    transfer = page.evaluate_handle(
        """([name, bytes]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [name, list(content)],
    )
    page.dispatch_event(selector, "drop", {"dataTransfer": transfer})


def new_work(page, language="SPS"):
    button(page, "New").click()
    button(page, language).click()
    expect(page.locator("#sources")).to_have_value(re.compile("^new"))
    expect(page.locator("#source")).to_be_focused()


def downloaded(page, label):
    with page.expect_download() as download:
        button(page, label).click()
    return download.value.path().read_text()


def test_it_loses_punches_remembers_and_is_brainwashed(visit):
    page = visit()
    page.emulate_media(reduced_motion="no-preference")
    play(page, "9174")
    expect(page.locator("#sheet-ttt")).to_contain_text("YOUR PLAY 4 YOU WIN")
    card = page.get_by_role("img", name="A punched card: Q5246J‡")
    expect(card.locator(".column").first.locator("rect")).to_have_count(2)  # Q is 11 and 8.
    expect(page.locator("#ways")).to_have_text("165")
    assert downloaded(page, "Download cards").startswith("Q5246J|")

    page.reload()
    expect(card).to_be_visible()
    play(page, "91")
    expect(square(page, 3)).to_have_accessible_name("Square 3, free, O is forbidden by card 1")

    button(page, "Brainwash").click()
    expect(page.locator("#lesson-count")).to_have_text("0 lessons")
    expect(page.locator("#sheet-ttt")).to_contain_text("4901302")
    page.reload()
    expect(page.locator("#lesson-count")).to_have_text("0 lessons")
    play(page, "91")
    expect(square(page, 3)).to_have_attribute("data-mark", "O")

    page.select_option("#deck", "aside/1")
    button(page, "Feed").click()
    expect(card).to_be_visible()


def test_the_hints_lead_to_a_win(visit):
    page = visit()
    page.get_by_label("Show me how to win").check()
    for _ in range(4):
        name = page.locator(".hinted").get_attribute("data-square")
        play(page, name)
    expect(page.locator("#say")).to_contain_text("You win!")


def test_feeding_and_training(visit):
    page = visit()
    page.select_option("#deck", "unbeatable")
    button(page, "Feed").click()
    expect(page.locator("#ways")).to_have_text("0")
    choose_file(
        page, "Feed a file…", "most.txt", "\r\n".join(read_lessons("trained")[:85]).encode()
    )
    expect(page.locator("#lesson-count")).to_have_text("85 lessons")
    button(page, "Train it").click()
    expect(page.locator("#say")).to_contain_text("The trainer can win no more.")
    page.reload()
    expect(page.locator("#lesson-count")).to_have_text("86 lessons")


def test_a_bad_deck_is_refused_and_nothing_is_lost(visit, tmp_path):
    page = visit()
    play(page, "9174")
    choose_file(page, "Feed a file…", "bad.txt", b"Q5246J|\nQ52X6J|\n")
    expect(page.locator("#notice")).to_contain_text("bad.txt, card 2, column 4")
    (tmp_path / "big.txt").write_bytes(b" " * (LARGEST_UPLOAD + 1))
    with page.expect_file_chooser() as chooser:
        button(page, "Feed a file…").click()
    chooser.value.set_files(tmp_path / "big.txt")
    expect(page.locator("#notice")).to_contain_text(
        "big.txt: an upload may have at most 32,000,000"
    )
    expect(page.locator("#lesson-count")).to_have_text("1 lesson")
    page.get_by_role("link", name="Console").click()
    drop(page, "#room-console", "manual.pdf", b"%PDF-1.4\n")
    expect(page.locator("#notice")).to_contain_text("manual.pdf: this is a PDF document")


def test_damaged_kept_lessons_are_set_aside(visit):
    page = visit()
    page.evaluate("sessionStorage['ibm1620/1/lessons'] = 'Q5246J|\\nOOPS\\n'")
    page.reload()
    expect(page.locator("#notice")).to_contain_text("card 2, column 2")
    expect(page.locator("#deck")).to_contain_text(": 2 cards")
    play(page, "5")


def test_what_version_1_stored_opens(visit):
    page = visit()
    stored = {
        "lessons": "Q5246J|\n",
        "aside/1": "K56983|\n",
        "source/mine.sps": ENDLESS,
        "source/old.f": "      STOP\n      END\n",
        "data-cards": "12\n",
        "open": "mine.sps",
    }
    for key, text in stored.items():
        page.evaluate("([key, text]) => localStorage['ibm1620/1/' + key] = text", [key, text])
    page = visit()
    expect(page.locator("#lesson-count")).to_have_text("1 lesson")
    expect(page.locator("#deck")).to_contain_text("Set aside 1: 1 card")
    expect(page.locator("#source")).to_have_value(ENDLESS)
    page.get_by_role("link", name="Workshop").click()
    expect(page.locator("#data-cards")).to_have_value("")
    page.select_option("#sources", "old.f")
    expect(page.locator("#data-cards")).to_have_value("12\n")


def test_two_tabs_keep_their_own_lessons_and_a_third_gets_both(visit):
    first, second = visit(), visit()
    play(first, "9174")
    play(second, "1879")
    expect(second.locator("#lesson-count")).to_have_text("1 lesson")
    first.reload()
    expect(first.get_by_role("img", name="Q5246J")).to_be_visible()
    expect(first.locator("#lesson-count")).to_have_text("1 lesson")
    expect(first.locator("#notice")).to_contain_text("Another tab has left different lessons: 2")
    third = visit()
    expect(third.locator("#lesson-count")).to_have_text("2 lessons")
    button(first, "Brainwash").click()
    expect(first.locator("#lesson-count")).to_have_text("0 lessons")
    third.reload()
    expect(third.locator("#lesson-count")).to_have_text("2 lessons")


def test_two_tabs_that_edit_one_source_lose_neither_version(visit):
    first, second = visit("workshop"), visit("workshop")
    second.fill("#source", "* SECOND")
    first.wait_for_function("() => localStorage['ibm1620/1/source/first.sps']")
    first.fill("#source", "* FIRST")
    first.select_option("#sources", "first-2.sps")
    expect(first.locator("#source")).to_have_value("* SECOND")


def test_a_double_click_does_not_clear_a_win(visit):
    page = visit()
    play(page, "917")
    square(page, 4).dblclick()
    expect(page.locator(".in-line")).to_have_count(3)
    expect(page.locator("#sheet-ttt")).to_have_text(re.compile(r"YOU WIN\sNEW GAME\sYOUR PLAY $"))


def test_the_guessing_games(visit):
    page = visit("fortyfour")
    button(page, "The published game").click()
    page.keyboard.type("6678\n")
    expect(page.locator("#sheet-fortyfour")).to_contain_text("6678   COUNT 44")
    page.get_by_role("link", name="JOTTO").click()
    page.fill("#word", "apple")
    button(page, "Keep").click()
    page.keyboard.type("n\n")
    expect(page.locator("#sheet-jotto")).to_contain_text("MY GUESS IS")
    expect(page.locator("#advice")).to_contain_text("and your APPLE share")


def test_looking_inside_shows_the_line_that_waits(visit):
    page = visit()
    play(page, "9")
    button(page, "Look inside").click()
    expect(page.locator(".line.current")).to_contain_text("RATY")
    page.keyboard.type("1\n")
    expect(page.locator("#sheet-typewriter")).to_contain_text("YOUR PLAY 1   MY PLAY IS 3")
    expect(page.locator("#sheet-ttt")).not_to_contain_text("MY PLAY IS 3")


def test_loading_a_deck_by_the_keys(visit):
    page = visit("console")
    button(page, "To the hopper").click()
    expect(page.locator("#report")).to_have_text("Core is empty. Press LOAD.")
    button(page, "Load").click()
    expect(page.locator("#report")).to_contain_text("halted")
    page.get_by_role("switch", name="Program switch 1").check()
    button(page, "Start").click()
    expect(page.locator("#sheet-typewriter")).to_contain_text("PUSH START")
    button(page, "Start").click()
    expect(page.locator("#indicators")).to_contain_text("No feed: on")
    drop(page, "#room-console", "lessons.txt", b"Q5246J|\n")
    expect(page.locator("#sheet-typewriter")).to_contain_text("YOUR PLAY")
    expect(page.locator("#keys")).to_be_focused()


def test_inserting_a_program_that_types_a_flag(visit):
    page = visit("console")
    button(page, "Insert").click()
    expect(page.locator("#keys")).to_be_focused()
    page.keyboard.type("38000140010048~7|")
    button(page, "Release").click()
    button(page, "Start").click()
    expect(page.locator("#sheet-typewriter .flagged")).to_have_count(2)
    expect(page.locator("#report")).to_contain_text("halted")
    button(page, "Start").click()
    expect(page.locator("#indicators")).to_contain_text("Check stop: on")
    button(page, "Reset").click()
    expect(page.locator("#indicators")).to_contain_text("Check stop: off")


def test_a_dropped_tape_boots_and_punches(visit):
    page = visit("console")
    program = assemble("GO WNCD N\n WNPT N\n H\nN DSC 3,42@\n DEND GO")
    drop(page, "#room-console", "p.pt", program.tape())
    expect(page.locator("#report")).to_contain_text("halted")
    button(page, "Start").click()
    expect(page.locator("#stacker-count")).to_have_text("1 card")
    expect(page.locator("#tape-punched")).to_have_text("Punch: 3 frames")
    page.select_option("#what", "cards")
    assert downloaded(page, "Download").startswith("42|")


def test_an_error_is_shown_in_place_and_mended(visit):
    page = visit("workshop")
    page.fill(
        "#source", "     START WATYHELO\n           H\n     HELLO DAC 3,HI@\n           DENDSTART"
    )
    expect(page.locator(".line em")).to_have_text("HELO is not defined")
    page.get_by_role("button", name="did you mean HELLO").click()
    expect(page.locator("#caret")).to_have_text("Line 1, column 16")
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("L")
    expect(page.locator("#verdict")).to_have_text("No errors.")
    page.reload()
    expect(page.locator("#source")).to_have_value(re.compile("WATYHELLO"))
    button(page, "Assemble and run").click()
    expect(page.locator("#sheet-typewriter")).to_have_text("HI")


def test_tab_keeps_to_the_columns_and_escape_leaves(visit):
    page = visit("workshop")
    page.fill("#source", "")
    for field in "GO", "B", "GO\n", "", "DENDGO":
        page.keyboard.press("Tab")
        page.keyboard.type(field)
    expect(page.locator("#source")).to_have_value("     GO    B   GO\n           DENDGO")
    page.keyboard.press("Home")
    page.keyboard.type("     *\n")
    expect(page.locator("#source")).to_have_value(re.compile(r"\*\n {11}DENDGO"))
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator("#source")).not_to_be_focused()


def test_breakpoints_stepping_back_and_fields(visit):
    page = visit("workshop")
    lit, n = page.locator(".line.current"), page.locator("#fields tr", has_text=re.compile("^N"))
    page.locator('.gutter [data-line="14"]').click()
    button(page, "Assemble and run").click()
    expect(lit).to_contain_text("CM  N,12")
    expect(n.locator("td").last).to_have_text("2")
    button(page, "Step back").click()
    expect(lit).to_contain_text("AM  N,1")
    expect(n.locator("td").last).to_have_text("1")
    expect(page.locator("#sheet-typewriter")).to_contain_text("001")
    page.keyboard.press("F7")
    expect(page.locator("#sheet-typewriter")).not_to_contain_text("001")
    n.click()
    page.fill("#value", "11")
    button(page, "Set").click()
    for _ in range(2):
        button(page, "Continue").click()
    expect(page.locator("#sheet-typewriter")).to_contain_text("144")
    page.locator("#core").press("ArrowRight")
    expect(page.locator("#place")).to_contain_text("(line 14)")


def test_a_runaway_freezes_nothing(visit):
    runaway, other = visit("workshop"), visit()
    runaway.fill("#source", "START DNTY 0\n B START\n DEND START\n")
    button(runaway, "Assemble and run").click()
    expect(runaway.locator("#report")).to_have_text("Running.")
    play(other, "9174")
    expect(other.locator("#lesson-count")).to_have_text("1 lesson")
    button(runaway, "Stop").click()
    expect(runaway.locator("#report")).to_contain_text("Paused.")


def test_markup_is_shown_as_text(visit):
    page, markup = visit("workshop"), "<b id=planted>x</b>"
    drop(page, "#room-workshop", f"{markup}.sps", f"* {markup}\n B {markup}\n DEND".encode())
    expect(page.locator(".backdrop")).to_contain_text(f"* {markup}")
    expect(page.locator("#sources")).to_have_value(f"{markup}.sps")
    drop(page, "#room-workshop", markup, b"<")
    expect(page.locator("#notice")).to_contain_text(markup)
    expect(page.locator("#planted")).to_have_count(0)


def test_a_game_by_the_keyboard_alone(visit):
    page = visit()
    while page.evaluate("document.activeElement.dataset.square") != "1":
        page.keyboard.press("Tab")
    for key in "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "Enter", "1", "7", "4":
        page.keyboard.press(key)
    expect(page.get_by_role("status").filter(has_text="You win!")).to_be_visible()


@pytest.mark.parametrize("width", [768, 1024])
def test_every_room_fits_a_tablet_and_names_its_controls(visit, width):
    page = visit()
    page.set_viewport_size({"width": width, "height": 1024})
    for room in ROOMS:
        page.click(f'nav [href="#{room}"]')
        expect(page.locator(f"#room-{room}")).to_be_visible()
        assert page.evaluate("document.querySelector('#page').scrollWidth") <= width, room
        tree = page.locator("body").aria_snapshot()
        assert not re.findall(r"- (?:button|textbox|combobox|switch|checkbox|img)\b(?! \").*", tree)


def overlap(one, other):
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in [("x", "width"), ("y", "height")]
    )


@pytest.mark.parametrize("width", [820, 1366])
def test_no_part_slides_under_another_as_a_room_scrolls(visit, width):
    page = visit()
    page.set_viewport_size({"width": width, "height": 700})
    for room in ROOMS:
        page.click(f'nav [href="#{room}"]')
        expect(page.locator(f"#room-{room}")).to_be_visible()
        page.evaluate("document.querySelector('#page').scrollTo(0, 9999)")
        parts = page.locator(":is(.unit, .typewriter, .panel, .table):visible")
        boxes = [part.bounding_box() for part in parts.all()]
        assert len(boxes) > 1, room
        assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)], room
