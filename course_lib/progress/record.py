"""Verdicts, each with the code that earned it and the check that gave it, in one small file."""

import json
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from course_lib.progress.bindings import Code

RECORD = ".verdicts.json"
KEPT = 12  # verdicts on each exercise: enough for its parts, its copies and some unsaved attempts
OUTCOMES = ("right", "wrong", "not started", "written")


class Verdict(NamedTuple):
    name: str
    parts: list[str]  # "" is the whole exercise
    outcome: str
    code: Code
    check: str  # see checks.py; "" if it is not known
    folder: str  # the notebook's, since a lesson and an assignment may share an exercise's name


@dataclass
class Record:
    verdicts: list[Verdict] = field(default_factory=list)  # the newest last
    adopted: list[str] = field(default_factory=list)  # see adoption.py


def as_verdict(row: Any) -> Verdict:
    """Raises TypeError or ValueError for anything but a verdict's JSON."""
    name, parts, outcome, code, check, folder = row
    if outcome not in OUTCOMES or not code:
        raise ValueError(row)
    return Verdict(str(name), [*map(str, parts)], outcome, dict(code), str(check), str(folder))


def read_record(workspace: Path) -> Record:
    """A damaged file counts as empty, since a check's saved output holds its verdict too."""
    try:
        content = json.loads((workspace / RECORD).read_bytes())
        return Record([*map(as_verdict, content["verdicts"])], [*map(str, content["adopted"])])
    except (OSError, ValueError, TypeError, LookupError):
        return Record()


def write_record(workspace: Path, record: Record) -> None:
    """A workspace that cannot be written to does without."""
    counts: Counter[str] = Counter()
    kept = []
    for verdict in reversed(record.verdicts):
        counts[verdict.name] += 1
        kept += [verdict] * (counts[verdict.name] <= KEPT)
    with suppress(OSError):
        text = json.dumps({"verdicts": kept[::-1], "adopted": record.adopted})
        (workspace / RECORD).write_text(text, encoding="utf-8")


def add_verdicts(workspace: Path, new: Iterable[Verdict]) -> None:
    record = read_record(workspace)
    for verdict in new:
        record.verdicts = [*(old for old in record.verdicts if old != verdict), verdict]
    write_record(workspace, record)
