"""What a saved notebook says: its exercises, the code of each answer, and its checks' outputs."""

import importlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from course_lib.progress.bindings import (
    DEFINED,
    Binding,
    Bindings,
    Code,
    bindings_in,
    code_behind,
    digest,
)
from course_lib.progress.checks import check_of
from course_lib.progress.places import LESSONS
from course_lib.progress.record import Verdict, as_verdict

CHECK = re.compile(
    r"""^(?:check|require)(?:_program)?\(\s*["'](\w+)["'](?:.*part=["'](.*?)["'])?""", re.M
)
HEADING = re.compile(r"^#+ +(.*)", re.M)
NUMBER = re.compile(r"Exercise ([0-9.]*[0-9])")
FUNCTION = re.compile(r"^def (\w+)\((.*?)(?=^def |\Z)", re.M | re.S)
STUB = re.compile(r"^\s*raise NotImplementedError", re.M)
STATEMENT = re.compile(r"^\s*[^#\s]", re.M)
BLANK_ANSWER = "YOUR ANSWER HERE"
STAMP = "course_verdict"  # in an output's metadata
CELLS = "(cells)"  # stands among the names for the whole text of an answer that is no function


@dataclass
class Task:
    """An exercise, or a question that is answered in words."""

    name: str
    number: str  # "3.1", from the heading above it, or else its place in the notebook
    cell: str  # the id of the cell with that heading
    optional: bool
    folder: Path
    in_words: bool = False
    begun: bool = False
    parts: list[str] = field(default_factory=list)  # those that its checks judge
    bindings: Bindings = field(default_factory=dict)  # on reaching its check from the top
    answer: list[str] = field(default_factory=list)  # the names that the answer is made of
    outputs: list[dict[str, Any]] = field(default_factory=list)  # of its checks
    tests: list[str] = field(default_factory=list)  # its test cells, if they call no check

    @property
    def code(self) -> Code:
        return code_behind(self.answer, self.bindings)

    @cached_property
    def check(self) -> str:
        return check_of(self.folder, self.name) + "".join(map(digest, self.tests))

    def verdict(self, parts: list[str], outcome: str, check: str) -> Verdict:
        return Verdict(self.name, parts, outcome, self.code, check, self.folder.name)

    @property
    def stamps(self) -> list[Verdict]:
        """The verdicts that its checks left in their outputs."""
        found = []
        for output in self.outputs:
            with suppress(TypeError, ValueError, LookupError):
                found.append(as_verdict(output["metadata"][STAMP]))
        return found


@dataclass
class SavedNotebook:
    path: Path
    title: str
    after_lesson: int | None = None  # an assignment's place in the course
    tasks: dict[str, Task] = field(default_factory=dict)
    damaged: bool = False


def retired_exercises() -> dict[str, int]:
    """Those that only older copies of a lesson still have, with the lesson's number."""
    return importlib.import_module("course_lib.exercises").RETIRED


def read_saved(path: Path) -> SavedNotebook:
    try:
        content = json.loads(path.read_bytes())
        reader = _Reader(path)
        for cell in content["cells"]:
            reader.read(cell)
        after = content["metadata"].get("course", {}).get("after_lesson")
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return SavedNotebook(path, path.name, damaged=True)
    after = after if isinstance(after, int) else None
    return SavedNotebook(path, reader.title or path.name, after, reader.tasks)


class _Reader:
    """Goes down a notebook as a kernel would."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.title = self.number = self.place = ""
        self.optional = False
        self.tasks: dict[str, Task] = {}
        self.bindings: Bindings = {}
        self.functions: dict[str, bool] = {}  # whether each is begun
        self.section: list[str] = []  # the code since the last heading
        self.untested = ""  # an answer cell that no check has followed yet
        self.answered = ""  # the same, but under any heading

    def read(self, cell: dict[str, Any]) -> None:
        source, about = "".join(cell["source"]), cell["metadata"].get("nbgrader", {})
        if cell["cell_type"] == "code":
            self.read_code(source)
            if about.get("solution"):
                self.untested = self.answered = about["grade_id"]
                self.settle(self.task(self.untested, ""))
            elif about.get("grade") and self.answered and not CHECK.search(source):
                self.tasks[self.answered].tests.append(source)
            for name, part in CHECK.findall(source):
                self.read_check(name, part, cell.get("outputs", []))
        elif about.get("solution"):
            task = self.task(about["grade_id"], "")
            task.in_words, task.begun = True, bool(source.replace(BLANK_ANSWER, "").strip())
        else:
            for heading in HEADING.findall(re.sub(r"```.*?```", "", source, flags=re.S)):
                self.title = self.title or heading
                self.optional |= heading.startswith("Optional")
                self.number, self.place = "".join(NUMBER.findall(heading)[:1]), cell.get("id", "")
                self.section, self.untested = [], ""

    def read_code(self, source: str) -> None:
        broken = dict.fromkeys(DEFINED.findall(source), Binding(digest(source)))
        self.bindings |= broken | bindings_in(source)
        self.functions |= {name: not STUB.search(body) for name, body in FUNCTION.findall(source)}
        self.section += [] if CHECK.search(source) else [source]

    def read_check(self, name: str, part: str, outputs: list[dict[str, Any]]) -> None:
        self.tasks.pop(self.untested, None)
        self.untested = self.answered = ""
        task = self.task(name, part)
        task.outputs += outputs
        task.optional |= self.path.parent.name == LESSONS and name in retired_exercises()
        if task.answer != [name]:  # a check above the function does not count
            self.settle(task)

    def task(self, name: str, part: str) -> Task:
        number = self.number or str(len(self.tasks) + 1)
        new = Task(name, number, self.place, self.optional, self.path.parent)
        task = self.tasks.setdefault(name, new)
        task.parts += [part] * (part not in task.parts)
        return task

    def settle(self, task: Task) -> None:
        """Note the answer as it stands here: a function, or else the code under the heading."""
        text = "\n".join(self.section)
        task.bindings = self.bindings | {CELLS: Binding(digest(text))}
        if task.name in self.functions:
            task.answer, task.begun = [task.name], self.functions[task.name]
        else:
            task.answer = [CELLS, *(name for cell in self.section for name in bindings_in(cell))]
            task.begun = bool(STATEMENT.search(text)) and not STUB.search(text)
