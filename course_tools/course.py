"""An instructor's course folder: where things are, and the gradebook."""

import glob
import os
import shutil
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from filelock import FileLock, Timeout
from nbgrader.api import Base, Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import URL, NullPool, create_engine, inspect, make_url
from sqlalchemy.exc import DatabaseError
from traitlets.config import Config, PyFileConfigLoader

from course_tools.errors import CourseError

CONFIG_FILE = "nbgrader_config.py"
LATE_PENALTY = "course_tools.plugins.late_penalty.LatePenalty"


def put_scripts_on_path() -> None:
    """nbgrader runs `alembic` from PATH, which lacks it when the environment is not activated."""
    scripts = sysconfig.get_path("scripts")
    path = os.environ.get("PATH", os.defpath)
    if path.split(os.pathsep)[0] != scripts:
        os.environ["PATH"] = scripts + os.pathsep + path


def name_the_gradebook(config: Config) -> None:
    """nbgrader puts the folder's name into a URL as it is, where ? and % mean something else."""
    path = Path(config.CourseDirectory.get("root", "")).absolute() / "gradebook.db"
    elsewhere = Path(make_url(f"sqlite:///{path}").database or "")
    if elsewhere != path and "db_url" not in config.CourseDirectory:
        if elsewhere.is_file() and not path.exists():
            shutil.copyfile(elsewhere, path)  # the marks that nbgrader's own URL led to
        config.CourseDirectory.db_url = URL.create("sqlite", database=str(path)).render_as_string()


def _stamp_new_database(url: str) -> None:
    """Make the tables and record their version. nbgrader would start `alembic`: two seconds."""
    with create_engine(url, poolclass=NullPool).begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic.migration import MigrationContext
            from alembic.script import ScriptDirectory

            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
            Base.metadata.create_all(connection)


class Course:
    """The folders and gradebook that an nbgrader configuration describes."""

    def __init__(self, config: Config, coursedir: CourseDirectory | None = None) -> None:
        put_scripts_on_path()
        self.config = config
        if "LatePenalty" in config:  # in a folder with nbgrader's plain settings too
            config.AssignLatePenalties.setdefault("plugin_class", LATE_PENALTY)
        self.coursedir = coursedir or CourseDirectory(config=config)
        self.root = Path(self.coursedir.root)

    @classmethod
    def find(cls, start: Path | None = None) -> "Course":
        """The course that `start` (by default the current folder) lies in."""
        here = (start or Path.cwd()).resolve()
        for folder in [here, *here.parents]:
            if (folder / CONFIG_FILE).is_file():
                try:
                    config = PyFileConfigLoader(CONFIG_FILE, path=str(folder)).load_config()
                except Exception as error:
                    raise CourseError(
                        f"{folder / CONFIG_FILE} does not run: {type(error).__name__}: {error}. "
                        "Correct it and run the command again."
                    ) from error
                config.CourseDirectory.setdefault("root", str(folder))
                name_the_gradebook(config)
                course = cls(config)
                if (folder / "source").is_dir() or course.assignments():
                    return course
        raise CourseError(
            f"{here} is not in a course folder (one with {CONFIG_FILE} and source/). "
            "Change into your copy of the course and run the command again."
        )

    def assignments(self) -> list[str]:
        names = self._matching(self.coursedir.source_directory, ".", "*")
        return [name for name in names if any(self.source(name).glob("[!.]*.ipynb"))]

    def assignment(self, typed: str) -> str:
        """The assignment that the user means by `typed`, which may be a path to its folder."""
        name = Path(typed).name
        if name not in self.assignments():
            choices = ", ".join(self.assignments())
            raise CourseError(f"There is no assignment called {typed!r}. Choose from: {choices}.")
        return name

    def students(self, assignment: str) -> list[str]:
        """The ids of the students who have a folder for the assignment in submitted/."""
        return self._matching(self.coursedir.submitted_directory, "*", assignment)

    def _matching(self, step: str, student: str, assignment: str) -> list[str]:
        """What the `*` stands for in the folders that exist, whatever `directory_structure` is."""
        start, _, end = str(self._folder(step, student, assignment)).rpartition("*")
        folders = filter(os.path.isdir, glob.glob(f"{glob.escape(start)}*{glob.escape(end)}"))
        return sorted(folder.removeprefix(start).removesuffix(end) for folder in folders)

    def source(self, assignment: str) -> Path:
        return self._folder(self.coursedir.source_directory, ".", assignment)

    def release(self, assignment: str) -> Path:
        return self._folder(self.coursedir.release_directory, ".", assignment)

    def submitted(self, student: str, assignment: str) -> Path:
        return self._folder(self.coursedir.submitted_directory, student, assignment)

    def autograded(self, student: str, assignment: str) -> Path:
        return self._folder(self.coursedir.autograded_directory, student, assignment)

    def feedback(self, student: str, assignment: str) -> Path:
        return self._folder(self.coursedir.feedback_directory, student, assignment)

    def _folder(self, step: str, student: str, assignment: str) -> Path:
        return Path(self.coursedir.format_path(step, student, assignment))

    @contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        """nbgrader's gradebook, created if there is none."""
        try:
            _stamp_new_database(self.coursedir.db_url)
            with Gradebook(self.coursedir.db_url, self.coursedir.course_id) as gradebook:
                yield gradebook
        except DatabaseError as error:
            raise CourseError(
                f"The gradebook cannot be used: {error.orig}. If another program has it open, "
                "close that and run the command again; finished work is kept."
            ) from error

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Wait until no other command is changing submissions or marks."""
        lock = FileLock(self.root / ".grading.lock", is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            click.echo("Another grader is at work in this course. Waiting for it.", err=True)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
