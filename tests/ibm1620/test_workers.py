"""A user's port runs in workers, which name it when it misbehaves and never outlive the command."""

import os
import signal
import subprocess
import time
from functools import partial
from pathlib import Path

import pytest

import ibm1620 as api
from programs import workers
from tests.commandline import COMMAND, environment, ibm1620
from tests.learners import change, learner

pytestmark = pytest.mark.slow

PORT, LEARN = "mine/port.py", "self.sequence += 1"


@pytest.fixture(autouse=True)
def copy():
    learner("mine")


def on_learning(statement):
    """Have the port do this at a defeat. Return its line."""
    line = Path(PORT).read_text().partition(LEARN)[0].count("\n") + 1
    change(PORT, LEARN, f"{statement}\n        {LEARN}")
    return line


def test_results_come_in_the_order_of_the_jobs():
    jobs = [workers.Job(partial(range, size)) for size in (3000, 1, 2)]
    assert list(workers.run_jobs(jobs)) == [*range(3000), 0, 0, 1]


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("while True: print('again')", "without returning"),
        ("__import__('time').sleep(1000)", "without returning"),
        ("__import__('re').match('(a*)*b', 'a' * 99)", "without returning"),
        ("input()", "EOFError"),
        ("self._learn(lesson)", "RecursionError"),
    ],
)
def test_a_port_that_does_not_return_is_named_with_its_line(statement, cause, monkeypatch):
    monkeypatch.setattr(workers, "PATIENCE", 2)
    line = on_learning(statement)
    result = ibm1620("ttt", "train", "-o", "d", "--oracle", PORT)
    assert result.exit_code == 2 and not Path("d").exists()
    assert f"error: {PORT}, line {line}: " in result.stderr and cause in result.stderr


def test_a_port_that_ends_its_process_is_named():
    on_learning("__import__('os')._exit(0)")
    with pytest.raises(api.MediaError, match=f"{PORT}: the process that ran it ended"):
        api.verify_ttt(oracle=PORT)


def test_what_a_port_prints_is_put_down_to_it_and_kept_out_of_the_result():
    line = on_learning("print('learning', self.sequence)")
    result = ibm1620("ttt", "train", "-o", "-", "--games", 10, "--oracle", PORT)
    assert result.stdout.splitlines() == [card.rstrip() for card in api.read_lessons("novice")]
    assert f"{PORT}, line {line}, prints 'learning 0'" in result.stderr
    assert result.stderr.count("prints '") == 5


def test_every_line_of_a_print_is_shown_even_after_many_repeats():
    on_learning("print(*['same'] * 30, 'other', sep='\\n')")
    result = ibm1620("ttt", "train", "-o", "-", "--games", 1, "--oracle", PORT)
    assert [line.split()[-1] for line in result.stderr.splitlines() if "prints" in line] == [
        "'same'",
        "'other'",
    ]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="needs /proc")
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_no_worker_or_folder_is_left_after_a_signal(ending, tmp_path):
    Path("pids").mkdir()
    Path("temporary").mkdir()
    on_learning(
        "open(f'pids/{__import__(\"os\").getpid()}', 'w').close()\n        while True: pass"
    )
    command = subprocess.Popen(
        [*COMMAND, "ttt", "verify", "--oracle", PORT],
        env=environment(TMPDIR=str(tmp_path / "temporary")),
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    )
    while not os.listdir("pids") and command.poll() is None:  # noqa: PTH208
        time.sleep(0.02)
    command.send_signal(getattr(signal, ending))
    command.wait(60)
    pids = [path.name for path in Path("pids").iterdir()]
    for _ in range(250):
        time.sleep(0.02 * any(map(is_running, pids)))
    assert pids and not any(map(is_running, pids)) and not any(Path("temporary").iterdir())
