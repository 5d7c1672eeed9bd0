"""A pack stays in its drive, with what is written on it, until the visitor removes it."""

import pytest

from tests.ibm1620.web.test_jobs import pack_file, wait  # noqa: F401 (a fixture)
from tests.ibm1620.web.test_tab import Page

HALT = "GO H\n DEND GO"


@pytest.fixture
def page(pack_file):  # noqa: F811
    page = Page()
    page.upload("mine.zip", pack_file.read_bytes())
    return page


def job(page, *cards):
    assert not page.upload("job.txt", "\n".join(["||JOB 5", *cards, "||||"]).encode())
    return wait(page)


def store(page, name, *first, statement="TYPE 1"):
    source = [f"      {statement}", f"    1 FORMAT ({len(name)}H{name})", "      END"]
    return job(page, *first, "||FOR 5", "*LIST PRINTER", f"*LDISK{name}", *source)


def call(page, name):
    return job(page, f"||XEQS{name}"), page.paper.split()


def drives(page):
    return [(drive["name"], drive["programs"]) for drive in page.latest["disks"]["drives"]]


def test_what_is_stored_outlasts_other_machines_and_a_reload(page):
    store(page, "ONE")
    page.run(HALT)
    page.ask("pick", entry="string-art", ticks=999)
    assert "in place of mine.zip" in drives(page)[0][0]
    assert "/" not in page.latest["job"]["text"]
    page.ask("pick", entry="dt0021", ticks=3)
    assert drives(page) == [("the program’s pack, for this run only, in place of mine.zip", [])]
    assert call(page, "ONE") == ("ended", ["ONE"])
    kept, page = page.latest["pack"], Page()
    assert not page.ask("mount", **{key: kept[key] for key in ("name", "data", "drive", "changed")})
    assert call(page, "ONE") == ("ended", ["ONE"])
    page.ask("unmount")
    assert (drives(page), page.latest["pack"]["data"]) == ([], None)


def test_bringing_back_a_machine_does_not_roll_the_pack_back(page):
    store(page, "ONE")
    page.run(HALT)
    store(page, "TWO")
    number, description = page.latest["bench"]["set_aside"][-1]
    assert description.startswith("job.txt, ")
    page.ask("bring-back", number=number)
    assert drives(page) == [("mine.zip", ["ONE", "TWO"])]


@pytest.mark.parametrize("mishap", ["typo", "going back"])
def test_a_job_that_fails_or_is_taken_back_loses_no_program(page, mishap):
    store(page, "ONE")
    deleting = "||DUP 5", "*DELETONE", "||||", "||JOB 5"
    store(page, "ONE", *deleting, statement="X = (" if mishap == "typo" else "TYPE 1")
    if mishap == "going back":
        page.ask("command", line="back 9000")
    assert drives(page) == [("mine.zip", ["ONE"])]
    assert call(page, "ONE") == ("ended", ["ONE"])


def test_the_librarys_pack_becomes_the_visitors_once_a_program_is_stored_on_it(pack_file):  # noqa: F811
    page = Page()
    job(page, "||FORX5", "      END")
    assert "pack" not in page.latest
    store(page, "ONE")
    assert "It stored ONE" in page.latest["job"]["text"]
    assert "END OF COMPILATION" in page.latest["monitor"]["lines"]
    assert "FORMAT (3HONE)" in page.latest["monitor"]["listing"]
    saved, page = page.download("machine"), Page()
    page.upload("m.json", saved)
    assert call(page, "ONE") == ("ended", ["ONE"])


def test_a_pack_that_is_mounted_after_a_library_job_goes_on_drive_0(pack_file):  # noqa: F811
    page = Page()
    page.ask("pick", entry="string-art", ticks=999)
    page.upload("mine.zip", pack_file.read_bytes())
    assert page.latest["notice"]["text"].startswith("Mounted mine.zip on drive 0.")


def test_a_job_that_is_over_waits_for_no_cards(page):
    job(page, "||FORX5", "      END")
    assert (page.latest["console"]["ending"], page.latest["console"]["remedies"]) == (
        "finished",
        [],
    )
    page.upload("deck.txt", b"390001500100480000000000")
    assert page.latest["job"]["state"] == "none"


def test_mounting_is_not_undone_by_going_back_and_a_drive_can_be_chosen():
    page = Page()
    page.run("GO NOP\n H\n DEND GO")
    page.ask("mount")
    page.ask("mount")
    page.ask("command", line="back")
    assert len(drives(page)) == 2
    assert "filled in order" in page.ask("mount", drive=3)
    assert "is empty" in page.ask("mount", name="a.dp", data="")
    assert not page.ask("mount", drive=0)
    assert len(drives(page)) == 2


def test_a_running_job_can_be_given_a_second_drive(pack_file):  # noqa: F811
    page = Page()
    page.run("pause\nend", name="a.f", ticks=999)
    assert "still using its pack" in page.ask("unmount")
    page.ask("mount")
    assert "on drive 1" in page.latest["notice"]["text"]
    page.ask("unmount")
    page.ask("key", name="start")
    assert wait(page) == "ended"


def test_a_program_that_is_stored_on_a_pack_on_loan_is_not_said_to_be_kept(pack_file):  # noqa: F811
    page = Page()
    page.ask("mount")
    store(page, "ONE")
    assert "only on loan" in page.latest["job"]["text"]
