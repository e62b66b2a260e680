"""Writes a quiz's files where students cannot come by them, and never over another quiz's key."""

from pathlib import Path

from course_tools.errors import CourseError
from course_tools.files import write_whole
from course_tools.quiz.canvas import canvas_package
from course_tools.quiz.pages import render
from course_tools.quiz.versions import Quiz

KEY, CANVAS = "key.html", "canvas.zip"
FILES = [KEY, "paper.html", "moodle.xml", CANVAS]  # the key first, so that no paper is without one
HANDED_OUT = ["notebooks", "release", "source", "docs", "site"]


def refuse_public_place(folder: Path, root: Path) -> None:
    for name in HANDED_OUT:
        if folder.is_relative_to((root / name).resolve()):
            raise CourseError(
                f"What lies in {name}/ can reach students. Choose a folder such as quizzes/week3."
            )


def write_quiz(quiz: Quiz, folder: Path) -> None:
    there = [name for name in FILES if (folder / name).exists()]
    key = (folder / KEY).read_bytes() if KEY in there else b""
    keeps_every_answer = f'id="version-{quiz.count + 1}"'.encode() not in key
    if there and not (f"Set {quiz.code}".encode() in key and keeps_every_answer):
        raise CourseError(
            f"{folder} holds another quiz's {there[0]}, and its papers may have been printed. "
            "Choose another folder, or delete that one."
        )
    files = {name: canvas_package(quiz) if name == CANVAS else render(name, quiz) for name in FILES}
    ignore = folder / ".gitignore"
    ignored = ignore.read_bytes().splitlines() if ignore.exists() else []
    ignored += [line for name in FILES if (line := f"/{name}".encode()) not in ignored]
    write_whole(ignore, b"\n".join(ignored) + b"\n")
    for name, content in files.items():
        write_whole(folder / name, content)
