"""Takes over the verdicts of versions 1 and 2, which named neither their code nor their check.

Each is tied, once, to the answer that is saved when it is first seen. A blank answer gets none.
Since the answer or the check may have changed by then, it stands as the verdict of an older check.
"""

import json
import re
from pathlib import Path

from course_lib.progress.record import Record, Verdict, read_record, write_record
from course_lib.progress.saved import SavedNotebook, Task

OLD_RECORD = ".progress.json"  # rows of a folder, an exercise, its part and the outcome
PRINTED = re.compile(r"^(Right|Wrong): (\w+)(?: \((.*?)\))?", re.M)


def record_for(workspace: Path, notebooks: list[SavedNotebook]) -> Record:
    """The record, with whatever there was to adopt. `notebooks` has newer copies last."""
    record, adopted, sources = read_record(workspace), [], []
    for notebook in notebooks:
        for task in notebook.tasks.values():
            source = f"{notebook.path.relative_to(workspace).as_posix()} {task.name}"
            if source not in record.adopted and not task.stamps and (said := _printed(task)):
                sources.append(source)
                adopted += [_verdict(task, *each) for each in said.items() if task.begun]
    if OLD_RECORD not in record.adopted and (rows := _old_rows(workspace)):
        sources.append(OLD_RECORD)
        begun = {
            (notebook.path.parent.relative_to(workspace).as_posix(), task.name): task
            for notebook in notebooks
            for task in notebook.tasks.values()
            if task.begun
        }
        for folder, name, part, outcome in rows:
            if (folder, name) in begun:
                adopted.append(_verdict(begun[folder, name], part, outcome))
    if sources:
        record = Record(adopted + record.verdicts, record.adopted + sources)
        write_record(workspace, record)
    return record


def _verdict(task: Task, part: str, outcome: str) -> Verdict:
    return task.verdict([part], outcome, check="")


def _printed(task: Task) -> dict[str, str]:
    """By part, what the task's checks last printed."""
    texts = ("".join(output.get("text") or output.get("evalue", "")) for output in task.outputs)
    found = PRINTED.findall("\n".join(texts))
    return {part: outcome.lower() for outcome, name, part in found if name == task.name}


def _old_rows(workspace: Path) -> list[tuple[str, str, str, str]]:
    try:
        rows = json.loads((workspace / OLD_RECORD).read_bytes())
        return [(str(a), str(b), str(c), d) for a, b, c, d in rows if d in ("right", "wrong")]
    except (OSError, ValueError, TypeError):
        return []
