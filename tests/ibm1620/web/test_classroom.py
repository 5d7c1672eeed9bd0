"""What the page asks for an assignment, for help and for the exhibit, with no browser."""

import re

import pytest

from ibm1620 import grade, read_lessons
from ibm1620.library.catalogue import find_entry
from tests.ibm1620.test_works import CASES, DOUBLE, WRONG, link, work_text
from tests.ibm1620.web.test_tab import FIRST, Page
from tests.support import ROOT, corpus_file

PAUSING = "      PAUSE\n      X=1.\n      PUNCH 1,X\n    1 FORMAT(F4.1)\n      END\n"


@pytest.fixture
def page():
    return Page()


def needs_monitor():
    pack = find_entry("monitor-i").files["pack"]
    corpus_file(pack.repository, pack.path)


def test_check_says_what_the_command_says(page):
    assert not page.ask("grade", name="double.sps", text=WRONG, cases=CASES)
    report = grade(link(work_text(text="", cases=CASES)), link(work_text(text=WRONG, student="S")))
    assert page.latest["graded"]["text"] == report.feedback()["S"].replace(" S:", " double.sps:")
    assert "cannot name files" in page.ask("grade", name="a", text="", cases="[[case]]\nfiles='x'")


def test_a_work_runs_with_its_own_cards_and_switches_and_no_others(page):
    page.run(DOUBLE, cards="12\n", switches="0010")
    assert page.paper == "2̅4"
    assert [n for n in page.latest["console"]["indicators"] if n < 5] == [3]
    page.run(DOUBLE, switches="0000")
    assert page.latest["console"]["reason"] == "no-feed"
    assert not [n for n in page.latest["console"]["indicators"] if n < 5]


def test_a_pause_is_told_only_while_it_lasts_and_the_punch_is_shown(page):
    needs_monitor()
    page.run(PAUSING, name="p.f", ticks=200)
    assert "at a PAUSE" in page.latest["job"]["text"]
    assert page.latest["console"]["remedies"] == ["start"]
    page.ask("key", name="start", ticks=200)
    assert page.latest["job"]["text"] == "p.f has ended."
    assert page.latest["punched-text"]["cards"].strip() == "1.0"


def test_all_that_a_job_lacks_is_wanted_at_once(page, monkeypatch, tmp_path):
    monkeypatch.delenv("IBM1620_CORPUS", raising=False)
    monkeypatch.delenv("IBM1620_NO_DOWNLOADS")
    monkeypatch.setenv("IBM1620_CACHE_DIR", str(tmp_path))
    page.run(page.latest["hello"]["sources"]["flower.f"], name="flower.f")
    wanted = {file["name"] for file in page.latest["wanted"]["files"]}
    assert wanted > {find_entry("monitor-i").files["pack"].name}


def test_a_switch_that_the_visitor_set_stays_on_and_an_entrys_own_does_not(page):
    needs_monitor()
    page.ask("command", line="switch 1 on")
    page.ask("pick", entry="baseball", ticks=0)
    assert "Program switch 1 is on, as you left it." in page.latest["guide"]["notes"]
    assert [n for n in page.latest["console"]["indicators"] if n < 5] == [1, 3]
    page.run(FIRST)
    assert [n for n in page.latest["console"]["indicators"] if n < 5] == [1]


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("GO B AWAY\n DEND GO", 7, "Error: AWAY is not defined"),
        ("GO B GO\n DEND GO", 4, "B: "),
        ("GO FA GO,GO\n DEND GO", 4, "A macro"),
        ("GO DS 2\n DEND GO", 4, "DS "),
        ("* A REMARK\n DEND", 4, ""),
        ("      GO TO 7\n      END", 13, "No statement has the number 7"),
        ("      TYPE 1\n    1 FORMAT(1HA)\n      END", 8, "TYPE"),
        ("      STOP\n      END", 8, "STOP"),
    ],
)
def test_help_leads_to_a_section_of_the_manual(page, text, column, words):
    page.ask("hover", text=text, line=1, column=column)
    assert words in page.latest["hover"]["text"]
    name, section = page.latest["hover"]["manual"].split("#")
    headings = re.findall("^#+ (.*)", (ROOT / "docs" / f"{name}.md").read_text("utf-8"), re.M)
    assert section in [heading.lower().replace(" ", "-") for heading in headings]


def test_a_look_inside_can_step_back_through_the_game_despite_the_hints(page):
    page.ask("ttt", lessons=[])
    for square in "91":
        page.ask("hint")
        page.ask("square", keys=square)
    page.ask("hint")
    page.ask("look-inside", game="ttt")
    paper = page.paper
    papers = set()
    while "YOUR PLAY 9" in page.paper:
        assert not page.ask("command", line="back 20")
        assert paper.startswith(page.paper)
        papers.add(page.paper)
    assert any(one.rstrip().endswith("MY PLAY IS 5") or "PLAY 1" in one for one in papers)


def test_a_hint_agrees_with_what_brainwash_promised_and_follows_a_game(page):
    page.ask("ttt", lessons=[])
    page.ask("brainwash")
    assert "Play 9,\xa01,\xa07,\xa04" in page.latest["board"]["say"]
    for square in "9174":
        page.ask("hint")
        assert page.latest["hint"]["square"] == square
        page.ask("square", keys=square)
    page.ask("hint")
    assert page.latest["hint"]["say"].startswith("To win the next game, open with")


def test_every_visitor_can_win_the_first_game_until_it_is_unbeatable(page):
    cards = read_lessons("trained")[:80]
    page.ask("ttt", lessons=cards, winnable=True)
    while page.latest["lessons"]["beatable"]:
        while not page.latest["board"]["result"]:
            page.ask("hint")
            page.ask("square", keys=page.latest["hint"]["square"])
        assert page.latest["board"]["result"] == "YOU WIN"
        cards.append(page.latest["punched"]["lesson"]["card"])
        page.ask("ttt", lessons=cards, winnable=True)
    assert len(cards) > 82
    assert page.latest["lessons"]["ways"] > 0


def test_a_demonstration_teaches_nothing(page):
    page.ask("ttt", lessons=[])
    results = set()
    for _ in range(300):
        page.ask("demonstrate")
        results.add(page.latest["board"]["result"])
    assert {"I WIN", ""} <= results
    assert "punched" not in page.latest
    for square in "9174":
        page.ask("square", keys=square)
    assert page.latest["punched"]["ways"] == 165


def test_a_lesson_in_the_hopper_has_its_board(page):
    page.upload("lesson.txt", b"Q5246J|\n", to="data")
    card = page.latest["media"]["next_card"]
    assert (card["marks"], card["mistake"]) == ({"9": "X", "5": "O", "1": "X"}, "3")
