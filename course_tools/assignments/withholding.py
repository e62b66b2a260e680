"""Which of the files beside a source notebook students must not get. Names play no part."""

import bz2
import contextlib
import gzip
import html
import io
import lzma
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from nbgrader.utils import is_solution

from course_tools.assignments.assignment import Versions
from course_tools.assignments.mentions import is_named, with_modules
from course_tools.assignments.statements import statements

MARKERS = (b"BEGINSOLUTION", b"BEGINHIDDENTESTS", b"BEGINMARKSCHEME")
SHORTEST = 12  # characters; anything shorter could be a coincidence
MOST_UNPACKED = 100_000_000
UNPACKERS = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
HOLDS_SECRETS = "it holds a solution, a hidden test or a marking note"
FOR_HIDDEN_TESTS = "only hidden tests use it"


class Secrets:
    def __init__(self, notebooks: list[Versions]) -> None:
        self.released = "\n".join(c.source for each in notebooks for c in each.student.cells)
        public = _bare(self.released.encode())
        self.hidden = ""
        self.regions: list[list[bytes]] = []
        self.functions: set[str] = set()
        for each in notebooks:
            for marker, student in zip(each.marker.cells, each.student.cells, strict=True):
                self.hidden += f"{marker.source}\n" if marker.source != student.source else ""
                self._add(marker.source, student.source, public)
            for cell in filter(is_solution, each.source.cells):
                self._add(cell.source, "", public)
                found = statements(cell.source) if cell.cell_type == "code" else ()
                self.functions |= {name for s in found if s.kind == "def" for name in s.binds}

    def _add(self, full: str, released: str, public: bytes) -> None:
        """A cell's secret lines, without comments, which a copy may have lost."""
        lines = [_bare(re.sub(r"(^|\s)#.*", "", line).encode()) for line in full.splitlines()]
        lines = [
            line for line in lines if line not in public and not any(m in line for m in MARKERS)
        ]
        if full != released and sum(map(len, lines)) >= SHORTEST:
            self.regions.append(lines)

    def are_in(self, content: bytes) -> bool:
        """Whether it holds the markers, or all that is secret of one cell, however it was saved."""
        for text in map(_bare, _texts(content)):
            if any(marker in text for marker in MARKERS):
                return True
            if any(all(line in text for line in lines) for lines in self.regions):
                return True
        return False

    def withheld(self, files: dict[str, Path]) -> dict[str, str]:
        """The files to keep back, each with the reason."""
        modules = {n: p.read_text(errors="replace") for n, p in files.items() if n.endswith(".py")}
        public, hidden = with_modules(self.released, modules), with_modules(self.hidden, modules)
        found = {}
        for name, path in files.items():
            in_use = is_named(name, public) or name.endswith("_exercises.py")
            if not in_use and is_named(name, hidden):
                found[name] = FOR_HIDDEN_TESTS
            elif not in_use and (
                self.are_in(path.read_bytes()) or self._answers(modules.get(name))
            ):
                found[name] = HOLDS_SECRETS
        return found

    def _answers(self, module: str | None) -> bool:
        """Whether a module defines a function that students are asked for."""
        return any(
            each.kind == "def" and each.binds & self.functions for each in statements(module or "")
        )


def _bare(text: bytes) -> bytes:
    """Without the spacing, quoting and markup in which exports differ."""
    if b"</span>" in text or b"</w:t>" in text:
        text = html.unescape(re.sub(r"<[^<>]*>", "", text.decode(errors="replace"))).encode()
    return text.replace(b"\\n", b"").translate(None, b" \t\r\n\0\\\"'")


def _texts(content: bytes, depth: int = 3) -> Iterator[bytes]:
    """The file itself, and what is inside it if it is an archive or a PDF."""
    yield content
    with contextlib.suppress(Exception):  # then it only looked like one
        for part in _parts(io.BytesIO(content), content[:8]) if depth else ():
            yield from _texts(part, depth - 1)


def _parts(file: io.BytesIO, start: bytes) -> Iterator[bytes]:
    if start.startswith(b"PK"):
        with zipfile.ZipFile(file) as archive:
            yield from (archive.open(name).read(MOST_UNPACKED) for name in archive.namelist())
    elif start.startswith(b"%PDF"):
        from pypdf import PdfReader  # slow to import, and seldom needed

        yield "".join(page.extract_text() for page in PdfReader(file).pages).encode(
            errors="replace"
        )
    for magic, unpack in UNPACKERS.items():
        if start.startswith(magic):
            yield unpack(file).read(MOST_UNPACKED)  # type: ignore[operator]
