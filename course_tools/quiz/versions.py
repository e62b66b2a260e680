"""Chooses a quiz's questions, and draws each student's numbers, all from one seed."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import chain, zip_longest
from random import Random

from course_lib.questions import Question
from course_lib.questions.lessons import Lesson
from course_lib.questions.version import Version, draw
from course_tools.errors import CourseError

LENGTH = 10
BANKED = 40  # versions of each question, from which an LMS picks one for each student


@dataclass(frozen=True)
class Item:
    """One place in the quiz. Every student has this question there, with their own numbers."""

    lesson: Lesson
    question: Question
    versions: list[Version]

    @property
    def banked(self) -> list[Version]:
        """An LMS may take two with the same text for one."""
        return list({(each.text, each.picture): each for each in self.versions[:BANKED]}.values())


@dataclass(frozen=True)
class Quiz:
    title: str
    seed: str
    count: int
    items: list[Item]

    @cached_property
    def papers(self) -> list[tuple[Version, ...]]:
        return list(zip(*(item.versions[: self.count] for item in self.items), strict=True))

    @cached_property
    def code(self) -> str:
        """Stands on the papers and on their key, so that a marker can see that they match."""
        drawn = [(v.text, v.picture, v.options) for item in self.items for v in item.banked]
        return hashlib.sha256(repr(drawn).encode()).hexdigest()[:6].upper()


def make_quiz(title: str, seed: str, count: int, chosen: list[tuple[Lesson, Question]]) -> Quiz:
    """A larger `count` adds versions, and leaves the earlier ones as they were."""
    items = []
    for lesson, question in chosen:
        random = Random(f"{seed} {lesson.name} {question.name}")
        met: set[object] = set()
        versions = []
        for _ in range(max(count, BANKED)):
            versions.append(version := draw(question, random, met))
            if version.look in met:  # its numbers are used up, so they go round again
                met.clear()
            met.add(version.look)
        items.append(Item(lesson, question, versions))
    quiz = Quiz(title, seed, count, items)
    if len({tuple(version.look for version in paper) for paper in quiz.papers}) < count:
        raise CourseError(
            f"These questions are too few to make {count} different versions. Ask more of them."
        )
    return quiz


def choose_questions(
    lessons: list[Lesson],
    seed: str,
    length: int | None,
    names: Sequence[str],
    without: Sequence[str],
) -> list[tuple[Lesson, Question]]:
    """Those named, and then others up to the length, shared evenly between the lessons."""
    offered = [(lesson, question) for lesson in lessons for question in lesson.questions]
    known = [question.name for _, question in offered]
    for name in [*names, *without]:
        if name not in known:
            guess = "".join(f" Did you mean {each}?" for each in get_close_matches(name, known, 1))
            raise CourseError(
                f"These lessons have no question called {name}.{guess} `course quiz --list` shows "
                "them all."
            )
        if name in names and name in without:
            raise CourseError(f"{name} stands in both --questions and --without.")
    offered = [pair for pair in offered if pair[1].name not in without]
    chosen = [pair for pair in offered if pair[1].name in names]
    length = length or len(chosen) or min(LENGTH, len(offered))
    if length < len(chosen):
        raise CourseError(f"--length is {length}, but --questions names {len(chosen)}.")
    if not 0 < length <= len(offered):
        raise CourseError(f"These lessons have only {len(offered)} question(s) to ask.")

    random, turns = Random(seed), []
    for lesson in random.sample(lessons, len(lessons)):
        own = [pair for pair in offered if pair[0] == lesson]
        turns.append(sorted(random.sample(own, len(own)), key=lambda pair: pair not in chosen))
    others = [pair for pair in chain(*zip_longest(*turns)) if pair and pair not in chosen]
    chosen += others[: length - len(chosen)]
    return [pair for pair in offered if pair in chosen]
