"""One user's JupyterLab on the hub. This runs under the user's own account."""

import os
import sys
from pathlib import Path

import click

from course_lib.progress.places import ASSIGNMENTS, WELCOME
from course_tools.course import CONFIG_FILE, Course
from course_tools.errors import CourseError
from course_tools.folder.adding import add
from course_tools.nbgrader_setup import COURSE_ID, EXCHANGE_VARIABLE, SAFE_GRADER
from course_tools.workspace import jupyter
from course_tools.workspace.following import course_of, without_assignments
from course_tools.workspace.material import lay_out
from course_tools.workspace.notebooks import newest_copy

SETTINGS = Path(__file__).parent / "settings"
PACK = "course.zip"  # in the course's part of the exchange, where only the teacher can write


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--course", type=click.Path(path_type=Path), help="The teacher's course folder.")
@click.argument("flags", nargs=-1, type=click.UNPROCESSED)
def serve(course: Path | None, flags: tuple[str, ...]) -> None:
    if course:
        _prepare_teacher(course)
    else:
        _prepare_student(Path.home())
    os.environ["JUPYTERHUB_ROOT_DIR"] = str(Path.cwd())
    os.execv(sys.executable, [sys.executable, "-P", "-m", "jupyterhub.singleuser", *flags])


def _prepare_teacher(folder: Path) -> None:
    """Without the course's settings, Formgrader would run students' code with the teacher's
    rights. So the server does not start without them, and finds them from any folder."""
    course = Course.find(folder)
    if course.config.Autograde.get("exporter_class") != SAFE_GRADER:
        raise CourseError(f"{course.root / CONFIG_FILE} must call `configure`, as ours does.")
    if course.coursedir.course_id != COURSE_ID:
        raise CourseError(f"On a hub, leave the course's id as {COURSE_ID!r} in {CONFIG_FILE}.")
    course.root.chmod(0o700)  # it holds the answers
    os.environ["TRAITLETS_APPLICATION_RAISE_CONFIG_FILE_ERROR"] = "1"
    jupyter.use_settings(course.root, SETTINGS / "teacher")
    os.chdir(course.root)


def _prepare_student(home: Path) -> None:
    (home / ASSIGNMENTS).mkdir(0o700, exist_ok=True)
    jupyter.use_settings(SETTINGS / "student", jupyter.SETTINGS)
    os.chdir(home)
    if (pack := Path(os.environ[EXCHANGE_VARIABLE], COURSE_ID, PACK)).is_file():
        add(home, pack)
    lay_out(home, without_assignments(course_of(home)[0]))  # those come from the exchange
    welcome = newest_copy(home / WELCOME).relative_to(home).as_posix()
    os.environ.setdefault("JUPYTERHUB_DEFAULT_URL", f"/lab/tree/{welcome}")


if __name__ == "__main__":
    serve()
