"""Getting the library's files: from $IBM1620_CORPUS, from the user's cache, or by one download."""

import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path

from cards.errors import UserError
from cards.folders import cache_folder
from ibm1620.library.catalogue import LibraryFile
from ibm1620.storage.reading import file_errors, read_raw_bytes

_PUBLIC_BASE = "https://raw.githubusercontent.com"
_PATIENCE = 20  # Seconds to wait for a server that says nothing.


def address_of(file: LibraryFile) -> str:
    """The address that a file is downloaded from. $IBM1620_MIRROR replaces the first part."""
    base = os.environ.get("IBM1620_MIRROR") or _PUBLIC_BASE
    return f"{base.rstrip('/')}/{file.repository}/{file.commit}/{file.path}"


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
    if path := local_copy(file, notify):
        return path
    if os.environ.get("IBM1620_NO_DOWNLOADS", "") not in ("", "0"):
        raise _not_here_error(file, "IBM1620_NO_DOWNLOADS forbids downloads")
    notify(f"Downloading {file.name} from {address_of(file)}, to keep in the cache.")
    _download(file)
    return cache_path(file)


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
