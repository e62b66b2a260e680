"""The quiz as a QTI package, which text2qti builds from its own form of Markdown."""

import html
import re
import tempfile
from pathlib import Path

from text2qti.config import Config
from text2qti.err import Text2qtiError
from text2qti.qti import QTI
from text2qti.quiz import Quiz as ParsedQuiz

from course_lib.questions.version import Version
from course_tools.errors import CourseError
from course_tools.quiz.pages import SECRET, TABLE
from course_tools.quiz.versions import Quiz


def canvas_package(quiz: Quiz) -> bytes:
    """A group for each question, from which Canvas picks one version for each student."""
    lines = [f"Quiz title: {quiz.title}", "Shuffle answers: false", "Show correct answers: false"]
    with tempfile.TemporaryDirectory() as folder:
        for place, item in enumerate(quiz.items, 1):
            lines += ["GROUP", "Pick: 1", "Points per question: 1"]
            for number, version in enumerate(item.banked, 1):
                lines += [f"Title: Question {place}"]
                lines += as_text2qti(version, Path(folder, f"{quiz.code}-{place}-{number}.svg"))
            lines += ["END_GROUP"]
        try:
            package = QTI(ParsedQuiz("\n".join(lines), config=Config()))
        except Text2qtiError as error:
            raise CourseError(f"A question cannot be written for Canvas. {error}") from error
    package.assessment = package.assessment.replace(html.escape("<table>"), html.escape(TABLE))
    package.assessment += f"<!-- {SECRET} -->"
    return package.zip_bytes()


def as_text2qti(version: Version, picture_file: Path) -> list[str]:
    text = version.text
    if version.picture:
        picture_file.write_text(version.picture.svg, encoding="utf-8")
        text += f"\n\n![{version.picture.alt}](<{picture_file.as_posix()}>)"
    entries = [("1.", text), ("...", version.working)]
    for letter, option in version.options.items():
        entries.append((f"{'*' * (letter == version.answer)}{letter})", option))
        entries += [("...", version.mistakes[letter])] if letter in version.mistakes else []
    if not version.options:
        entries.append(("=", f"{version.answer} +- {version.tolerance}"))
    return [f"{mark:<4}" + re.sub(r"\n(?=.)", "\n    ", text) for mark, text in entries]
