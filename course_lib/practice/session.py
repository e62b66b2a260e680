"""One sitting: which question comes next, and what an answer was worth."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from random import Random
from typing import Any

from course_lib.data.numerals import read_number
from course_lib.progress.schedule import Key, Standing, after_answer, read_schedule, write_schedule
from course_lib.questions.lessons import Lesson
from course_lib.questions.version import Version, draw

GAP = 3  # other questions, before one that was missed comes back
GIVE_UP = "?"


class Unreadable(ValueError):
    """What was typed is no answer, right or wrong."""


@dataclass(frozen=True)
class Reply:
    right: bool
    mistake: str | None


class Session:
    """Outside a workspace, the schedule lasts as long as the sitting."""

    lesson: Lesson
    version: Version

    def __init__(
        self,
        lessons: list[Lesson],
        workspace: Path | None,
        random: Random,
        today: Callable[[], date] = date.today,
    ) -> None:
        self.pool = {(each.name, q.name): (each, q) for each in lessons for q in each.questions}
        self.workspace, self.random, self.today = workspace, random, today
        self.schedule: dict[Key, Standing] = read_schedule(workspace) if workspace else {}
        self.asked: list[Key] = []
        self.met: set[object] = set()
        self.right = 0

    def is_due(self, key: Key) -> bool:
        return key in self.schedule and self.schedule[key].due <= self.today()

    def ask(self) -> Version:
        """What was missed, then what is due, then what is new, then what was asked least."""
        times, recent = Counter(self.asked), self.asked[-GAP:]

        def rank(key: Key) -> tuple[object, ...]:
            is_missed = self.is_due(key) and self.schedule[key].streak == 0
            # Misses take at most every other turn, or a few hard questions would shut out the rest.
            is_early = is_missed and len(self.asked) % 2 == 1
            same_lesson = sum(key[0] == lesson for lesson, _ in recent)
            waits = (key in recent, is_early, not is_missed, not self.is_due(key))
            return *waits, key in self.schedule, times[key], same_lesson, self.random.random()

        key = min(self.pool, key=rank)
        self.lesson, question = self.pool[key]
        self.version = draw(question, self.random, self.met)
        self.met.add(self.version.look)
        self.asked.append(key)
        return self.version

    def answer(self, typed: str) -> Reply:
        readings = [] if typed.strip() == GIVE_UP else _readings(typed.strip(), self.version)
        right = any(map(self.version.is_right, readings))
        self.right += right
        self._remember(right)
        mistakes = filter(None, map(self.version.mistake_behind, readings))
        return Reply(right, None if right else next(mistakes, None))

    def _remember(self, right: bool) -> None:
        if self.workspace:  # another notebook may have asked questions meanwhile
            self.schedule |= read_schedule(self.workspace)
        key = self.asked[-1]
        self.schedule[key] = after_answer(self.schedule.get(key), right, self.today())
        if self.workspace:
            ours = {lesson for lesson, _ in self.pool}
            withdrawn = {key for key in self.schedule if key[0] in ours} - self.pool.keys()
            kept = {key: each for key, each in self.schedule.items() if key not in withdrawn}
            write_schedule(self.workspace, kept)


def _readings(typed: str, version: Version) -> list[Any]:
    """What `typed` may mean. 1,250 has two meanings, since a comma may be the decimal mark."""
    if version.options:
        if (letter := typed.strip("().").upper()) not in version.options:
            raise Unreadable(f"Type a letter from A to {max(version.options)}.")
        return [letter]
    above, slash, below = typed.rpartition("=")[2].partition("/")
    values = []
    for mark in "." if "," not in typed else ".,":
        top, bottom = (read_number(part.strip(), mark) for part in (above, below if slash else "1"))
        if top and bottom and bottom[0]:
            # A question that asks for a percentage means 40 by 40%.
            values += [top[0] / bottom[0], *[top[0] * 100] * (top[1] == "%")]
    if not values:
        raise Unreadable("Type one number with no unit, such as 12, -0.5 or 3/4.")
    return values
