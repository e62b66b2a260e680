"""The files of a bulk download, a zip or a folder, copied out within limits."""

import re
import shutil
import stat
import unicodedata
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from io import FileIO
from pathlib import Path
from tempfile import mkdtemp
from typing import IO
from zipfile import BadZipFile, ZipFile

from tqdm import tqdm

from course_tools.errors import CourseError
from course_tools.files import is_junk

MAX_FILES = 50_000
MAX_FILE_MEGABYTES = 200
MAX_TOTAL_MEGABYTES = 4_000
MAX_DEPTH = 20
MAX_FILES_OF_STUDENT = 5_000  # in their own zips, which count apart from everyone else's
MAX_MEGABYTES_OF_STUDENT = 400
# What Windows names the files of a zip in: Western, Central European, Cyrillic and East Asian.
CODE_PAGES = ["cp850", "cp852", "cp866", "gb18030", "cp932", "cp949", "cp950"]
NAMES_IN_UTF8 = 0x800
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, UnicodeError)


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]  # its path in the download
    saved: str  # when, by the download's own clock; good only for putting versions in order
    copy: Path

    @property
    def name(self) -> str:
        return "/".join(self.parts)


@dataclass(frozen=True)
class Member:
    name: str
    size: int
    saved: str
    is_link: bool
    open: Callable[[], IO[bytes]]


class Unpacker:
    """Copies files to a scratch folder under numbers, so that no name in an archive is a path."""

    def __init__(self, scratch: Path, files: int, megabytes: int, names: Sequence[str]) -> None:
        """`files` and `megabytes` are limits. `names` may be in the files' names."""
        self.scratch, self.names = Path(mkdtemp(dir=scratch)), names
        self.max_files, self.max_megabytes = files, megabytes
        self.files = self.bytes = 0

    @classmethod
    def for_class(cls, scratch: Path, names: Sequence[str]) -> "Unpacker":
        return cls(scratch, MAX_FILES, MAX_TOTAL_MEGABYTES, names)

    @classmethod
    def for_student(cls, scratch: Path) -> "Unpacker":
        return cls(scratch, MAX_FILES_OF_STUDENT, MAX_MEGABYTES_OF_STUDENT, names=())

    def unpack(self, download: Path, progress: bool = False) -> list[File]:
        if download.is_dir():
            return self._copy(list(_folder_members(download)), progress)
        try:
            with ZipFile(download) as archive:
                return self._copy(list(_zip_members(archive, self.names)), progress)
        except ZIP_ERRORS as error:
            raise CourseError(f"it cannot be read as a zip file ({error})") from error

    def _copy(self, members: list[Member], progress: bool) -> list[File]:
        wanted = [(member, parts) for member in members if not _is_junk(parts := _parts(member))]
        if self.files + len(wanted) > self.max_files:
            raise CourseError(f"it holds more than the limit of {self.max_files:,} files")
        for member, _ in wanted:
            if member.is_link:
                raise CourseError(f"{member.name!r} is a link, which could lead out of its folder")
            if member.size > MAX_FILE_MEGABYTES * 1e6:
                raise CourseError(f"{member.name!r} is over the limit of {MAX_FILE_MEGABYTES} MB")
        size = sum(member.size for member, _ in wanted)
        if self.bytes + size > self.max_megabytes * 1e6:
            raise CourseError(f"it unpacks to more than the limit of {self.max_megabytes:,} MB")
        self.bytes += size

        files = []
        for member, parts in tqdm(wanted, "Unpacking", disable=None if progress else True):
            self.files += 1
            copy = self.scratch / str(self.files)
            with member.open() as source, copy.open("wb") as target:
                shutil.copyfileobj(source, target)  # zipfile stops at the size it declared
            files.append(File(parts, member.saved, copy))
        return files


def _zip_members(archive: ZipFile, known: Sequence[str]) -> Iterator[Member]:
    for info, name in zip(archive.infolist(), _names(archive, known), strict=True):
        if not name.endswith(("/", "\\")):
            saved = "{:04}-{:02}-{:02} {:02}:{:02}:{:02}".format(*info.date_time)
            is_link = stat.S_ISLNK(info.external_attr >> 16)
            yield Member(name, info.file_size, saved, is_link, partial(archive.open, info))


def _names(archive: ZipFile, known: Sequence[str]) -> list[str]:
    """A zip need not say how its names are encoded. A few letters fit several code pages, so the
    `known` names have a say."""
    undeclared = {
        info: info.orig_filename.encode("cp437")  # as zipfile decoded it
        for info in archive.infolist()
        if not info.flag_bits & NAMES_IN_UTF8 and not info.orig_filename.isascii()
    }
    encoding = "utf-8"
    if data := b"\n".join(undeclared.values()):
        import chardet  # slow to import, and seldom needed

        names = [name for name in known if not name.isascii()]
        hits = {p: sum(n.encode(p, "namereplace") in data for n in names) for p in CODE_PAGES}
        pages = ["utf-8", *(page for page in CODE_PAGES if hits[page] == max(hits.values()))]
        found = chardet.detect(
            data, include_encodings=pages, compat_names=False, no_match_encoding=pages[1]
        )
        encoding = found["encoding"] or pages[1]
    return [
        undeclared[info].decode(encoding, "replace") if info in undeclared else info.filename
        for info in archive.infolist()
    ]


def _folder_members(folder: Path) -> Iterator[Member]:
    for path in sorted(folder.rglob("*")):
        if path.is_symlink() or path.is_file():
            name, status = path.relative_to(folder).as_posix(), path.lstat()
            saved = str(datetime.fromtimestamp(status.st_mtime))
            yield Member(name, status.st_size, saved, path.is_symlink(), partial(FileIO, path))


def _parts(member: Member) -> tuple[str, ...]:
    name = unicodedata.normalize("NFC", member.name.encode(errors="replace").decode())
    parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
    if not parts or ".." in parts or re.match(r"([A-Za-z]:)?[/\\]", name):
        raise CourseError(f"the path {name!r} leaves its folder")
    if len(parts) > MAX_DEPTH:
        raise CourseError(f"{name[:60]!r} is nested deeper than the limit of {MAX_DEPTH} folders")
    return parts


def _is_junk(parts: tuple[str, ...]) -> bool:
    # A student with one name is often given a full stop as the other.
    return any(is_junk(part) and not part.startswith(". ") for part in parts)
