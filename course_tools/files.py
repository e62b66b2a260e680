"""Listing, fingerprinting and writing files."""

import hashlib
import os
import shutil
from collections.abc import Mapping
from pathlib import Path


def is_junk(name: str) -> bool:
    """Whether a file or folder is one that tools leave behind."""
    return name.startswith((".", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"))


def files_in(folder: Path, links: bool = False) -> dict[str, Path]:
    """Ordinary files by relative name. A student's link could point at source/, so is left out."""
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_junk(name)]
        for path in (Path(parent, name) for name in names if not is_junk(name)):
            if path.is_file() and (links or not path.is_symlink()):
                found[path.relative_to(folder).as_posix()] = path
    return dict(sorted(found.items()))


def stamp_of(path: Path | str) -> tuple[int, ...] | None:
    """It changes when the file does, and is far quicker than reading it. None if there is none."""
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def content_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(text: str, files: dict[str, Path]) -> str:
    total = hashlib.sha256(text.encode())
    for name, path in sorted(files.items()):
        try:
            content = bytes.fromhex(content_digest(path))
        except OSError:  # reading the submission reports this; the class goes on
            content = b"unreadable"
        total.update(os.fsencode(name) + b"\0" + content)
    return total.hexdigest()


def fill_folder(folder: Path, files: Mapping[str, Path | str | bytes]) -> None:
    """Each file is a copy of the path that is given for its name, or holds what is given."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.copyfile(content, folder / name)
        else:
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def write_whole(path: Path, content: str | bytes) -> None:
    """The file gets its name only once it is whole, so an interruption leaves no half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    partial.write_bytes(content.encode() if isinstance(content, str) else content)
    os.replace(partial, path)
