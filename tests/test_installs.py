"""Each way of installing gives the games and the page, outside the checkout: make test-installs

$IBM1620_PYTHONS names other Pythons, parted as PATH is. A wheel is built and tried for each.
"""

import asyncio
import os
import shutil
import subprocess
import sys
import tarfile

import aiohttp
import pytest

from tests.support import ROOT

pytestmark = pytest.mark.installs

PYTHONS = [sys.executable, *filter(None, os.environ.get("IBM1620_PYTHONS", "").split(os.pathsep))]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IBM1620_DATA_DIR", str(tmp_path / "data"))
    for name in "PYTHONPATH", "IBM1620_INTERPRETED":
        monkeypatch.delenv(name, raising=False)


def run(*command, keys=""):
    done = subprocess.run(command, input=keys, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def repository(tmp_path):
    """The project as it stands, with nothing that a build has left in it."""
    run("git", "init", "copy")
    git = ["git", "-C", "copy", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "--work-tree", ROOT, "add", "--all")
    run(*git, "commit", "--no-gpg-sign", "--message", "A copy")
    run(*git, "reset", "--hard")
    return tmp_path / "copy"


@pytest.fixture
def sdist(repository, tmp_path):
    run(sys.executable, "-m", "build", "--sdist", "--outdir", "dist", repository)
    return next((tmp_path / "dist").glob("*.tar.gz"))


def new_environment(python=sys.executable):
    run(python, "-m", "venv", "venv")
    return "venv/bin/pip"


def check_games(processor):
    assert f"({processor})" in run("venv/bin/ibm1620", "--version")
    played = run("venv/bin/ibm1620", "play", keys="9\n1\n7\n4\nbrainwash novice\n")
    assert "punched lesson Q5246J" in played
    assert "now knows 10 lessons" in played
    assert ("is interpreted" in played) == (processor == "interpreted")
    fortyfour = run("venv/bin/ibm1620", "play", "fortyfour", "--seed", ".7058031", keys="6678\n")
    assert "COUNT 44" in fortyfour
    assert "MY GUESS IS" in run("venv/bin/ibm1620", "play", "jotto", "--seed", "1", keys="n\n")


def check_page():
    async def visit(url):
        async with aiohttp.ClientSession(url, raise_for_status=True) as page, asyncio.timeout(120):
            for file in (ROOT / "ibm1620/web/static").iterdir():
                assert await (await page.get(file.name)).read(), file.name
            tab = await page.ws_connect("machine")
            await tab.send_json({"type": "square", "keys": "5"})
            while "MY PLAY IS 1" not in await tab.receive_str():
                pass

    command = ["venv/bin/ibm1620", "web", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            asyncio.run(visit(server.stdout.readline().strip()))
        finally:
            server.terminate()


@pytest.mark.parametrize("python", PYTHONS)
def test_a_wheel(python, sdist):
    pip = new_environment(python)
    run(pip, "wheel", "--no-deps", "--wheel-dir", "dist", sdist)
    run(pip, "install", f"{next(sdist.parent.glob('*.whl'))}[web]")
    check_games("compiled")
    check_page()


def test_an_sdist(sdist):
    run(new_environment(), "install", f"{sdist}[web]")
    check_games("compiled")
    check_page()


def test_a_git_url(repository):
    run(new_environment(), "install", f"git+{repository.as_uri()}", "aiohttp")
    check_games("compiled")
    check_page()


def test_with_no_compiler_and_no_extra(sdist, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    run(new_environment(), "install", "--no-cache-dir", sdist)
    check_games("interpreted")


def test_make_play_does_not_wait_for_the_compiler_and_a_second_make_joins_it(repository):
    old_python = repository / ".venv/bin/python"
    old_python.parent.mkdir(parents=True)
    old_python.symlink_to(shutil.which("false"))
    played = run("make", "-C", repository, "play", keys="9\n1\n7\n4\n")
    assert "punched lesson Q5246J" in played
    assert "being compiled meanwhile" in played
    run("make", "-C", repository, ".venv/installed")
    assert "(compiled)" in run(repository / ".venv/bin/ibm1620", "--version")
    assert "meanwhile" not in run("make", "-C", repository, "play")


def test_the_sdist_has_what_the_checks_need(sdist):
    with tarfile.open(sdist) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    needed = "package.json biome.json tsconfig.json .gitignore ibm1620/web/typings/protocol.d.ts"
    assert {*needed.split(), "tools/site/browser/tsconfig.json", "tools/make/set_up.py"} <= names
