"""Where a student stands in each notebook of a workspace, and where to go on."""

import math
import re
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from course_lib.progress.adoption import record_for
from course_lib.progress.bindings import is_same
from course_lib.progress.places import ASSIGNMENTS, LESSONS, copy_number, first_copy
from course_lib.progress.record import Verdict
from course_lib.progress.saved import SavedNotebook, Task, read_saved

OLDER = "passed an older check"
DONE = ("right", "written", OLDER)  # a course update sends nobody back
DUPLICATE = re.compile(r"(-Copy[0-9]+| ?\([0-9]+\))$")  # as JupyterLab and browsers name one


@dataclass
class CopyProgress:
    """One copy of a lesson or an assignment."""

    notebook: SavedNotebook
    states: dict[str, str]  # by task: one of DONE, "wrong", "unchecked" or "not started"
    superseded: bool  # a newer copy stands beside it
    last_checked: int  # higher for the notebook whose answers were checked more recently

    @property
    def begun(self) -> bool:
        return any(state != "not started" for state in self.states.values())

    @property
    def left(self) -> list[Task]:
        tasks = self.notebook.tasks.values()
        return [task for task in tasks if self.states[task.name] not in DONE and not task.optional]


def progress_in(workspace: Path) -> list[CopyProgress]:
    """In the course's order: each notebook's newest copy, and any other with work in it."""
    paths = [*workspace.glob(f"{LESSONS}/*.ipynb"), *workspace.glob(f"{ASSIGNMENTS}/*/*.ipynb")]
    paths.sort(key=lambda path: (first_copy(path), copy_number(path)))
    notebooks = [read_saved(path) for path in paths if not path.name.startswith(".")]
    verdicts = record_for(workspace, notebooks).verdicts
    rows = []
    for _, group in groupby(notebooks, lambda notebook: first_copy(notebook.path)):
        copies = list(group)
        if any(copy.tasks or copy.damaged for copy in copies):
            rows += [_progress_of(copy, verdicts, copy is not copies[-1]) for copy in copies]
    given = [row.notebook for row in rows if _is_given(row.notebook.path)]
    places = {notebook.title: _place(notebook) for notebook in given}
    rows.sort(key=lambda row: min(_place(row.notebook), places.get(row.notebook.title, math.inf)))
    return [row for row in rows if row.begun or (row.notebook in given and not row.superseded)]


def where_to_go_on(rows: list[CopyProgress]) -> tuple[CopyProgress, Task] | None:
    """The first thing left from the notebook last worked in onwards, or else from the start."""
    # The copy in use is the newest that holds work, so nobody is sent back to do a lesson again.
    worked = {first_copy(row.notebook.path): row for row in rows if row.begun}
    in_use = [row for row in rows if worked.get(first_copy(row.notebook.path), row) is row]
    begun = [i for i, row in enumerate(in_use) if row.begun]
    latest = max(begun, key=lambda i: (in_use[i].last_checked, i), default=0)
    onwards = in_use[latest:] + in_use[:latest]
    return next(((row, row.left[0]) for row in onwards if row.left), None)


def _is_given(path: Path) -> bool:
    """Not a notebook that the student made, to judge by its name."""
    is_numbered = path.parent.name != LESSONS or path.name[0] in "0123456789"
    return is_numbered and not DUPLICATE.search(path.stem)


def _place(notebook: SavedNotebook) -> float:
    if notebook.path.parent.name == LESSONS:
        number = re.match("[0-9]+", notebook.path.name)
        return int(number[0]) if number else math.inf
    return math.inf if notebook.after_lesson is None else notebook.after_lesson + 0.5


def _progress_of(notebook: SavedNotebook, record: list[Verdict], superseded: bool) -> CopyProgress:
    states, last_checked = {}, -1
    for name, task in notebook.tasks.items():
        stamps, outcomes, older = task.stamps, dict[str, str](), dict[str, str]()
        for age, verdict in enumerate([*stamps, *record], -len(stamps)):
            if verdict.name == name and is_same(verdict.code, task.bindings):
                if verdict.check == task.check:
                    outcomes |= dict.fromkeys(verdict.parts, verdict.outcome)
                elif verdict.folder == task.folder.name:
                    older |= dict.fromkeys(verdict.parts, verdict.outcome)
                if verdict.outcome != "not started":
                    last_checked = max(last_checked, age)
        states[name] = _state(task, outcomes)
        if states[name] == "unchecked" and _state(task, older | outcomes) == "right":
            states[name] = OLDER
    return CopyProgress(notebook, states, superseded, last_checked)


def _state(task: Task, by_part: dict[str, str]) -> str:
    outcomes = {by_part.get(part) for part in task.parts}
    if task.in_words:
        return "written" if task.begun else "not started"
    if "wrong" in outcomes:
        return "wrong"
    if len(outcomes) == 1 and (only := next(iter(outcomes))):
        return only
    return "unchecked" if task.begun or "right" in outcomes else "not started"
