"""What the class keeps getting wrong, over all the assignments."""

from collections import Counter
from dataclasses import dataclass, field

from course_tools.assignments.questions import Question
from course_tools.pages.report import is_shared, standing
from course_tools.term.standing import Column


@dataclass
class Habit:
    """A named mistake."""

    name: str
    section: str
    students: Counter[str] = field(default_factory=Counter)  # in how many assignments each made it
    assignments: Counter[str] = field(default_factory=Counter)  # how many students in each

    @property
    def again(self) -> int:
        return sum(count > 1 for count in self.students.values())


@dataclass
class HardQuestion:
    assignment: str
    question: Question
    share: float  # of its points, on average
    students: int


def habits(columns: list[Column]) -> list[Habit]:
    """The most widespread first. A student counts once in each assignment."""
    found: dict[str, Habit] = {}
    for column in columns:
        for result in column.results.values():
            verdicts = [] if result.stale else standing(result).values()
            wrong = [each for each in verdicts if each.outcome == "wrong" and is_shared(each)]
            for key, verdict in {each.mistake_id or each.mistake: each for each in wrong}.items():
                habit = found.setdefault(key, Habit(verdict.mistake, verdict.section))
                habit.students[result.student] += 1
                habit.assignments[column.name] += 1
    return sorted(found.values(), key=lambda habit: (-len(habit.students), habit.name))


def hard_questions(columns: list[Column]) -> list[HardQuestion]:
    """Those on which points were lost, the hardest first. This needs no named mistakes."""
    found = []
    for column in columns:
        shares: dict[str, list[float]] = {question.name: [] for question in column.questions}
        for result in column.results.values():
            for question, points in column.settled(result):
                shares[question.name].append(min(points / question.points, 1))
        for question in column.questions:
            if (each := shares[question.name]) and min(each) < 1:
                found.append(HardQuestion(column.name, question, sum(each) / len(each), len(each)))
    return sorted(found, key=lambda each: each.share)
