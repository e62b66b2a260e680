"""One hand-in's files, under the names that they will have in submitted/."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from course_tools.errors import CourseError
from course_tools.files import content_digest
from course_tools.lms.interface import RECEIPT, Parts
from course_tools.lms.unpacking import Unpacker
from course_tools.submissions.folder import TIMESTAMP_FILE

Files = list[tuple[Parts, Path]]  # each file's own path, and where a copy of it is


@dataclass
class Bundle:
    files: dict[str, Path] = field(default_factory=dict)
    uses: Counter[str] = field(default_factory=Counter)  # of each file's path, whatever its case
    folders: set[str] = field(default_factory=set)

    def add(self, path: Parts, copy: Path) -> None:
        """Under a name that is safe on every system, and that no other file or folder has."""
        folder = ""
        for part in path[:-1]:
            folder += "".join(_safe(part))
            while self.uses[folder.casefold()]:
                folder += "_"
            self.folders.add(folder.casefold())
            folder += "/"
        stem, suffix = (RECEIPT[0], "") if path == RECEIPT else _safe(path[-1])
        while self.uses[key := f"{folder}{stem}{suffix}".casefold()] or key in self.folders:
            self.uses[key] += 1
            stem = f"{stem} ({max(self.uses[key], 2)})"
        self.uses[key] = 1
        self.files[f"{folder}{stem}{suffix}"] = copy

    @property
    def notebooks(self) -> list[str]:
        return [name for name in self.files if name.endswith(".ipynb")]

    def digest(self) -> str:
        contents = [(name, content_digest(path)) for name, path in self.files.items()]
        return hashlib.sha256(repr(sorted(contents)).encode()).hexdigest()[:12]

    def part(self) -> str:
        """As `digest`, but without the files' names or the LMS's receipt."""
        contents = [content_digest(path) for name, path in self.files.items() if name != RECEIPT[0]]
        return hashlib.sha256(repr(sorted(contents)).encode()).hexdigest()[:12]

    def flattened(self) -> "Bundle":
        """As version 1.0 collected it."""
        flat = Bundle()
        for name, copy in self.files.items():
            flat.add((PurePath(name).name,), copy)
        return flat


def gather(files: Files, scratch: Path, believe_time: bool) -> tuple[Bundle, list[str]]:
    """The work, with the student's own zips unpacked, and remarks on those that cannot be."""
    work, remarks, unpacker = Bundle(), [], None
    if not believe_time:
        work.uses[TIMESTAMP_FILE] = 1  # students do not say when they handed in
    for path, copy in _unwrapped(files):
        inside: Files = []
        if path[-1].lower().endswith(".zip"):
            unpacker = unpacker or Unpacker.for_student(scratch)
            try:
                inside = [(each.parts, each.copy) for each in unpacker.unpack(copy)]
            except CourseError as error:  # one student's bad zip must not hold up the class
                remarks.append(f"{path[-1]} stays packed: {error.message}")
        inside = [each for each in inside if each[0][-1] != TIMESTAMP_FILE]
        for inner_path, inner_copy in _unwrapped(inside) or [(path[-1:], copy)]:
            work.add((*path[:-1], *inner_path), inner_copy)
    return work, remarks


def _unwrapped(files: Files) -> Files:
    """Without the folders that wrap a notebook and all that goes with it."""
    paths = [path for path, _ in files if path[-1] not in (TIMESTAMP_FILE, *RECEIPT)]
    depth = len(os.path.commonprefix([path[:-1] for path in paths])) if _has_work(paths) else 0
    return [(path[depth:] or path[-1:], copy) for path, copy in files]


def _has_work(paths: Iterable[Parts]) -> bool:
    return any(path[-1].lower().endswith((".ipynb", ".zip")) for path in paths)


def _safe(name: str) -> tuple[str, str]:
    path = PurePath(re.sub(r'[\x00-\x1f<>:"|?*\[\]]', "_", name).strip(". ") or "file")
    suffix = ".ipynb" if path.suffix.lower() == ".ipynb" else path.suffix[:20]
    return path.stem.encode()[:150].decode(errors="ignore"), suffix
