"""The files in a submission's folder, and a fingerprint of them."""

import hashlib
import os
from pathlib import Path

JUNK = (".", "__MACOSX", "__pycache__")
BOOKKEEPING = ("timestamp.txt", "submission_secret.txt")  # nbgrader's, not the student's work


def files_in(folder: Path, links: bool = False) -> dict[str, Path]:
    """Ordinary files by relative name. A student's link could point at source/, so is left out."""
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(JUNK)]
        for path in (Path(parent, name) for name in names if not name.startswith(JUNK)):
            if path.is_file() and (links or not path.is_symlink()):
                found[path.relative_to(folder).as_posix()] = path
    return dict(sorted(found.items()))


def handed_in(folder: Path) -> dict[str, Path]:
    return {name: path for name, path in files_in(folder).items() if name not in BOOKKEEPING}


def digest(text: str, *groups: dict[str, Path]) -> str:
    total = hashlib.sha256(text.encode())
    for group in groups:
        for name, path in sorted(group.items()):
            try:
                with path.open("rb") as file:
                    content = hashlib.file_digest(file, "sha256").digest()
            except OSError:  # reading the submission reports this; the class goes on
                content = b"unreadable"
            total.update(os.fsencode(name) + b"\0" + content)
    return total.hexdigest()
