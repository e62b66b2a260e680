"""The `course` command."""

import atexit
import gc
import importlib
import io
import sys
from typing import Any

import click
from traitlets import TraitError

from course_tools.errors import CourseError

COMMANDS = [
    "lab",
    "validate",
    "init",
    "new",
    "release",
    "pack",
    "collect",
    "grade",
    "mark",
    "feedback",
    "report",
    "export",
    "quiz",
    "site",
    "demo",
]

# jsonschema imports this if it can, which takes over a second, for a format no notebook uses.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
# Or Python spends a third of a second on taking nbgrader's modules apart as it exits.
atexit.register(gc.freeze)
gc.set_threshold(50_000)  # the default of 700 slows the imports, and the reading of a large class


class Commands(click.Group):
    """Imports a subcommand only when it is asked for, so each starts without the others' cost."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(importlib.import_module(f"course_tools.commands.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else error
            raise CourseError(f"{cause}. Put that right and run the command again.") from error
        except TraitError as error:
            raise CourseError(f"{error} Correct that in nbgrader_config.py.") from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
def main() -> None:
    """Study or teach the course on linear regression and gradient descent.

    Students need only `course lab`. Instructors can start with `course init`.

    \b
    Example:
      course lab
    """
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the encoding of a log file
        sys.stdout.reconfigure(errors="backslashreplace")
