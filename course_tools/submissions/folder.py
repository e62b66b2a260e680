"""A student's folder in submitted/: their work, and nbgrader's receipts for it."""

import shutil
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from course_tools.files import digest, files_in

TIMESTAMP_FILE = "timestamp.txt"
SECRET_FILE = "submission_secret.txt"
RECEIPTS = (TIMESTAMP_FILE, SECRET_FILE)


def handed_in(folder: Path) -> dict[str, Path]:
    return {name: path for name, path in files_in(folder).items() if name not in RECEIPTS}


def fingerprint_of_work(folder: Path, chosen: Sequence[str] = ()) -> str:
    """`chosen` are the files that a person picked to be graded, if any."""
    return digest("\n".join(chosen), handed_in(folder))


def is_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()


def fingerprint_of_notebooks(folder: Path) -> str:
    files = handed_in(folder)
    return digest("", {name: files[name] for name in filter(is_notebook, files)} or files)


def read_timestamp(path: Path) -> datetime | None:
    """None if there is no such file, or it is empty. ValueError if it does not hold a time."""
    from nbgrader.utils import parse_utc  # here, as the judges have no use for nbgrader

    text = path.read_text(encoding="utf-8-sig").strip() if path.is_file() else ""
    try:
        return parse_utc(text) if text else None
    except OverflowError as error:
        raise ValueError(error) from None


def copy_receipts(folder: Path, to: Path) -> None:
    """nbgrader's feedback commands look for these in autograded/ and feedback/."""
    for path in (folder / name for name in RECEIPTS):
        if path.is_file() and not path.is_symlink() and to.is_dir():
            shutil.copyfile(path, to / path.name)
