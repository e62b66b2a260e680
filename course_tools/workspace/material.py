"""What a course gives its students, and how that is laid into a workspace and kept up to date."""

import json
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from course_lib.progress.places import ASSIGNMENTS, LESSONS, first_copy
from course_tools.errors import CourseError
from course_tools.files import files_in, write_whole
from course_tools.workspace.delivery import Changes, Delivery, of_typing
from course_tools.workspace.notebooks import (
    UNREADABLE,
    Notebook,
    as_text,
    newest_copy,
    refresh_welcome,
    typed_in,
    without_outputs,
)
from course_tools.workspace.syllabus import Syllabus, relink, take_links

Files = dict[str, bytes]  # by their paths in a workspace

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries notebooks/ and release/ in material/. An editable install reads the checkout.
MATERIAL = PACKAGE / "material" if (PACKAGE / "material").is_dir() else PACKAGE.parent
FOLDERS = {"notebooks": LESSONS, "release": ASSIGNMENTS}
GLOSSARY = "docs/glossary.md"  # in the same place as in a course, where the lessons' links lead
# An update that waits for the instructor, or JupyterLab's duplicate of a lesson.
SPARE_COPY = re.compile(rf"{LESSONS}/[^/]*(\.v|-Copy)[0-9]+\.ipynb")


def course_folder(start: Path) -> Path | None:
    """The course that `start` lies in, if that has anything for students."""
    for folder in [start, *start.parents]:
        if os.path.isfile(folder / "nbgrader_config.py") and (
            any(folder.glob("notebooks/[0-9]*.ipynb")) or any(folder.glob("release/*/*.ipynb"))
        ):
            return folder
    return None


def originals(root: Path) -> dict[str, Path]:
    found = {
        f"{name}/{relative}": original
        for folder, name in FOLDERS.items()
        for relative, original in files_in(root / folder, links=True).items()
    }
    return found | ({GLOSSARY: root / GLOSSARY} if (root / GLOSSARY).is_file() else {})


def students_files(root: Path) -> Files:
    """What the course in the folder `root` gives a student."""
    found = originals(root).items()
    return {n: as_given(n, p.read_bytes(), p) for n, p in found if not SPARE_COPY.fullmatch(n)}


def as_given(name: str, content: bytes, origin: object) -> bytes:
    if not name.endswith(".ipynb"):
        return content
    try:
        notebook = without_outputs(content)
        typed_in(notebook), Syllabus.of({name: notebook})  # these read all that is read later
        return as_text(notebook).encode()
    except (*UNREADABLE, RecursionError) as error:
        raise CourseError(f"{origin} is not a notebook ({error}).") from None


def notebooks_in(files: Mapping[str, bytes]) -> dict[str, Notebook]:
    return {name: json.loads(files[name]) for name in files if name.endswith(".ipynb")}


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


def lay_out(workspace: Path, material: Path | Files = MATERIAL) -> Changes:
    """Make the workspace follow a course's folder, or its files. Nothing typed there is lost."""
    files = students_files(material) if isinstance(material, Path) else material
    workspace = workspace.resolve()
    delivery = Delivery.to(workspace, of_typing)
    delivery.withdraw_all_but(files)
    for folder in FOLDERS.values():
        (workspace / folder).mkdir(parents=True, exist_ok=True)
    due = {}
    for name, content in files.items():
        is_exercises = name.endswith("_exercises.py")  # the checker looks for this very name
        due[name] = (delivery.place_by_its_name if is_exercises else delivery.place)(name, content)

    def copy_of(name: str) -> str | None:
        if name in files:
            return Path(name).with_name(delivery.notes[name].copy).as_posix()
        return name if os.path.isfile(workspace / name) else None

    notebooks = notebooks_in(files)
    syllabus = Syllabus.of(notebooks | _fetched(delivery))
    for name, notebook in notebooks.items():
        syllabus.fill_in(name, notebook)
        relink(name, notebook, copy_of)
    for name, path in due.items():
        if path:
            write_whole(path, as_text(notebooks[name]) if name in notebooks else files[name])
        elif name in notebooks:
            _mend(workspace / str(copy_of(name)), partial(take_links, ours=notebooks[name]))
    for name in delivery.notes.keys() - files.keys():  # dropped, but kept for the work in it
        if name.endswith(".ipynb"):
            _mend(newest_copy(workspace / name), partial(relink, name, copy_of=copy_of))
    delivery.write_notes()
    refresh_welcome(workspace)
    return delivery.changes


def _fetched(delivery: Delivery) -> dict[str, Notebook]:
    """Assignments that came some other way, such as through nbgrader's exchange."""
    delivered = {name.split("/")[1] for name in delivery.notes if name.startswith(ASSIGNMENTS)}
    found = {}
    for path in delivery.folder.glob(f"{ASSIGNMENTS}/[!.]*/[!.]*.ipynb"):
        if path.parent.name not in delivered and path == first_copy(path):
            name = path.relative_to(delivery.folder).as_posix()
            with suppress(CourseError, OSError):
                found[name] = json.loads(as_given(name, path.read_bytes(), path))
    return found


def _mend(path: Path, change: Callable[[Notebook], None]) -> None:
    with suppress(*UNREADABLE):  # a damaged notebook stays as it is, for its owner to rescue
        theirs = json.loads(path.read_bytes())
        before = as_text(theirs)
        change(theirs)
        if as_text(theirs) != before:
            write_whole(path, as_text(theirs))
