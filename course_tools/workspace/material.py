"""Lays the lessons and the released assignments into a workspace, and keeps it up to date."""

import hashlib
import json
import os
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from course_lib.progress.places import ASSIGNMENTS, LESSONS, copies_of, next_copy
from course_tools.errors import CourseError
from course_tools.files import files_in, write_whole
from course_tools.workspace.notebooks import (
    as_text,
    is_copy_of,
    link_to_newest,
    newest_copy,
    refresh_welcome,
    without_outputs,
)

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries notebooks/ and release/ in material/. An editable install reads the checkout.
MATERIAL = PACKAGE / "material" if (PACKAGE / "material").is_dir() else PACKAGE.parent
FOLDERS = {"notebooks": LESSONS, "release": ASSIGNMENTS}
PAGES = ["docs/glossary.md"]  # in the same place as in the checkout, where the lessons' links lead
# For each of the course's files, the copy that the workspace was last given, and its fingerprint.
DELIVERED = ".delivered.json"


@dataclass
class Changes:
    added: list[Path] = field(default_factory=list)  # the workspace had no copy of these
    beside: list[Path] = field(default_factory=list)  # new versions, beside the student's copies
    set_aside: list[Path] = field(default_factory=list)  # the student's edits of exercises files


def refuse_if_answers_would_show(workspace: Path) -> None:
    """JupyterLab shows all that lies under the workspace, so that must not include source/."""
    nearby = [MATERIAL, Path.cwd(), *Path.cwd().parents, workspace, *workspace.parents]
    nearby += [*workspace.glob("*/"), *workspace.glob("*/*/")]
    for folder in nearby:
        source = folder / "source"
        is_course = os.path.isfile(folder / "nbgrader_config.py") and os.path.isdir(source)
        if is_course and (source.is_relative_to(workspace) or workspace.is_relative_to(source)):
            raise CourseError(
                f"A workspace in {workspace} would show the answers in {source}. "
                "Choose a folder of its own, such as `course lab my_work`."
            )


def lay_out(workspace: Path, material: Path = MATERIAL, with_assignments: bool = True) -> Changes:
    """Add what is missing or has changed. Nothing that the student typed is replaced."""
    workspace = workspace.resolve()
    delivered = _read_delivered(workspace)
    changes, now = Changes(), {}
    to_write: dict[Path, tuple[Path, bytes]] = {}
    for name, original in _originals(material).items():
        if not with_assignments and name.startswith(f"{ASSIGNMENTS}/"):
            continue
        first, content = workspace / name, _content(original)
        given, was = delivered.get(name, ("", ""))
        if not first.name.endswith("_exercises.py"):
            copy, is_due = _place_for(first, content, given, was)
        else:  # the checker looks for this very name, so ours must have it
            copy, is_due = first, _held_by(first) != _fingerprint(content)
            if is_due and os.path.lexists(first) and _held_by(first) != was:
                changes.set_aside.append(first.rename(_name_for_edits(first)))
        if is_due:
            to_write[first] = copy, content
        now[name] = copy.name, _fingerprint(content)

    def newest(first: Path) -> Path:
        return to_write[first][0] if first in to_write else newest_copy(first)

    for first, (copy, content) in to_write.items():
        if copy.suffix == ".ipynb":
            notebook = json.loads(content)
            link_to_newest(notebook, copy.parent, newest)
            content = as_text(notebook).encode()
        if not copy.exists():
            (changes.added if copy == first else changes.beside).append(copy)
        write_whole(copy, content)
    if now != delivered:
        write_whole(workspace / DELIVERED, json.dumps(now, indent=1))
    refresh_welcome(workspace)
    return changes


def _originals(material: Path) -> dict[str, Path]:
    found = {
        f"{name}/{relative}": original
        for folder, name in FOLDERS.items()
        for relative, original in files_in(material / folder, links=True).items()
    }
    return found | {name: material / name for name in PAGES if (material / name).is_file()}


def _content(original: Path) -> bytes:
    if original.suffix != ".ipynb":
        return original.read_bytes()
    try:
        return as_text(without_outputs(original)).encode()
    except (ValueError, LookupError, TypeError) as error:
        raise CourseError(f"The course's own {original} is not a notebook ({error}).") from None


def _place_for(first: Path, content: bytes, given: str, was: str) -> tuple[Path, bool]:
    """The copy that is, or is to be, the current version of a file; and whether to write it."""
    copies, version = copies_of(first), _fingerprint(content)
    last = next((copy for copy in copies if copy.name == given), None)
    if last and was == version:
        return last, False
    if first.suffix != ".ipynb":
        if same := next((copy for copy in copies if _held_by(copy) == version), None):
            return same, False
        if last and _held_by(last) == was:  # data that the student has not touched
            return last, True
    # With no note of this notebook, or none that fits its name, its text has to tell.
    elif copies and was in ("", version) and is_copy_of(json.loads(content), copies[-1]):
        return copies[-1], False
    return next_copy(first), True


def _name_for_edits(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}_your_edits_{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _fingerprint(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _held_by(path: Path) -> str | None:
    return _fingerprint(path.read_bytes()) if path.is_file() else None


def _read_delivered(workspace: Path) -> dict[str, tuple[str, str]]:
    """Empty if the file is missing or damaged: the copies are then told by what they hold."""
    try:
        notes = json.loads((workspace / DELIVERED).read_bytes())
        return {name: (copy, version) for name, (copy, version) in notes.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}
