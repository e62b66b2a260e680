"""Lays the lessons and the released assignments into a workspace."""

import os
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.files import files_in, write_whole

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
        for relative, original in files_in(MATERIAL / folder, links=True).items():
            copy = workspace / name / relative
            if not os.path.lexists(copy):
                write_whole(copy, original.read_bytes())
                added.append(copy)
    return added
