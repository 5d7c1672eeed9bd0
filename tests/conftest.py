import os
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), derandomize=False, max_examples=5000
)
settings.load_profile("quick")

# No test downloads anything, nor does a process that it starts. The tests of downloading lift this
# only after naming a server of their own.
os.environ["IBM1620_NO_DOWNLOADS"] = "1"

# Nor does any touch the user's lessons or cache, even while its module is being imported.
_folder = TemporaryDirectory(prefix="ibm1620-tests-", ignore_cleanup_errors=True)
os.environ["IBM1620_DATA_DIR"] = str(Path(_folder.name, "data"))
os.environ["IBM1620_CACHE_DIR"] = str(Path(_folder.name, "cache"))


def pytest_unconfigure():
    _folder.cleanup()


def pytest_terminal_summary(terminalreporter, config):
    """List the tests that lacked the corpus, for .ci/run to count."""
    is_worker = hasattr(config, "workerinput")  # Its controller hears of the same tests.
    if not is_worker and (name := os.environ.get("IBM1620_SKIPS_FILE")):
        skipped = terminalreporter.stats.get("skipped", ())
        with Path(name).open("a", encoding="utf-8") as file:
            file.writelines(
                f"{s.nodeid!a}\n" for s in skipped if "IBM1620_CORPUS" in str(s.longrepr)
            )
