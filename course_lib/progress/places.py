"""Where things are in a workspace. A changed `a.ipynb` arrives beside it as `a.v2.ipynb`."""

import re
from pathlib import Path

LESSONS, ASSIGNMENTS = "lessons", "assignments"
WELCOME = f"{LESSONS}/00_welcome.ipynb"
KERNEL_STARTUP = Path(__file__).with_name("kernel_startup.py")  # for the lab to give its kernels


def workspace_around(folder: Path) -> Path | None:
    """The workspace whose lessons, or one of whose assignments, `folder` holds."""
    for top in (folder, folder.parent):
        if top.name in (LESSONS, ASSIGNMENTS) and (top.parent / LESSONS).is_dir():
            return top.parent if (top.parent / ASSIGNMENTS).is_dir() else None
    return None


def first_copy(path: Path) -> Path:
    return path.with_name(re.sub(r"\.v[0-9]+(\.[^.]+)$", r"\1", path.name))


def copy_number(path: Path) -> int:
    return 1 if path == first_copy(path) else int(path.stem.rpartition(".v")[2])


def copies_of(first: Path) -> list[Path]:
    """The copies of a file that there are, the newest last."""
    beside = first.parent.iterdir() if first.parent.is_dir() else []
    return sorted((path for path in beside if first_copy(path) == first), key=copy_number)


def next_copy(first: Path) -> Path:
    copies = copies_of(first)
    return first.with_stem(f"{first.stem}.v{copy_number(copies[-1]) + 1}") if copies else first
