"""Lays the lessons and the released assignments into a workspace."""

import os
import shutil
from pathlib import Path

from course_tools.errors import CourseError

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries notebooks/ and release/ in material/. An editable install reads the checkout.
MATERIAL = PACKAGE / "material" if (PACKAGE / "material").is_dir() else PACKAGE.parent
FOLDERS = {"notebooks": "lessons", "release": "assignments"}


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


def add_missing_files(workspace: Path) -> list[Path]:
    """Copy in what the workspace lacks, and return those files. No file is ever replaced."""
    added = []
    for folder, name in FOLDERS.items():
        for original in sorted((MATERIAL / folder).rglob("*")):
            relative = original.relative_to(MATERIAL / folder)
            copy = workspace / name / relative
            is_clutter = any(part.startswith((".", "__pycache__")) for part in relative.parts)
            if original.is_file() and not is_clutter and not os.path.lexists(copy):
                copy.parent.mkdir(parents=True, exist_ok=True)
                # Half a file would be kept for ever, so it gets its name only once it is whole.
                unfinished = copy.with_name(f".{copy.name}.{os.getpid()}")
                shutil.copyfile(original, unfinished)
                unfinished.rename(copy)
                added.append(copy)
    return added
