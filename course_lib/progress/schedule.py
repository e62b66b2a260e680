"""When each practice question is due. A right answer makes the wait longer, and a miss ends it."""

import json
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from course_lib.progress.places import LESSONS

SCHEDULE = ".practice.json"
WAITS = [0, 1, 3, 7, 21, 60]  # days, by the number of right answers in a row

Key = tuple[str, str]  # the lesson's name without its number, and the question's


class Standing(NamedTuple):
    streak: int  # 0 after a miss
    due: date


def after_answer(before: Standing | None, right: bool, today: date) -> Standing:
    """A right answer before the question was due shows no memory, and changes nothing."""
    if right and before and before.due > today:
        return before
    streak = min((before.streak if before else 0) + 1, len(WAITS) - 1) if right else 0
    return Standing(streak, today + timedelta(WAITS[streak]))


def read_schedule(workspace: Path) -> dict[Key, Standing]:
    """A damaged file counts as empty: every question is then new again."""
    try:
        rows = json.loads((workspace / SCHEDULE).read_bytes())
        return {
            (str(lesson), str(name)): Standing(max(0, int(streak)), date.fromisoformat(due))
            for lesson, name, streak, due in rows
        }
    except (OSError, ValueError, TypeError):
        return {}


def write_schedule(workspace: Path, schedule: dict[Key, Standing]) -> None:
    rows = [[*key, streak, due.isoformat()] for key, (streak, due) in schedule.items()]
    with suppress(OSError):  # practice goes on in a folder that cannot be written to
        (workspace / SCHEDULE).write_text(json.dumps(rows), encoding="utf-8")


def what_is_due(workspace: Path, today: date | None = None) -> str:
    """A sentence for the welcome page, or "" until a question has been answered."""
    today = today or date.today()
    files = [path.name.partition(".")[0] for path in workspace.glob(f"{LESSONS}/[0-9]*.ipynb")]
    numbers = {name: int(n) for n, _, name in (f.partition("_") for f in files) if n.isdigit()}
    dates = [
        (due, numbers[lesson])
        for (lesson, _), (_, due) in read_schedule(workspace).items()
        if lesson in numbers
    ]
    if not dates:
        return ""
    due = [number for day, number in dates if day <= today]
    if not due:
        day = min(dates)[0]
        return f"No practice question is due until {day.day} {day:%B}."
    *others, last = map(str, sorted(set(due)))
    lessons = f"lessons {', '.join(others)} and {last}" if others else f"lesson {last}"
    count = "1 practice question is" if len(due) == 1 else f"{len(due)} practice questions are"
    return f"**{count} due**, from {lessons}. Run `practice()`, below."
