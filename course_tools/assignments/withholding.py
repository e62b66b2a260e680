"""Which of the files beside a source notebook students must not get. Names play no part."""

import bz2
import contextlib
import gzip
import html
import io
import lzma
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path

from nbgrader.utils import is_solution

from course_tools.assignments.assignment import FileUse, Versions
from course_tools.assignments.mentions import Mention, is_spelt_out, mention, with_modules
from course_tools.assignments.statements import statements

MARKERS = (b"BEGINSOLUTION", b"BEGINHIDDENTESTS", b"BEGINMARKSCHEME")
SHORTEST = 12  # characters; anything shorter could be a coincidence
MOST_UNPACKED = 100_000_000
UNPACKERS = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}


class KeptBack(Enum):
    HOLDS_SECRETS = auto()
    FOR_HIDDEN_TESTS = auto()


class Secrets:
    def __init__(self, notebooks: list[Versions], with_answers: bool = True) -> None:
        released = "\n".join(cell.source for each in notebooks for cell in each.student.cells)
        cells = [cell for each in notebooks for cell in each.source.cells]
        answers = [cell for cell in cells if with_answers and is_solution(cell)]
        code = [cell.source for cell in answers if cell.cell_type == "code"]
        self.public = "\n".join([released, *code])  # students need what the model answers use
        self.known = _bare(released.encode())
        marked = [
            marker.source
            for each in notebooks
            for marker, student in zip(each.marker.cells, each.student.cells, strict=True)
            if marker.source != student.source
        ]
        self.hidden = "\n".join(marked)
        defined = (each for cell in code for each in statements(cell) if each.kind == "def")
        self.definitions = [f"def{name}(".encode() for each in defined for name in each.binds]

        # Each region is some lines that are secret together.
        regions = [*map(self._secret_lines, code + marked)]
        regions += [[line] for lines in regions for line in lines if line.startswith(b"assert")]
        regions.append([line for cell in code for line in self._secret_lines(cell)])
        self.regions = [lines for lines in regions if len(b"".join(lines)) >= SHORTEST]
        prose = [self._secret_lines(cell.source) for cell in answers if cell.cell_type != "code"]
        self.regions += [lines for lines in prose if len(b"".join(lines)) >= 3 * SHORTEST]

    def _secret_lines(self, cell: str) -> list[bytes]:
        """Without comments, which a copy may have lost, or imports, which any file may share."""
        lines = re.sub(r"(?m)(^|[ \t])#.*|^\s*(import|from \S+ import) .*", "", cell).splitlines()
        bare = [_bare(line.encode()) for line in lines]
        return [
            line for line in bare if line not in self.known and not any(m in line for m in MARKERS)
        ]

    def are_in(self, content: bytes, in_use: bool = False) -> bool:
        """Whether a file holds any, however it was saved. One that students need gets the benefit
        of the doubt over a single line, or a function of an answer's name."""
        for text in map(_bare, _texts(content)):
            found = [lines for lines in self.regions if all(line in text for line in lines)]
            signs = len(max(found, key=len, default=[])) + any(d in text for d in self.definitions)
            if signs > in_use or any(marker in text for marker in MARKERS):
                return True
        return False

    def withheld(self, files: dict[str, Path], run: FileUse) -> dict[str, KeptBack]:
        """The files to keep back, each with the reason. A run cannot show what a test opens only
        for a wrong answer, or below a line that fails, so the tests' text is searched as well."""
        modules = {n: p.read_text(errors="replace") for n, p in files.items() if n.endswith(".py")}
        public, hidden = with_modules(self.public, modules), with_modules(self.hidden, modules)
        found, namesakes = {}, Counter(path.name for path in files.values())
        for name, path in files.items():
            use, is_alone = mention(name, public), namesakes[path.name] == 1
            is_named = is_alone and use[0] == Mention.FILE
            is_exact = name.endswith(".py") or is_spelt_out(name, public)  # not by a pattern
            if name.endswith("_exercises.py") or (is_named and is_exact):
                continue
            is_mentioned = not is_named and mention(name, hidden) > use
            if is_mentioned and name not in run.in_public:
                found[name] = KeptBack.FOR_HIDDEN_TESTS
            elif use[0] < Mention.FILE and self.are_in(path.read_bytes()):
                found[name] = KeptBack.HOLDS_SECRETS
            elif run.is_for_hidden_tests(name):
                found[name] = KeptBack.FOR_HIDDEN_TESTS
        return found


def _bare(text: bytes) -> bytes:
    """Without the spacing, quoting and markup in which exports differ."""
    if b"</span>" in text or b"</w:t>" in text:
        text = html.unescape(re.sub(r"<[^<>]*>", "", text.decode(errors="replace"))).encode()
    if b"\\PY{" in text:  # LaTeX
        text = re.sub(rb"\\PY\{[\w+]*\}|[{}]", b"", text)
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
