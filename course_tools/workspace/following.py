"""Which course a workspace follows: the packs and handouts added to it, a folder, or our own.

What was added is kept in the workspace, so that a fresh copy of a notebook needs no zip.
"""

import json
import shutil
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from course_lib.progress.places import ASSIGNMENTS, workspace_around
from course_tools.errors import CourseError
from course_tools.files import files_in, fill_folder, write_whole
from course_tools.workspace.material import (
    MATERIAL,
    Files,
    course_folder,
    students_files,
)
from course_tools.workspace.syllabus import ASSIGNMENT

PACK, HANDOUTS, FOLDER = ".course/pack", ".course/handouts", ".course/folder.txt"
ABOUT = "pack.json"  # in a pack: when it was packed


def course_of(workspace: Path) -> tuple[Files, str]:
    """The files that the workspace is to have, and in words where they come from."""
    files, handouts = _read(workspace / PACK), _read(workspace / HANDOUTS)
    if files:
        origin = f"the pack of {packed_at(files).astimezone():%d %B %Y, %H:%M}"
        del files[ABOUT]
    else:
        root = _folder_of(workspace)
        files = students_files(root)
        origin = "the installed course" if root == MATERIAL else f"the course in {root}"
        if handouts:
            files = without_assignments(files)
    if names := sorted({name.partition("/")[0] for name in handouts}):
        replaced = tuple(f"{ASSIGNMENTS}/{name}/" for name in names)
        files = {name: content for name, content in files.items() if not name.startswith(replaced)}
        files |= {f"{ASSIGNMENTS}/{name}": content for name, content in handouts.items()}
        origin += f", with the handouts {', '.join(names)}"
    return files, origin


def without_assignments(files: Files) -> Files:
    return {name: each for name, each in files.items() if not name.startswith(f"{ASSIGNMENTS}/")}


def released_notebooks(notebook: Path) -> list[bytes]:
    """The assignments' notebooks as released, in the course that a student's notebook follows."""
    folder = notebook.resolve().parent
    workspace = workspace_around(folder)
    files = course_of(workspace)[0] if workspace else students_files(_folder_of(folder))
    return [content for name, content in files.items() if ASSIGNMENT.fullmatch(name)]


def follow_folder(workspace: Path, here: Path) -> None:
    """A workspace that is opened from a course's folder goes on following it from anywhere."""
    if (root := course_folder(here)) == MATERIAL:
        (workspace / FOLDER).unlink(missing_ok=True)
    elif root and not workspace.is_relative_to(root):
        write_whole(workspace / FOLDER, str(root))


def follow_pack(workspace: Path, files: Files) -> bool:
    """Returns False, and changes nothing, if the workspace has a later pack."""
    if (had := _read(workspace / PACK)) and packed_at(files) < packed_at(had):
        return False
    _replace(workspace / PACK, files)
    for match in filter(None, map(ASSIGNMENT.fullmatch, files)):
        shutil.rmtree(workspace / HANDOUTS / match[1], ignore_errors=True)
    return True


def follow_handout(workspace: Path, assignment: str, files: Files) -> None:
    _replace(workspace / HANDOUTS / assignment, files)


def packed_at(pack: Files) -> datetime:
    try:
        return datetime.fromisoformat(json.loads(pack[ABOUT])["packed"]).astimezone()
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise CourseError(f"The pack's {ABOUT} is damaged.") from None


def _folder_of(workspace: Path) -> Path:
    noted = workspace / FOLDER
    start = Path(noted.read_text(encoding="utf-8")) if noted.is_file() else workspace
    return course_folder(workspace) or course_folder(start) or MATERIAL


def _read(folder: Path) -> Files:
    return {name: path.read_bytes() for name, path in files_in(folder).items()}


def _replace(folder: Path, files: Files) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=".") as aside:
        fill_folder(Path(aside, "new"), files)
        if folder.exists():
            folder.rename(Path(aside, "old"))
        Path(aside, "new").rename(folder)
