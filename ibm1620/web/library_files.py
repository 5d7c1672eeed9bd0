"""The library's files reach the machine by way of the page, which does all downloading.

A handler asks its `Library` for them before it changes anything. If a file is lacking,
the tab replies `wanted`; the page then sends each file as `fetched`, and repeats its request.
"""

from cards.errors import UserError
from ibm1620.library.catalogue import LibraryFile, library_entries
from ibm1620.library.fetching import address_of, keep_in_cache
from ibm1620.web.protocol import Message, decoded, message


def file_view(file: LibraryFile) -> Message:
    """Return what the page needs to download a file and check it."""
    return {"name": file.name, "address": address_of(file), "sha256": file.sha256}


def wanted(files: list[LibraryFile], request: Message) -> Message:
    """Return the reply which says that a request needs these files."""
    return message("wanted", files=[file_view(file) for file in files], request=request)


def keep_fetched(address: str, data: str) -> None:
    """Check a file that the page downloaded, and keep it in the cache."""
    for entry in library_entries():
        for file in entry.files.values():
            if address_of(file) == address:
                keep_in_cache(file, decoded(file.name, data))
                return
    raise UserError(f"the library has no file at {address[:200]!a}")
