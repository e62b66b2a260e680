"""`course pack`"""

from functools import partial
from pathlib import Path

import click

from course_tools.folder.packing import write_pack
from course_tools.folder.selection import select

without = partial(
    click.option,
    "--without",
    metavar="NAME",
    multiple=True,
    help="Hold back an assignment, or a lesson by its number. Repeat it for each.",
)
until = partial(
    click.option,
    "--until",
    metavar="LESSON",
    type=click.IntRange(0),
    help="Stop at the lesson of this number, and the assignments that are set by then.",
)


@click.command()
@click.argument("file", metavar="FILE.zip", type=click.Path(dir_okay=False, path_type=Path))
@without()
@until()
def pack(file: Path, without: tuple[str, ...], until: int | None) -> None:
    """Write this course's lessons and released assignments, for students.

    They add it with `course lab --add FILE.zip`. Each pack is the whole course so far, so a
    student who missed one needs only the latest. Nothing is written if a file holds a solution,
    a hidden test, a marking note or a quiz.

    \b
    Example:
      course pack week2.zip --until 5
      course pack course.zip --without ps4_house_prices
    """
    chosen, file = select(Path.cwd().resolve(), without, until), file.expanduser().resolve()
    write_pack(chosen, file)
    click.echo("\n".join([f"Wrote {file}", chosen.summary(), *chosen.remarks()]))
    click.echo(f"Students run: course lab --add {file.name}")
