"""Builds and checks the messages that pass between the page and its worker.

A message is a JSON object with a `type`. A request's other members are a handler's arguments.
"""

import binascii
import inspect
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from typing import Any, Final, Literal, TypeAlias, get_args, get_origin

from assembler.diagnostics import Diagnostic
from cards.code import holes_of
from cards.errors import MediaError, UserError
from cards.pictures import face
from cards.text import LARGEST_FILE
from ibm1620.files.input_file import InputFile
from ibm1620.files.recognition import Kind

Message: TypeAlias = dict[str, Any]
Replies: TypeAlias = Iterable[Message]
Handler: TypeAlias = Callable[..., Replies | None]

VERSION: Final = 1
LARGEST_UPLOAD: Final = LARGEST_FILE  # So that any saved machine can be started again.
LARGEST_REQUEST: Final = 2 * LARGEST_UPLOAD  # Room for an upload in base 64.
LONGEST_SOURCE: Final = 1_000_000  # Characters.
LONGEST_LINE: Final = 1000  # Characters of a command, of typing or of a name.

_DIAGNOSTICS_SHOWN = 200
_SOURCE_KINDS = Kind.SPS, Kind.FORTRAN, Kind.TEXT
_LONGEST_BY_MEMBER = {
    "data": LARGEST_REQUEST,
    **dict.fromkeys(("text", "cards", "cases"), LONGEST_SOURCE),
}


def message(type: str, **members: object) -> Message:
    """Return a message with this type and these members."""
    return {"type": type, **members}


def call(handler: Handler, request: Message) -> Replies:
    """Check a request's members against the handler's signature, then call the handler."""
    kind, parameters = request["type"], inspect.signature(handler).parameters
    arguments = {name: value for name, value in request.items() if name != "type"}
    for name, value in arguments.items():
        if name not in parameters:
            raise UserError(f"{kind} has no member {name[:40]!a}")
        if not _has_type(value, parameters[name].annotation):
            raise UserError(f"the {name} of {kind} cannot be {ascii(value)[:40]}")
        if isinstance(value, str) and len(value) > (
            most := _LONGEST_BY_MEMBER.get(name, LONGEST_LINE)
        ):
            raise UserError(f"that has {len(value):,} characters, and the most is {most:,}")
    for name, parameter in parameters.items():
        if name not in arguments and parameter.default is parameter.empty:
            raise UserError(f"{kind} needs the member {name}")
    return handler(**arguments) or ()


def _has_type(value: object, kind: Any) -> bool:
    if get_origin(kind) is list:
        return isinstance(value, list) and all(_has_type(item, *get_args(kind)) for item in value)
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    return type(value) is kind


def uploaded(name: str, data: str) -> InputFile:
    """Return a file that the page sent."""
    return InputFile(name, decoded(name, data))


def decoded(name: str, data: str) -> bytes:
    """Decode a file that the page sent in base 64. `name` is used only in error messages."""
    try:
        content = b64decode(data.encode("ascii", "replace"), validate=True)
    except binascii.Error:
        raise MediaError(name, "an upload must be in base 64") from None
    if len(content) > LARGEST_UPLOAD:
        raise MediaError(name, f"an upload may have at most {LARGEST_UPLOAD:,} bytes")
    return content


def source_in(file: InputFile) -> str:
    """Return the text of an uploaded source file, or refuse one that is too long or is none."""
    if file.kind not in _SOURCE_KINDS and file.found.is_sure and not file.found.holds_sps:
        raise file.wrong_file("a source for the editor")
    if len(file.text) > LONGEST_SOURCE:
        raise MediaError(file.name, f"a source may have at most {LONGEST_SOURCE:,} characters")
    return file.text


def download(name: str, content: bytes) -> Message:
    """Return the message that makes the page offer a file for download."""
    return message("file", name=name, data=b64encode(content).decode())


def checked(
    diagnostics: Sequence[Diagnostic], edition: int, language: str, in_columns: bool
) -> Message:
    """Return the message that gives a source's diagnostics.

    It repeats `edition`, so that the page can ignore the diagnostics of an older text.
    """
    views = [
        {key: value for key, value in asdict(one).items() if key not in ("file", "source")}
        for one in diagnostics[:_DIAGNOSTICS_SHOWN]
    ]
    errors = sum(one.severity == "error" for one in diagnostics)
    return message(
        "checked",
        playable=False,
        edition=edition,
        language=language,
        in_columns=in_columns,
        diagnostics=views,
        errors=errors,
    )


def card_view(card: str) -> Message:
    """Return what the page needs to draw a card: each column's printed character and holes."""
    columns = card.rstrip(" ")
    return {"print": list(map(face, columns)), "holes": list(map(holes_of, columns))}
