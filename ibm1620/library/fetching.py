"""Getting the library's files: from $IBM1620_CORPUS, from the user's cache, or by one download."""

import os
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cards.errors import UserError
from cards.folders import cache_folder
from cards.media import DiskPack
from ibm1620.files.input_file import InputFile
from ibm1620.files.reading import file_errors, read_raw_bytes
from ibm1620.library.catalogue import LibraryFile, find_entry

_PUBLIC_BASE = "https://raw.githubusercontent.com"
_PATIENCE = 20  # Seconds to wait for a server that says nothing.
_LONGEST_DELAY = 60  # Seconds. A busy server that asks for a longer wait is not tried again.
_TRIES = 3
_LARGEST_DOWNLOAD = 4_000_000  # Bytes. The library's largest file, a pack, is half of that.


class MissingFilesError(Exception):
    """Some files must be downloaded by the caller, and given to `keep_in_cache`."""

    def __init__(self, files: list[LibraryFile]) -> None:
        super().__init__(", ".join(file.name for file in files))
        self.files = files


def base_address() -> str:
    """The start of every file's address: $IBM1620_MIRROR, or else GitHub's."""
    return (os.environ.get("IBM1620_MIRROR") or _PUBLIC_BASE).rstrip("/")


def address_of(file: LibraryFile) -> str:
    """The address that a file is downloaded from."""
    return f"{base_address()}/{path_on_mirror(file)}"


def path_on_mirror(file: LibraryFile) -> str:
    """The part of a file's address that is the same on GitHub and on any mirror."""
    return f"{file.repository}/{file.commit}/{file.path}"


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
        if content_in(path, file):
            return path
        notify(f"{path} is not used: its SHA-256 is not the one in the catalogue.")
    return None


def content_in(path: Path, file: LibraryFile) -> bytes | None:
    """The bytes of a file of the library, if this path holds a true copy of it.

    On Windows, git checks text out with CRLF line ends. Those are undone, and read the same.
    """
    content = read_raw_bytes(path) if path.is_file() else b""
    forms = content, content.replace(b"\r\n", b"\n")
    return next((form for form in forms if _is_copy_of(file, form)), None)


def _is_copy_of(file: LibraryFile, content: bytes) -> bool:
    import hashlib

    return hashlib.sha256(content).hexdigest() == file.sha256


class Library:
    """Gives checked copies of the library's files. `notify` is told of each download.

    Without `downloads`, it raises MissingFilesError instead, so that the page can get them.
    """

    def __init__(
        self,
        notify: Callable[[str], None],
        read: Callable[[Path], InputFile] = InputFile.read,
        *,
        downloads: bool = True,
    ) -> None:
        self._notify, self._read, self._downloads = notify, read, downloads
        self._expected: list[LibraryFile] = []

    def expect(self, *files: LibraryFile) -> None:
        """Note that these files will be needed, so that the page asks for all of them at once."""
        self._expected += files

    def fetch(self, *files: LibraryFile) -> list[Path]:
        """The path of each different file."""
        paths = {file: local_copy(file, self._notify) for file in files}
        missing = [file for file, path in paths.items() if not path]
        if missing and os.environ.get("IBM1620_NO_DOWNLOADS", "") not in ("", "0"):
            raise _not_here_error(missing[0], "IBM1620_NO_DOWNLOADS forbids downloads")
        if missing and not self._downloads:
            later = (file for file in self._expected if not local_copy(file, lambda _: None))
            raise MissingFilesError([*dict.fromkeys([*missing, *later])])
        for file in missing:
            self._notify(f"Downloading {file.name} from {address_of(file)}, to keep in the cache.")
            _download(file, self._notify)
        return [path or cache_path(file) for file, path in paths.items()]

    def open(self, file: LibraryFile) -> InputFile:
        """Read a file. Its spelling is the standard one, whatever that of the user's files."""
        opened = self._read(self.fetch(file)[0])
        opened.spelling = "standard"
        return opened

    def open_part(self, entry: str, key: str) -> InputFile:
        """Read one of an entry's files."""
        return self.open(find_entry(entry).files[key])

    def open_pack(self, entry: str, key: str) -> DiskPack:
        """Read an entry's pack. The cache keeps its digits, since its text is slow to read."""
        from ibm1620.files.writing import write_bytes

        opened = self.open(file := find_entry(entry).files[key])
        with suppress(OSError, RuntimeError, zlib.error):
            return DiskPack.from_digits(zlib.decompress(_digits_path(file).read_bytes()))
        pack = opened.medium_of(DiskPack)
        with suppress(OSError, RuntimeError, UserError):  # There may be no cache to write to.
            _digits_path(file).parent.mkdir(parents=True, exist_ok=True)
            write_bytes(_digits_path(file), zlib.compress(pack.digits, 1))
        return pack


def _digits_path(file: LibraryFile) -> Path:
    return cache_folder() / f"{file.sha256}.digits"


def keep_in_cache(file: LibraryFile, content: bytes) -> None:
    """Check a file that the caller downloaded, and put it in the cache."""
    from ibm1620.files.writing import write_bytes

    if not _is_copy_of(file, content):
        raise UserError(f"{file.name} is not used: what was downloaded has the wrong SHA-256")
    target = cache_path(file)
    with file_errors(target, "written"):
        target.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(target, content)


def _download(file: LibraryFile, notify: Callable[[str], None]) -> None:
    """Put a file in the cache, whole and checked, or not at all."""
    try:
        content = _content_at(address_of(file), notify)
    except OSError as error:  # That includes all the errors of `requests`.
        raise _not_here_error(file, f"the download failed: {_cause_of(error)}") from None
    if not _is_copy_of(file, content):
        raise _not_here_error(file, "what was downloaded has the wrong SHA-256")
    keep_in_cache(file, content)


def _content_at(address: str, notify: Callable[[str], None], tries: int = _TRIES) -> bytes:
    """Download a file. If the server is busy and names a short wait, try again after that."""
    import requests

    with requests.get(address, timeout=_PATIENCE, stream=True) as response:
        delay = response.headers.get("Retry-After", "")
        is_busy = response.status_code in (429, 503) and delay.isdecimal()
        if not (is_busy and tries > 1 and float(delay) <= _LONGEST_DELAY):
            response.raise_for_status()
            content = bytearray()
            for piece in response.iter_content(65_536):
                content += piece
                if len(content) > _LARGEST_DOWNLOAD:
                    raise OSError("the server sent far more than any file of the library holds")
            return bytes(content)
    notify(f"The server is busy, and asks for a wait of {delay} s.")
    time.sleep(int(delay))
    return _content_at(address, notify, tries - 1)


def _cause_of(error: Exception) -> str:
    """Why a request failed, in a few words."""
    from requests import exceptions

    match error:
        case exceptions.HTTPError(response=response) if response is not None:
            delay = response.headers.get("Retry-After", "")
            later = f"; try again in {delay:.10} s" if delay.isdecimal() else ""
            return f"the server answered {response.status_code} {response.reason}{later}"
        case exceptions.ChunkedEncodingError():
            return "it was cut short"
        case exceptions.SSLError():
            return "a secure connection could not be made"
        case exceptions.ProxyError() | exceptions.InvalidProxyURL():
            return "the proxy that HTTPS_PROXY or ALL_PROXY names could not be used"
        case exceptions.Timeout() | exceptions.ConnectionError() if "timed out" in str(error):
            return "the server did not answer in time"  # A stall in mid-file is a ConnectionError.
        case exceptions.ConnectionError():
            return "the server could not be reached"
        case exceptions.InvalidSchema() if "SOCKS" in str(error):
            return "a SOCKS proxy is set, and that needs `pip install PySocks`"
        case exceptions.InvalidSchema() | exceptions.MissingSchema() | exceptions.InvalidURL():
            return "the address is not a web address; check IBM1620_MIRROR"
    return str(error)


def _not_here_error(file: LibraryFile, cause: str) -> UserError:
    return UserError(
        f"{file.name} is not on this computer, and {cause}.\n"
        f"  Get it from  {address_of(file)}\n"
        f"  Put it at    {cache_path(file)}\n"
        f"  Its SHA-256  {file.sha256}"
    )
