"""The one way to write a file that the user names, so that nothing is lost.

An output may not be an input, another output or a source. Any other file is replaced, but is first
set aside if it is of another kind, or holds lessons or stored programs that the new one lacks.
"""

import io
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cards import formats
from cards.archives import ZIP_SIGNATURE
from cards.deck_files import as_deck
from cards.errors import MediaError
from cards.media import Deck, DiskPack, Medium, Paper, Tape
from ibm1620.files import streams, writing
from ibm1620.files.input_file import InputFile, built_in_medium, kind_by_name
from ibm1620.files.locking import folder_locked
from ibm1620.files.reading import FileName, file_errors, read_raw_bytes
from ibm1620.files.recognition import Kind, Recognition, recognise
from ibm1620.files.stored_programs import holds_monitor, stored_programs
from simulator.machine import Machine

if TYPE_CHECKING:
    from assembler.program import Program

_START_READ = 100_000  # Bytes. They show the kind of a file that is too large to read whole.
_SAME_KIND = {Kind.LISTING: Kind.PRINTOUT}


def _log(text: str) -> None:
    import logging

    logging.getLogger("ibm1620").warning(text)


class UserFiles:
    """The files of one command. It knows what has been read, and so what may be replaced.

    `inputs` are files that the command reads by other means. `notify` is told where a file was set
    aside; by default, that is logged as a warning.
    """

    def __init__(
        self,
        notify: Callable[[str], None] = _log,
        inputs: Iterable[FileName | None] = (),
        spelling: str = "standard",
    ) -> None:
        self._notify, self.spelling = notify, spelling
        self._inputs = [os.fspath(path) for path in inputs if path]
        self._outputs: list[str] = []
        #: Inputs that one kind of output may replace or add to, such as a mounted pack.
        self._reusable: list[tuple[str, type]] = []
        self._mounted: dict[str, tuple[int, DiskPack]] = {}  # Each pack's drive, and how it was.

    def read(self, path: FileName) -> InputFile:
        """Read a file, which no output may then replace."""
        self._inputs.append(os.fspath(path))
        return InputFile.read(path, self.spelling)

    def read_data(self, path: FileName, kind: type[Medium] = Deck) -> InputFile:
        """Read a file of data. The name of a shipped deck gives it on this kind of medium."""
        if shipped := built_in_medium(name := os.fspath(path), kind):
            return InputFile(name, formats.encode(shipped, name, formats.formats_of(kind)[0]))
        return self.read(path)

    def read_medium(self, name: str, kind: type[Medium], drive: int = 0) -> Medium:
        """The medium in a file, or that a built-in name stands for. A pack is for this drive."""
        medium = built_in_medium(name, kind) or self.read(name).medium_of(kind)
        if isinstance(medium, DiskPack) and name in self._inputs:
            self.allow_reuse(name, DiskPack)
            self._mounted[os.path.realpath(name)] = drive, medium
        return medium

    def allow_reuse(self, name: str, kind: type) -> None:
        """Let an input, in one of its uses, also take an output of this kind."""
        self._reusable.append((name, kind))

    def refuse_unsafe(self, name: str, kind: type | None = None, is_sps: bool = False) -> None:
        """Refuse an output that is a source, or an input under any name. SPS may replace SPS."""
        self._refuse_input(name, lambda allowed: allowed is kind)
        if name != "-" and isinstance(_identity(name), tuple) and _is_source(name, is_sps):
            raise MediaError(name, "this is a source; choose another name, or delete it")

    def _refuse_input(self, name: str, is_allowed: Callable[[type], bool]) -> None:
        if name != "-" and (identity := _identity(name)):
            uses = sum(_identity(one) == identity for one in self._inputs)
            if uses > sum(
                is_allowed(of) and _identity(one) == identity for one, of in self._reusable
            ):
                raise MediaError(name, "this is also an input; choose another name")

    def claim(self, *names: str | None, kind: type | None = None, is_sps: bool = False) -> None:
        """Refuse, before any long work, each output that must not or cannot be written."""
        for name in filter(None, names):
            self.refuse_unsafe(name, kind, is_sps=is_sps)
            if (identity := _identity(name)) and not streams.is_stream(name):
                if any(identity == _identity(other) for other in self._outputs):
                    raise MediaError(name, "this is also another output; choose another name")
                self._outputs.append(name)
            if kind not in (Deck, Tape, Paper):  # Those are added to, and not replaced.
                writing.check_writable(name)

    def write(self, name: FileName, data: bytes) -> None:
        """Replace a file with these bytes, whole or not at all."""
        self.write_all([(os.fspath(name), data)])

    def write_all(
        self, contents: Iterable[tuple[str, bytes]], drives: Mapping[str, int] = {}
    ) -> None:
        """Replace several files, each with its bytes. None is replaced until all are written.

        `drives` says which drive each file's pack comes from.
        """
        with ExitStack() as drafts:
            # Streams are first, or /dev/fd/3 could turn out to be the draft of another output.
            for name, data in sorted(contents, key=lambda item: not streams.is_stream(item[0])):
                write = drafts.enter_context(self.replacing(name, drives.get(name)))
                write(data)

    @contextmanager
    def replacing(self, name: str, drive: int | None = None) -> Iterator[Callable[[bytes], None]]:
        """Give a function that writes a new file, which replaces the old if there is no error."""
        if self._inputs:  # This protects them even from a command that has not claimed the name.
            self._refuse_input(name, lambda _: True)

        def replace(draft: Path, target: Path) -> None:
            with folder_locked(target.parent):  # Or two runs could each find the old file safe.
                reason = target.exists() and self._loss(name, drive, target, draft)
                aside = writing.set_aside(target) if reason else None
                with ExitStack() as undoing:
                    if aside:
                        undoing.callback(aside.unlink)
                    draft.replace(target)
                    undoing.pop_all()
            if aside:
                where = aside if Path(name).is_symlink() else Path(name).with_name(aside.name)
                self._notify(f"{name} {reason}, so the old file is set aside as {where}")

        with writing.replacing(name, replace) as write:
            yield write

    def _loss(self, name: str, drive: int | None, old_path: Path, new_path: Path) -> str:
        """What would be lost if a file took the place of another, in words; or nothing."""
        old_data, new_data = _start_of(old_path), _start_of(new_path)
        if old_data == new_data or not old_data.strip():
            return ""
        if old_data.startswith(ZIP_SIGNATURE) and _count_members(old_data) != 1:
            return "held other files"
        old, new = _recognise_file(old_data, name), _recognise_file(new_data, name)
        if isinstance(old.medium, DiskPack) and isinstance(new.medium, DiskPack):
            mounted = self._mounted.pop(os.path.realpath(name), None)
            return _loss_of_pack(old.medium, new.medium, mounted in (None, (drive, old.medium)))
        if old.kind is new.kind is Kind.LESSONS:
            is_kept = old.medium and _lessons(old.medium) <= _lessons(new.medium)
            return "" if is_kept else "held lessons that the new file lacks"
        is_same_kind = _SAME_KIND.get(old.kind, old.kind) is _SAME_KIND.get(new.kind, new.kind)
        is_empty_report = new.kind is Kind.EMPTY and old.kind is Kind.PRINTOUT
        return "" if is_same_kind or is_empty_report else "held another kind of thing"


def _loss_of_pack(old: DiskPack, new: DiskPack, may_be_same_pack: bool) -> str:
    if lost := stored_programs(old).keys() - stored_programs(new).keys():
        return f"held programs that the new pack lacks ({', '.join(sorted(lost))})"
    is_same = may_be_same_pack and holds_monitor(old) == holds_monitor(new)
    return "" if is_same else "held another pack"


def _recognise_file(data: bytes, name: str) -> Recognition:
    """What a file is. SIMH's packs can be told only by their names."""
    with suppress(MediaError):
        if (file := InputFile(name, data)).medium_type is DiskPack:
            return Recognition(Kind.PACK, "", medium=file.medium())
        return file.found
    return recognise(data, name)


def _start_of(path: Path) -> bytes:
    with suppress(MediaError):
        return read_raw_bytes(path)
    with file_errors(path, "read"), path.open("rb") as file:
        return file.read(_START_READ)


def _count_members(data: bytes) -> int:
    import zipfile

    with suppress(zipfile.BadZipFile):
        return len(zipfile.ZipFile(io.BytesIO(data)).namelist())
    return 0


def _lessons(medium: Medium | None) -> set[str]:
    from programs.ttt.lessons import lesson_cards

    if isinstance(medium, Tape):
        medium = Deck(lesson_cards(medium.frames, ""))
    return (
        {card[:6] for card in medium.cards if card.strip()} if isinstance(medium, Deck) else set()
    )


def _is_source(name: str, apart_from_sps: bool) -> bool:
    """Whether an existing file is SPS, FORTRAN or IPL-V, by its name or by its content."""
    excused = Kind.SPS if apart_from_sps else None
    if kind_by_name(name) not in (None, excused):
        return True
    with suppress(MediaError):  # It is too large to be a source, or is only for writing.
        found = recognise(read_raw_bytes(name), name)
        return found.is_source and found.kind is not excused
    return False


def _identity(path: FileName) -> object:
    """A value that all names of one file share; None for a device, which many may use."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return os.path.abspath(path)  # noqa: PTH100 (resolve can fail as stat did)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def write_deck(path: FileName, cards: Iterable[str], format: str = "cards") -> None:
    """Write cards as "cards" (text), "binary-cards" or "column-binary"."""
    UserFiles().write(path, formats.encode(Deck(as_deck(cards)), os.fspath(path), format))


def write_tape(path: FileName, tape: bytes, format: str = "tape") -> None:
    """Write frames as "tape" (binary) or "ascii-tape"."""
    if not isinstance(tape, bytes | bytearray):
        raise MediaError(os.fspath(path), "a tape must be bytes, one for each frame")
    UserFiles().write(path, formats.encode(Tape(tape), os.fspath(path), format))


def write_pack(path: FileName, pack: DiskPack, format: str | None = None) -> None:
    """Write a disk pack as "pack", "zipped-pack" or "simh-pack"; by default, as its name asks."""
    if not isinstance(pack, DiskPack):
        raise TypeError("a pack is a DiskPack, such as one of machine.disk.packs")
    name = os.fspath(path)
    data = formats.encode(pack, name, format) if format else writing.encode_for(pack, name)
    UserFiles().write(name, data)


def save_machine(path: FileName, machine: Machine, program: "Program | None" = None) -> None:
    """Write all of a machine, even in mid-read, with its paper and cards and perhaps its source."""
    from ibm1620.files.machine_file import encode_machine

    UserFiles().write(path, encode_machine(machine, program, os.fspath(path)).encode())
