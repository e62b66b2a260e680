"""The lessons that lie in a folder, the questions on each, and the section to reread."""

import importlib
import json
import re
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from os.path import commonprefix
from pathlib import Path

from course_lib.progress.places import copies_of, first_copy
from course_lib.progress.states import DUPLICATE
from course_lib.questions.question import Question, QuestionError

BANK = "course_lib.questions.bank"
FILE_ENDING = "_questions.py"
NUMBERED = re.compile(r"(\d+)[_ -]*(.*)")
HEADING = re.compile(r"^(#{1,3}) +(.*)", re.M)
NO_TOPIC = re.compile(r"Exercise|\w+ sitting")  # these belong to the section above them
NOT_TEACHING = ("Optional", "Summary", "Notation")


@dataclass(frozen=True)
class Section:
    heading: str
    cell: str  # the id of the cell with the heading
    text: str


@dataclass(frozen=True)
class Lesson:
    number: int
    name: str  # descent_loop, which stays when an instructor numbers the lessons afresh
    path: Path
    files: tuple[Path, ...]  # of the instructor's own questions

    @cached_property
    def questions(self) -> list[Question]:
        """The bank's, then the instructor's. One of theirs replaces one of the same name."""
        in_bank = self.name.isidentifier() and find_spec(f"{BANK}.{self.name}")
        found = list(importlib.import_module(f"{BANK}.{self.name}").QUESTIONS) if in_bank else []
        found += [question for path in self.files for question in _load(path)]
        return list({question.name: question for question in found}.values())

    @cached_property
    def sections(self) -> list[Section]:
        """Those that every learner reads. A notebook that cannot be read has none."""
        parts: list[list[str]] = []
        is_core = True
        try:
            for cell in json.loads(self.path.read_bytes())["cells"]:
                source = "".join(cell["source"])
                prose = re.sub(r"```.*?```", "", source, flags=re.S)
                for level, heading in HEADING.findall(prose * (cell["cell_type"] == "markdown")):
                    is_core = is_core if level == "###" else not heading.startswith(NOT_TEACHING)
                    if is_core and level != "#" and not NO_TOPIC.match(heading):
                        parts.append([heading, cell.get("id", ""), ""])
                if is_core and parts:
                    parts[-1][2] += source
        except (OSError, ValueError, LookupError, TypeError):
            return []
        return [Section(*part) for part in parts]

    def section_of(self, question: Question) -> Section | None:
        """The first with the question's words in its heading, or else where they stand most."""
        words = question.section.lower()
        named = (section for section in self.sections if words in section.heading.lower())
        using = [section for section in self.sections if words in section.text.lower()]
        most = max(using, key=lambda section: section.text.lower().count(words), default=None)
        return next(named, most)


def lessons_in(folder: Path) -> list[Lesson]:
    """A file of questions goes to the notebook with its number, and the name most like its own."""
    notebooks = _numbered(folder, ".ipynb")
    files: dict[Path, list[Path]] = {path: [] for *_, path in notebooks}
    for number, _, file in _numbered(folder, FILE_ENDING):
        if alike := [path for other, _, path in notebooks if other == number]:
            files[max(alike, key=lambda path: len(commonprefix([path, file])))].append(file)
    return [Lesson(number, name, path, tuple(files[path])) for number, name, path in notebooks]


def choose_lessons(lessons: list[Lesson], wanted: object) -> list[Lesson]:
    """Those that `wanted` names, such as 3, [1, 2] or "1-5, 8"."""
    text = ",".join(map(str, wanted)) if isinstance(wanted, list | tuple | range) else str(wanted)
    text = re.sub(r"\s*(-|–|—|\.\.|to)\s*", "-", text.strip().lower())
    chosen = set()
    for part in re.split(r"[,;\s]+", text.strip(",; ")):
        if not (span := re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part)):
            raise QuestionError(f'Name lessons by number, as in "3" or "1-5,8", not "{wanted}".')
        first, last = sorted([int(span[1]), int(span[2] or span[1])])
        within = {lesson for lesson in lessons if first <= lesson.number <= last}
        if not any(lesson.questions for lesson in within):
            known = ", ".join(str(lesson.number) for lesson in lessons if lesson.questions)
            raise QuestionError(
                f"There are no questions on lesson {part}. These have some: {known or 'none'}."
            )
        chosen |= within
    return [lesson for lesson in lessons if lesson in chosen]


def _numbered(folder: Path, ending: str) -> list[tuple[int, str, Path]]:
    """The number, the name and the newest copy of each file that begins with a number."""
    firsts = {first_copy(path) for path in folder.glob("[0-9]*")}
    wanted = [p for p in firsts if p.name.endswith(ending) and not DUPLICATE.search(p.stem)]
    found = [(NUMBERED.fullmatch(path.stem), path) for path in wanted]
    return sorted((int(name[1]), name[2], copies_of(path)[-1]) for name, path in found if name)


def _load(path: Path) -> list[Question]:
    names: dict = {"__name__": path.stem, "__file__": str(path)}
    try:
        exec(compile(path.read_bytes(), path.name, "exec"), names)
    except Exception as error:
        raise QuestionError(f"{path.name} does not run. {type(error).__name__}: {error}") from error
    questions = names.get("QUESTIONS")
    if not isinstance(questions, list) or not all(isinstance(q, Question) for q in questions):
        raise QuestionError(f"{path.name} must set QUESTIONS to a list of Question objects.")
    if len({question.name for question in questions}) < len(questions):
        raise QuestionError(f"{path.name} has two questions with the same name.")
    return questions
