"""Puts files into a folder in which someone works, and never over their work.

A student's workspace and an instructor's course folder both get their updates in this way.
"""

import hashlib
import json
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

from course_lib.progress.places import ASSIGNMENTS, copies_of, first_copy, next_copy
from course_tools.files import write_whole
from course_tools.workspace.notebooks import UNREADABLE, is_copy_of, typed_in

DELIVERED = ".delivered.json"

Fingerprint = Callable[[str, bytes], str]  # of a file's name and content


class Note(NamedTuple):
    """The copy of a file that the folder was last given, and that version's fingerprint."""

    copy: str = ""
    version: str = ""


@dataclass
class Changes:
    added: list[Path] = field(default_factory=list)  # the folder had no copy of these
    replaced: list[Path] = field(default_factory=list)  # new versions of untouched copies
    beside: list[Path] = field(default_factory=list)  # new versions, beside copies with work
    set_aside: list[Path] = field(default_factory=list)  # a student's edits of exercises files
    removed: list[Path] = field(default_factory=list)  # untouched, and no longer in the course


def of_bytes(name: str, content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def of_typing(name: str, content: bytes) -> str:
    """A notebook that was only run and saved keeps this fingerprint."""
    if name.endswith(".ipynb"):
        with suppress(*UNREADABLE):
            content = typed_in(json.loads(content)).encode()
    return of_bytes(name, content)


@dataclass
class Delivery:
    folder: Path
    fingerprint: Fingerprint
    notes: dict[str, Note]
    changes: Changes = field(default_factory=Changes)

    @classmethod
    def to(cls, folder: Path, fingerprint: Fingerprint) -> "Delivery":
        """Where the notes are missing or damaged, the copies are told by what they hold."""
        try:
            notes = json.loads((folder / DELIVERED).read_bytes())
            return cls(folder, fingerprint, {name: Note(*note) for name, note in notes.items()})
        except UNREADABLE:
            return cls(folder, fingerprint, {})

    def place(self, name: str, content: bytes) -> Path | None:
        """Where this version of a file is to be written, or None if the folder has it."""
        first, version = self.folder / name, self.fingerprint(name, content)
        copies, (given, was) = copies_of(first), self.notes.get(name, Note())
        if was == of_bytes(name, content):  # as 2.0.0 noted it
            was = version
        last = next((copy for copy in copies if copy.name == given), None)
        newest = last or (copies[-1] if copies else first)
        is_due = False
        if not (last and was == version or self._held_by(newest) == version):
            if self._held_by(newest) == was:
                is_due = True
                self.changes.replaced.append(newest)
            # With no note of this notebook, or none that fits its name, its text has to tell.
            elif not (was in ("", version) and _is_copy(content, newest)):
                newest, is_due = next_copy(first), True
                (self.changes.beside if copies else self.changes.added).append(newest)
        self.notes[name] = Note(newest.name, version)
        return newest if is_due else None

    def place_by_its_name(self, name: str, content: bytes) -> Path | None:
        """For a file that is looked for by its very name. An edited one moves out of its way."""
        path, version = self.folder / name, self.fingerprint(name, content)
        held, was = self._held_by(path), self.notes.get(name, Note()).version
        self.notes[name] = Note(path.name, version)
        if not os.path.lexists(path):
            self.changes.added.append(path)
        elif held not in (version, was):
            names = (path.with_stem(f"{path.stem}_your_edits_{number}") for number in count(1))
            free = next(each for each in names if not os.path.lexists(each))
            self.changes.set_aside.append(path.rename(free))
        return None if held == version else path

    def withdraw_all_but(self, files: Mapping[str, bytes]) -> None:
        """Remove what the course no longer has, unless it holds work or such work may need it."""
        gone = [name for name in self.notes if name not in files]
        for name in sorted(gone, key=lambda name: not name.endswith(".ipynb")):
            path = self.folder / name
            top = self.folder.joinpath(*name.split("/")[: 1 + name.startswith(ASSIGNMENTS)])
            others = (first_copy(each).relative_to(self.folder) for each in top.glob("*.ipynb"))
            is_needed = path.suffix != ".ipynb" and any(o.as_posix() not in files for o in others)
            copies = copies_of(path)
            if not is_needed and all(self._held_by(c) == self.notes[name].version for c in copies):
                del self.notes[name]
                for copy in copies:
                    copy.unlink()
                    self.changes.removed.append(copy)
                with suppress(OSError):
                    os.removedirs(path.parent)

    def write_notes(self) -> None:
        path, text = self.folder / DELIVERED, json.dumps(self.notes, indent=1).encode()
        if not path.is_file() or path.read_bytes() != text:
            write_whole(path, text)

    def _held_by(self, path: Path) -> str | None:
        return self.fingerprint(path.name, path.read_bytes()) if path.is_file() else None


def _is_copy(content: bytes, path: Path) -> bool:
    return path.suffix == ".ipynb" and is_copy_of(json.loads(content), path)
