"""The files of a bulk download, a zip or a folder, copied out within limits."""

import re
import shutil
import stat
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from io import FileIO
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from tqdm import tqdm

from course_tools.errors import CourseError
from course_tools.files import is_junk

MAX_FILES = 50_000
MAX_FILE_MEGABYTES = 200
MAX_TOTAL_MEGABYTES = 4_000
MAX_DEPTH = 20
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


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

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.files = self.bytes = 0

    def unpack(self, download: Path, progress: bool = False) -> list[File]:
        if download.is_dir():
            return self._copy(list(_folder_members(download)), progress)
        try:
            with _open_zip(download) as archive:
                return self._copy(list(_zip_members(archive)), progress)
        except ZIP_ERRORS as error:
            raise CourseError(f"it cannot be read as a zip file ({error})") from error

    def _copy(self, members: list[Member], progress: bool) -> list[File]:
        if self.files + len(members) > MAX_FILES:
            raise CourseError(f"it holds more than the limit of {MAX_FILES:,} files")
        wanted = [(member, parts) for member in members if not _is_junk(parts := _parts(member))]
        for member, _ in wanted:
            if member.is_link:
                raise CourseError(f"{member.name!r} is a link, which could lead out of its folder")
            if member.size > MAX_FILE_MEGABYTES * 1e6:
                raise CourseError(f"{member.name!r} is over the limit of {MAX_FILE_MEGABYTES} MB")
        size = sum(member.size for member, _ in wanted)
        if self.bytes + size > MAX_TOTAL_MEGABYTES * 1e6:
            raise CourseError(f"it unpacks to more than the limit of {MAX_TOTAL_MEGABYTES:,} MB")
        self.bytes += size

        files = []
        for member, parts in tqdm(wanted, "Unpacking", disable=None if progress else True):
            self.files += 1
            copy = self.scratch / str(self.files)
            with member.open() as source, copy.open("wb") as target:
                shutil.copyfileobj(source, target)  # zipfile stops at the size it declared
            files.append(File(parts, member.saved, copy))
        return files


def _open_zip(path: Path) -> ZipFile:
    try:
        return ZipFile(path, metadata_encoding="utf-8")  # many tools write it without saying so
    except UnicodeDecodeError:
        return ZipFile(path)


def _zip_members(archive: ZipFile) -> Iterator[Member]:
    for info in archive.infolist():
        if not info.filename.endswith(("/", "\\")):
            saved = "{:04}-{:02}-{:02} {:02}:{:02}:{:02}".format(*info.date_time)
            is_link = stat.S_ISLNK(info.external_attr >> 16)
            yield Member(info.filename, info.file_size, saved, is_link, partial(archive.open, info))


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
