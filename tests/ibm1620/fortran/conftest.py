import pytest

from tests.support import corpus_file


@pytest.fixture
def pack():
    return corpus_file("pkimpel/retro-1620", "software/monitor/1620-Monitor-I-Image.zip")
