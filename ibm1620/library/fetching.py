"""Getting the library's files: from $IBM1620_CORPUS, from the user's cache, or by one download."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from cards.errors import UserError
from cards.folders import cache_folder
from ibm1620.library.catalogue import LibraryFile
from ibm1620.storage.reading import file_errors, read_raw_bytes

_PUBLIC_BASE = "https://raw.githubusercontent.com"
_PATIENCE = 20  # Seconds to wait for a server that says nothing.
_caller_downloads = ContextVar("caller_downloads", default=False)


class MissingFilesError(Exception):
    """Some files must be downloaded by the caller: see `downloads_left_to_caller`."""

    def __init__(self, files: list[LibraryFile]) -> None:
        super().__init__(", ".join(file.name for file in files))
        self.files = files


@contextmanager
def downloads_left_to_caller() -> Iterator[None]:
    """Inside this, `fetch` and `fetch_all` raise MissingFilesError and download nothing."""
    token = _caller_downloads.set(True)
    try:
        yield
    finally:
        _caller_downloads.reset(token)


def base_address() -> str:
    """The start of every file's address: $IBM1620_MIRROR, or else GitHub's."""
    return (os.environ.get("IBM1620_MIRROR") or _PUBLIC_BASE).rstrip("/")


def address_of(file: LibraryFile) -> str:
    """The address that a file is downloaded from."""
    return f"{base_address()}/{file.repository}/{file.commit}/{file.path}"


def cache_path(file: LibraryFile) -> Path:
    """Where the user's cache keeps a file."""
    return cache_folder() / "library" / file.repository / file.path


def local_copy(file: LibraryFile, notify: Callable[[str], None]) -> Path | None:
    """The file in the corpus or the cache, if one has it. `notify` is told of any wrong copy."""
    corpus = os.environ.get("IBM1620_CORPUS")
    places = [Path(corpus, file.repository, file.path)] if corpus else []
    for path in (*places, cache_path(file)):
        if not os.path.isfile(path):  # noqa: PTH113 (it never raises)
            continue
        if hashlib.sha256(read_raw_bytes(path)).hexdigest() == file.sha256:
            return path
        notify(f"{path} is not used: its SHA-256 is not the one in the catalogue.")
    return None


def fetch(file: LibraryFile, notify: Callable[[str], None]) -> Path:
    """The path of a checked copy of a file. If it must be downloaded, `notify` is told first."""
    return fetch_all([file], notify)[0]


def fetch_all(files: Iterable[LibraryFile], notify: Callable[[str], None]) -> list[Path]:
    """Do as `fetch` does for several files, and return a path for each different one."""
    paths = {file: local_copy(file, notify) for file in files}
    missing = [file for file, path in paths.items() if not path]
    if missing and os.environ.get("IBM1620_NO_DOWNLOADS", "") not in ("", "0"):
        raise _not_here_error(missing[0], "IBM1620_NO_DOWNLOADS forbids downloads")
    if missing and _caller_downloads.get():
        raise MissingFilesError(missing)
    for file in missing:
        notify(f"Downloading {file.name} from {address_of(file)}, to keep in the cache.")
        _download(file)
    return [path or cache_path(file) for file, path in paths.items()]


def keep_in_cache(file: LibraryFile, content: bytes) -> None:
    """Check a file that the caller downloaded, and put it in the cache."""
    from ibm1620.storage.writing import write_bytes

    if hashlib.sha256(content).hexdigest() != file.sha256:
        raise UserError(f"{file.name} is not used: what was downloaded has the wrong SHA-256")
    target = cache_path(file)
    with file_errors(target, "written"):
        target.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(target, content)


def _download(file: LibraryFile) -> None:
    """Put a file in the cache, whole and checked, or not at all."""
    import logging

    import pooch
    import requests

    pooch.get_logger().setLevel(logging.ERROR)  # Our own notice has said what its log would.
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=_PATIENCE)
    target = cache_path(file)
    with file_errors(target, "written"):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            pooch.retrieve(
                address_of(file), file.sha256, target.name, target.parent, downloader=downloader
            )
        except requests.RequestException as error:
            raise _not_here_error(file, f"the download failed: {_cause_of(error)}") from None
        except ValueError:  # This is how pooch reports a wrong hash.
            raise _not_here_error(file, "what was downloaded has the wrong SHA-256") from None


def _cause_of(error: Exception) -> str:
    """Why a request failed, in a few words."""
    from requests import exceptions

    match error:
        case exceptions.HTTPError(response=response) if response is not None:
            return f"the server answered {response.status_code} {response.reason}"
        case exceptions.ChunkedEncodingError():
            return "it was cut short"
        case exceptions.Timeout():
            return "the server did not answer in time"
        case exceptions.SSLError():
            return "a secure connection could not be made"
        case exceptions.ConnectionError():
            return "the server could not be reached"
        case ValueError():
            return "the address is not a web address; check IBM1620_MIRROR"
    return str(error)


def _not_here_error(file: LibraryFile, cause: str) -> UserError:
    return UserError(
        f"{file.name} is not on this computer, and {cause}.\n"
        f"  Get it from  {address_of(file)}\n"
        f"  Put it at    {cache_path(file)}\n"
        f"  Its SHA-256  {file.sha256}"
    )
