"""`course quiz`"""

import re
import secrets
import textwrap
from pathlib import Path
from random import Random

import click

from course_lib.questions import QuestionError
from course_lib.questions.lessons import FILE_ENDING, Lesson, choose_lessons, lessons_in
from course_lib.questions.version import draw
from course_tools.errors import CourseError
from course_tools.quiz.versions import LENGTH, choose_questions, make_quiz
from course_tools.quiz.writing import FILES, refuse_public_place, write_quiz
from course_tools.workspace.material import MATERIAL, course_folder

MOST_VERSIONS = 2000


def _names(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return re.findall(r"[^,;\s]+", " ".join(values))


@click.command()
@click.argument(
    "folder", metavar="DIR", required=False, type=click.Path(file_okay=False, path_type=Path)
)
@click.option("--lessons", metavar="1-5,8", help="The lessons to ask about. Without it, all.")
@click.option(
    "--versions",
    type=click.IntRange(1, MOST_VERSIONS),
    default=1,
    help="How many different papers to write: one for each student.",
)
@click.option(
    "--length",
    type=click.IntRange(1),
    help=f"How many questions. Without it, {LENGTH}, or those that --questions names.",
)
@click.option("--questions", metavar="NAMES", multiple=True, callback=_names, help="Ask these.")
@click.option("--without", metavar="NAMES", multiple=True, callback=_names, help="Not these.")
@click.option("--title", default="Quiz", help="What the papers and the LMS call it.")
@click.option("--seed", help="Makes an earlier quiz again. It stands at the end of the key.")
@click.option("--list", "only_list", is_flag=True, help="Show the questions, and write nothing.")
def quiz(
    folder: Path | None,
    lessons: str | None,
    versions: int,
    length: int | None,
    questions: list[str],
    without: list[str],
    title: str,
    seed: str | None,
    only_list: bool,
) -> None:
    """Write a supervised test in DIR, with different numbers for each student.

    DIR gets paper.html and key.html to print, moodle.xml for Moodle and canvas.zip for Canvas.

    \b
    Example:
      course quiz quizzes/midterm --lessons 1-5 --versions 250 --title Midterm
    """
    root = course_folder(Path.cwd().resolve()) or MATERIAL
    try:
        covered = _lessons_of(root / "notebooks", lessons)
        if only_list:
            return _list(covered)
        if folder is None:
            raise click.UsageError("Name a folder to write in, such as quizzes/week3.")
        folder = folder.expanduser().resolve()
        refuse_public_place(folder, root)
        seed = seed or secrets.token_hex(8)
        chosen = choose_questions(covered, seed, length, questions, without)
        made = make_quiz(" ".join(title.split()) or "Quiz", seed, versions, chosen)
    except QuestionError as error:
        raise CourseError(str(error)) from error
    write_quiz(made, folder)
    click.echo(f"Wrote {versions} version(s) of {len(chosen)} question(s):")
    for place, (lesson, question) in enumerate(chosen, 1):
        click.echo(f"{place:>4}. {question.name} (lesson {lesson.number})")
    click.echo(f"{folder} now holds {', '.join(FILES)}. Keep them from students.")
    click.echo(f"Print the papers from a browser: {(folder / 'paper.html').as_uri()}")


def _lessons_of(notebooks: Path, wanted: str | None) -> list[Lesson]:
    for stray in notebooks.glob(f"[!0-9.]*{FILE_ENDING}"):
        raise CourseError(
            f"{stray.name} belongs to no lesson. Begin its name with the lesson's number, as in "
            f"05_{stray.name}."
        )
    found = lessons_in(notebooks)
    return found if wanted is None else choose_lessons(found, wanted)


def _list(lessons: list[Lesson]) -> None:
    for lesson in (lesson for lesson in lessons if lesson.questions):
        click.secho(f"Lesson {lesson.number}", bold=True)
        for question in lesson.questions:
            text = draw(question, Random(0)).text.partition("\n")[0]
            text = text.replace(r"\partial ", "d").replace(r" \\", ";")
            plain = re.sub(r"\\(begin|end|mathrm)(\{bmatrix\})?|\\,| &|[$`{}\\]", "", text)
            click.echo(f"  {question.name}")
            click.echo(textwrap.indent(textwrap.fill(plain, 90), " " * 6))
