"""The rule for a mark: honest work gets what a plain kernel would give it, or better, and a mark
that is in doubt is never final.

1. The repaired notebook runs as written.
2. If a test fails, it runs again without the scratch work. The better result counts.
3. An ordinary test that passed in the worker is judged outside it too. If the two disagree, its
   points wait for a person. So do those of a `require` cell that passes only inside.
"""

import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from course_tools.assignments.statements import bound_by, parse, read_by, statements, statements_in
from course_tools.gradebook.record import Doubt, Verdict
from course_tools.grading.attempt import Attempt, Tested
from course_tools.grading.judge import Judge
from course_tools.grading.plan import Plan
from course_tools.grading.readings import (
    Reading,
    as_written,
    notebooks_beside,
    second_chances,
    students_code,
)
from course_tools.grading.verdicts import is_no_credit, missing_module, verdict_on
from course_tools.submissions.choose import Work

SHELL_COMMAND = re.compile(
    r"(?m)^\s*(!(?!=)|%%(bash|sh)\b|%?(mkdir|cp|mv|rm|rmdir) +[-\w./])|\.system\("
)
DENIED = {
    "full disk": "the grader's disk was full",
    "files": "the code uses a file outside its own folder, which is denied here",
    "network": "the code uses the network, which is denied here",
    "processes": "the code starts another program, which is denied here",
}


@dataclass
class Outcome:
    tested: Tested
    verdict: Verdict
    doubts: list[Doubt] = field(default_factory=list)


class Ruling:
    """One submission's runs. `outcomes` holds the result, by the test cells' keys."""

    def __init__(self, plan: Plan, work: Work, whole: bool) -> None:
        self.plan, self.limits, notebooks = plan, plan.assignment.limits, work.notebooks
        self.files = {**work.files, **notebooks_beside(plan.assignment, notebooks), **plan.files}
        self.code = students_code(notebooks)
        self.crashes: list[object] = []
        written = [as_written(cells) for cells in notebooks]
        self.first = self._attempt(written, plan.ordinary, plan.checked, whole=whole)
        self.outcomes = self._confirmed(written, self._judged(self.first))
        if self._has_failed():
            for reading in second_chances(notebooks, self.first.an_answer_failed):
                if self._has_failed():
                    self._try_again(reading)
            self._ask_inside(written)

    def _has_failed(self) -> bool:
        return any(each.verdict.outcome != "right" for each in self.outcomes.values())

    def _attempt(
        self, reading: Reading, inside: set[str], judge: Judge | None, **options: Any
    ) -> Attempt:
        plan = self.plan
        attempt = Attempt(plan.assignment, self.files, plan.confined, inside, judge, **options)
        self.crashes.append(attempt.run(reading).session.crashes)
        return attempt

    def _judged(self, attempt: Attempt) -> dict[str, Outcome]:
        return {key: self._outcome(tested) for key, tested in attempt.tested.items()}

    def _outcome(self, tested: Tested) -> Outcome:
        known = self.plan.not_credit
        counts = not (is_no_credit(tested) if known is None else tested.cell.key in known)
        verdict = verdict_on(tested, counts, self.limits, self.code)
        doubts = _not_their_fault(tested, self.code) if verdict.outcome == "wrong" else []
        return Outcome(tested, verdict, doubts)

    def _confirmed(self, reading: Reading, outcomes: dict[str, Outcome]) -> dict[str, Outcome]:
        judge = self.plan.outside
        earning = [k for k, o in outcomes.items() if judge and k in judge.keys and o.verdict.points]
        if not earning:
            return outcomes
        outside = self._judged(self._attempt(reading, set(), judge))
        if doubted := [
            k for k in earning if outside[k].verdict.points < outcomes[k].verdict.points
        ]:
            # The judge has its own copy of the given data, which an honest answer may have changed.
            again = self._judged(self._attempt(reading, set(), judge, borrowed=_data_used(reading)))
            outside |= {
                k: again[k] for k in doubted if again[k].verdict.points > outside[k].verdict.points
            }
        for key in earning:
            inside, ending = outcomes[key].verdict.points, outside[key].tested.ending
            if outside[key].verdict.points < inside:
                outcomes[key] = outside[key]
                if ending.error != "UsedReference":
                    text = (
                        f"it earns {inside:g} in the student's own kernel, but "
                        f"{outside[key].verdict.points:g} when judged outside it "
                        f"({ending.summary(self.limits)})"
                    )
                    outcomes[key].doubts = [Doubt("disagreement", key, text)]
        return outcomes

    def _try_again(self, reading: Reading) -> None:
        second = self._judged(self._attempt(reading, self.plan.ordinary, self.plan.checked))
        if self._improved(second):
            better = self._improved(self._confirmed(reading, second))
            self.outcomes |= {key: second[key] for key in better}

    def _ask_inside(self, reading: Reading) -> None:
        """A `require` cell may have failed only because a result could not cross the pipe. If its
        visible part passes in the worker, as it did for the student, the exercise waits."""
        failed = {
            key: each
            for key, each in self.outcomes.items()
            if self.plan.checked and key in self.plan.checked.keys
            if each.verdict.outcome == "wrong" and each.tested.is_opaque
        }
        if shown := {key for key, each in failed.items() if statements(each.tested.cell.released)}:
            visible = [
                [replace(c, source=c.released) if c.key in shown else c for c in cells]
                for cells in reading
            ]
            tested = self._attempt(visible, shown, None).tested
            passed = {
                failed[key].verdict.exercise for key in shown if not tested[key].ending.failed
            }
            text = "it passes the visible test in the student's own kernel, but not outside it"
            for key, each in failed.items():
                if each.verdict.exercise in passed:
                    each.doubts = [Doubt("disagreement", key, text)]

    def _improved(self, second: dict[str, Outcome]) -> list[str]:
        """The tests of the exercises that do better. A doubt is better than a certain 0."""
        by_exercise = defaultdict(list)
        for key, outcome in self.outcomes.items():
            by_exercise[outcome.verdict.exercise].append(key)

        def worth(outcomes: dict[str, Outcome], keys: list[str]) -> tuple[float, int, bool]:
            some = [outcomes[key] for key in keys]
            passed = sum(each.verdict.outcome == "right" for each in some)
            return sum(o.verdict.points for o in some), passed, any(o.doubts for o in some)

        better = [
            keys
            for keys in by_exercise.values()
            if worth(second, keys) > worth(self.outcomes, keys)
        ]
        return [key for keys in better for key in keys]


def _data_used(reading: Reading) -> frozenset[str]:
    """The variables of the given cells that the student's answers work with."""
    cells = [cell for notebook in reading for cell in notebook]
    given = statements_in(cell for cell in cells if cell.role == "given")
    data = bound_by(given) - bound_by(each for each in given if each.kind != "other")
    return data & read_by(statements_in(cell for cell in cells if cell.filled))


def _not_their_fault(tested: Tested, code: str) -> list[Doubt]:
    """Reasons why code that works on the student's computer may have failed here."""
    key = tested.cell.key
    if module := missing_module(tested):
        text = f"the answers import {module}, which is not installed here"
        return [Doubt("package", key, text, package="" if "." in module else module)]
    reached = {each.limit for each in tested.causes}
    texts = [text for limit, text in DENIED.items() if limit in reached]
    if not texts and any(c.lacks_file for c in tested.causes) and SHELL_COMMAND.search(code):
        texts.append("the code runs a shell command, which is skipped here")
    source = tested.answer.whole if tested.answer else ""
    if "\n<<<<<<< " in f"\n{source}":
        texts.append("the answer holds an unresolved merge conflict")
    try:
        parse(source)
    except SyntaxError as error:
        if error.msg.startswith("f-string") and sys.version_info < (3, 12):
            texts.append("the answer has an f-string that may need Python 3.12")
    return [Doubt("other", key, text) for text in texts]
