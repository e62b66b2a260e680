"""Where a student stands in each notebook of a workspace, and where to go on."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from course_lib.progress.places import ASSIGNMENTS, LESSONS, copies_of, first_copy
from course_lib.progress.record import Key, read_verdicts
from course_lib.progress.saved import SavedNotebook, Task, read_saved

DONE = ("right", "written")


@dataclass
class CopyProgress:
    """One copy of a lesson or an assignment."""

    notebook: SavedNotebook
    states: dict[str, str]  # by task: "right", "written", "wrong", "unchecked" or "not started"
    superseded: bool  # a newer copy stands beside it

    @property
    def begun(self) -> bool:
        return any(state != "not started" for state in self.states.values())

    @property
    def left(self) -> list[Task]:
        tasks = self.notebook.tasks.values()
        return [task for task in tasks if self.states[task.name] not in DONE and not task.optional]


def progress_in(workspace: Path) -> list[CopyProgress]:
    """In the course's order: each notebook's newest copy, after any older one with work in it."""
    record = read_verdicts(workspace)
    lessons = workspace.glob(f"{LESSONS}/[0-9][0-9]_*.ipynb")
    handed_out = workspace.glob(f"{ASSIGNMENTS}/*/*.ipynb")
    groups = []
    for first in sorted({first_copy(path) for path in [*lessons, *handed_out]}):
        copies = [read_saved(path) for path in copies_of(first)]
        is_theirs = re.search(r"-Copy[0-9]+$", first.stem) or first.name.startswith(".")
        if not is_theirs and any(copy.tasks or copy.damaged for copy in copies):
            folder = first.parent.relative_to(workspace).as_posix()
            groups.append([_progress_of(copy, copies, folder, record) for copy in copies])
    groups.sort(key=lambda group: _place(group[-1].notebook))
    return [each for group in groups for each in group if each.begun or not each.superseded]


def where_to_go_on(workspace: Path, rows: list[CopyProgress]) -> tuple[CopyProgress, Task] | None:
    """The first thing left from the notebook last worked in onwards, or else from the start."""
    worked = {first_copy(each.notebook.path): each for each in rows if each.begun}
    # The copy in use is the newest that holds work, so nobody is sent back to do a lesson again.
    in_use = [s for s in rows if worked.get(first_copy(s.notebook.path), s) is s]
    latest = max((i for i, each in enumerate(in_use) if each.begun), default=0)
    for folder, name, _ in read_verdicts(workspace):
        for i, each in enumerate(in_use):
            if name in each.states and each.notebook.path.parent == workspace / folder:
                latest = i
    onwards = in_use[latest:] + in_use[:latest]
    return next(((each, each.left[0]) for each in onwards if each.left), None)


def _place(notebook: SavedNotebook) -> float:
    if notebook.path.parent.name == LESSONS:
        return int(notebook.path.name[:2]) if notebook.path.name[:2].isdigit() else math.inf
    return math.inf if notebook.after_lesson is None else notebook.after_lesson + 0.5


def _progress_of(
    notebook: SavedNotebook, copies: list[SavedNotebook], folder: str, record: dict[Key, str]
) -> CopyProgress:
    states = {}
    for name, task in notebook.tasks.items():
        # A check cannot tell which copy it ran in: take the newest in which the answer is begun.
        holders = [copy for copy in copies if name in copy.tasks]
        checked_in = [copy for copy in holders if copy.tasks[name].begun] or holders
        recorded = record if checked_in[-1] is notebook else {}
        verdicts = {recorded.get((folder, name, p), saved) for p, saved in task.verdicts.items()}
        states[name] = _state(task, verdicts)
    return CopyProgress(notebook, states, superseded=notebook is not copies[-1])


def _state(task: Task, verdicts: set[str]) -> str:
    if task.in_words:
        return "written" if task.begun else "not started"
    if "wrong" in verdicts:
        return "wrong"
    if verdicts == {"right"}:
        return "right"
    return "unchecked" if task.begun or "right" in verdicts else "not started"
