"""The rule for a mark: it is final when nothing was guessed. Anything else is a suggestion.

1. The repaired notebook runs as the student left it.
2. An ordinary test that passed is cross-checked outside their kernel.
3. If a test failed, there is one more reading. A pass there is final only if what was changed for
   it had no part in that answer.
4. A failure waits if their saved outputs show a pass, or if it may have come from our side. So does
   one where the test and the answer mean two things by one name, unless it fails outside as well.
"""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, field

from course_tools.assignments.assignment import Cell
from course_tools.assignments.statements import bound_by
from course_tools.gradebook.record import Doubt, Verdict
from course_tools.grading import cross_check, doubts, replaced
from course_tools.grading.attempt import Attempt, Tested
from course_tools.grading.dependence import answers_for, code_of, rests_on
from course_tools.grading.plan import Plan
from course_tools.grading.readings import Reading, as_written, notebooks_beside, students_code
from course_tools.grading.scoring import points_for, scored_otherwise
from course_tools.grading.second_reading import not_installed, other_copies, second_reading
from course_tools.grading.verdicts import verdict_on
from course_tools.submissions.choose import Work

DISAGREES = "It passes in the student's own kernel, but not when it is judged outside it"


@dataclass
class Outcome:
    """A test's points, which are a suggestion if there is a doubt."""

    tested: Tested
    verdict: Verdict
    doubts: list[Doubt] = field(default_factory=list)
    is_from_outside: bool = False  # it passed inside, and this is the cross-check's result
    as_written: Verdict | None = None  # where the points are not those of the notebook as it ran

    @property
    def for_validate(self) -> Verdict:
        """A pass that would have to wait for a person is something to mend before handing in."""
        if not self.doubts or self.verdict.outcome != "right":
            return self.verdict
        said = [self.as_written.message] if self.as_written else []
        message = "\n".join([*said, f"{self.doubts[0].cause}."])
        return Verdict(self.verdict.exercise, "wrong", message)


Outcomes = dict[str, Outcome]  # by the test cells' keys


@dataclass
class Ruling:
    first: Attempt  # the notebooks as the student left them
    outcomes: Outcomes
    crashes: list[list[int]]  # for each run, the steps in which its worker died


def rule_on(plan: Plan, work: Work, whole: bool) -> Ruling:
    """With `whole`, the first run goes on past the last test and keeps its pictures."""
    runs = Runs(plan, work)
    written = [as_written(cells) for cells in work.notebooks]
    first, outcomes = runs.judge(written, whole)
    if failed := {key for key, each in outcomes.items() if each.verdict.outcome != "right"}:
        outcomes |= _from_second_reading(runs, written, first, outcomes, failed)
        outcomes |= runs.with_names_put_back(outcomes)
        for cells in work.notebooks:
            _hold_failures(plan, cells, outcomes)
    for each in outcomes.values():
        each.doubts = each.doubts if each.tested.cell.points else []
    return Ruling(first, outcomes, runs.crashes)


class Runs:
    """Runs readings of one submission, and judges their tests."""

    def __init__(self, plan: Plan, work: Work) -> None:
        self.plan, self.work, self.code = plan, work, students_code(work.notebooks)
        given = {n: file for n, file in plan.files.items() if n not in plan.assignment.editable}
        self.files = {**work.files, **notebooks_beside(plan.assignment, work.notebooks), **given}
        self.crashes: list[list[int]] = []
        self.out_of_time: set[str] = set()  # the tests that were, in the reading before
        self.latest: tuple[Reading, Outcomes] = [], {}

    def judge(self, reading: Reading, whole: bool = False) -> tuple[Attempt, Outcomes]:
        plan, repeated, right_inside = self.plan, dict[str, Tested](), list[str]()
        has_outside = bool(plan.model and plan.ordinary)
        could_rig = has_outside and cross_check.could_rig(reading, self.work.files, plan.borrowed)
        quick = None if could_rig else plan.quick

        def second_opinions(attempt: Attempt, number: int) -> None:
            if quick:
                repeated.update(cross_check.repeated_outside(attempt, number, quick, plan.borrowed))
            right_inside.extend(cross_check.passed_inside(attempt, number))

        attempt = Attempt(plan.assignment, self.files, plan.confined, plan.ordinary, plan.checked)
        attempt.whole, attempt.afterwards = whole, second_opinions
        attempt.hurried = self.out_of_time
        attempt.remember = quick.keys if quick else ()
        outcomes = self._outcomes(attempt, reading)
        self.out_of_time = {key for key, t in attempt.tested.items() if t.ending.limit == "time"}
        for exercise in {outcomes[key].verdict.exercise for key in right_inside}:
            text = "its visible test passes in the student's own kernel, but not outside it"
            for key, each in outcomes.items():
                if each.verdict.exercise == exercise and each.verdict.outcome == "wrong":
                    each.doubts = [Doubt("disagreement", key, text, cause=DISAGREES)]

        cells = [cell for notebook in reading for cell in notebook]
        earning = {key for key in plan.ordinary if outcomes[key].verdict.points}
        doubted = {
            key
            for key in earning & repeated.keys()
            if self._outcome(repeated[key]).verdict.points < outcomes[key].verdict.points
            if not (repeated[key].is_opaque or cross_check.shares_state(repeated[key].cell, cells))
        }
        if doubted := earning if could_rig else doubted:
            outcomes |= self._disagreements(reading, {k: outcomes[k] for k in doubted})
        for notebook in reading:
            for each in (
                outcomes[c.key] for c in notebook if c.role == "test" and c.key in outcomes
            ):
                if each.verdict.points and (left := doubts.left_over(each.tested, notebook)):
                    each.verdict, each.doubts = (
                        Verdict(each.verdict.exercise, "not started", "Not started."),
                        left,
                    )
        if could_rig and earning:
            self._hold_unchecked(cells, {key: outcomes[key] for key in earning})
        self.latest = reading, outcomes
        return attempt, outcomes

    def with_names_put_back(self, so_far: Outcomes) -> Outcomes:
        """Suggestions for the failed tests that share a name with the student's code."""
        reading, inside = self.latest
        failed = {
            test.key: cells
            for cells in reading
            for test in cells
            if test.role == "test" and test.key in self.plan.ordinary - self.plan.unsound.keys()
            if so_far[test.key].verdict.outcome == "wrong" and not so_far[test.key].doubts
            if not inside[test.key].is_from_outside
        }

        def names(key: str, perhaps: bool) -> frozenset[str]:
            found = replaced.behind_a_failure(inside[key].tested, failed[key], perhaps)
            taken = replaced.overwritten(inside[key].tested.cell, failed[key], perhaps)
            return (found | taken) - self.plan.borrowed

        suspects = {key: found for key in failed if (found := names(key, perhaps=True))}
        outside, held = self._outside(reading, suspects.keys()), Outcomes()
        for key, found in suspects.items():
            # With no answer cell above it, the judge would test the source's own code.
            old, new = so_far[key], outside.get(key) if inside[key].tested.answer else None
            tested, limits = inside[key].tested, self.plan.assignment.limits
            found = (certain := names(key, perhaps=False)) or found
            is_taken = found <= replaced.overwritten(tested.cell, failed[key], perhaps=True)
            doubt = doubts.replaced(found, tested, limits, is_taken)
            if new and new.verdict.points > old.verdict.points:
                held[key] = Outcome(new.tested, new.verdict, [doubt], as_written=old.verdict)
            elif (not new or new.tested.is_opaque) and certain:
                held[key] = Outcome(old.tested, old.verdict, [doubt])
        return held

    def _hold_unchecked(self, cells: list[Cell], passed: Outcomes) -> None:
        """A test that cannot be judged outside may have passed by the student's own tolerance."""
        judge = self.plan.outside()
        for key in passed.keys() - (judge.keys if judge else set()):
            if names := replaced.behind_a_pass(passed[key].tested.cell, cells) - self.plan.borrowed:
                text = f"it passes with the student's own value of {', '.join(sorted(names))}"
                passed[key].doubts = [Doubt("disagreement", key, text, cause=doubts.REPLACES)]

    def _outside(self, reading: Reading, wanted: Set[str]) -> Outcomes:
        """The tests as they end outside a kernel that has seen none, if any wanted one can."""
        plan = self.plan
        if not (wanted and (judge := plan.outside()) and judge.keys & wanted):
            return {}
        attempt = Attempt(
            plan.assignment, self.files, plan.confined, (), judge, borrowed=plan.borrowed
        )
        return self._outcomes(attempt, reading)

    def _disagreements(self, reading: Reading, inside: Outcomes) -> Outcomes:
        """Those that earn less outside."""
        plan = self.plan
        lower = {
            key: each
            for key, each in self._outside(reading, inside.keys()).items()
            if key in inside and each.verdict.points < inside[key].verdict.points
        }
        for key, each in lower.items():
            ending = each.tested.ending
            text = (
                f"it earns {inside[key].verdict.points:g} in the student's own kernel, but "
                f"{each.verdict.points:g} when judged outside it "
                f"({ending.summary(plan.assignment.limits)})"
            )
            doubt = Doubt("disagreement", key, text, cause=DISAGREES)
            each.doubts = [] if ending.error == "UsedReference" else [doubt]
            each.is_from_outside = True
        return lower

    def _outcomes(self, attempt: Attempt, reading: Reading) -> Outcomes:
        self.crashes.append(attempt.run(reading).session.crashes)
        keys = (cell.key for cell in self.plan.assignment.cells if cell.key in attempt.tested)
        return {key: self._outcome(attempt.tested[key]) for key in keys}

    def _outcome(self, tested: Tested) -> Outcome:
        scored = tested.cell, tested.ending, self.plan.model.get(tested.cell.key)
        verdict = verdict_on(tested, points_for(*scored), self.plan.assignment.limits, self.code)
        return Outcome(tested, verdict, scored_otherwise(*scored))


def _from_second_reading(
    runs: Runs, written: Reading, first: Attempt, outcomes: Outcomes, failed: set[str]
) -> Outcomes:
    """The outcomes of the exercises that the second reading settles better."""
    endings = [*first.endings.values(), *(e for t in first.tested.values() for e in t.causes)]
    missing = {each.missing for each in endings if each.missing}
    for cells in runs.work.notebooks if missing else ():
        missing |= not_installed(cells, runs.files)
    seconds = [second_reading(cells, failed, missing) for cells in runs.work.notebooks]
    reading = [each.cells for each in seconds]
    if _up_to(failed, reading) == _up_to(failed, written):
        return {}
    _, again = runs.judge(reading)
    better: Outcomes = {}
    for second in seconds:
        for tests in _exercises(second.cells, outcomes):
            old, new = ({test.key: each[test.key] for test in tests} for each in (outcomes, again))
            guesses = [guess for test in tests for guess in second.guesses(test)]
            lacked = any(cause.missing for each in old.values() for cause in each.tested.causes)
            has_dummy = lacked and any(each.kind == "package" for each in second.departures)
            if _worth(new) > _worth(old) or (
                has_dummy and not guesses and _worth(new) == _worth(old)
            ):
                better |= new
                is_mixed = any(new[key].verdict.points < old[key].verdict.points for key in new)
                for key, each in new.items():
                    if guesses and each.verdict.points != old[key].verdict.points:
                        each.as_written = old[key].verdict
                        each.doubts = [doubts.guessed(key, guesses[0], old[key].verdict.points)]
                        theirs = any(doubts.is_their_last_word(g, each.tested) for g in guesses)
                        if theirs or is_mixed:
                            each.verdict = old[key].verdict
    return better


def _hold_failures(plan: Plan, cells: list[Cell], outcomes: Outcomes) -> None:
    """Adds the doubts about one notebook's failed tests."""
    limits = plan.assignment.limits
    witnesses: list[tuple[Tested, frozenset[str]]] = []  # each with the names that it vouches for
    overcome: set[str] = set()  # causes on our side that their outputs show they did not meet
    for tests in _exercises(cells, outcomes):
        failed = [
            each
            for each in (outcomes[test.key] for test in tests)
            if each.verdict.outcome != "right" and not each.is_from_outside
            if not plan.fails_alike(each.tested)
        ]
        if not failed:
            continue
        answer = failed[0].tested.answer
        seen = [o.tested for o in failed if doubts.passed_for_them(o.tested, o.verdict.points)]
        passed = bool(seen)
        if len(failed) == len(tests):
            seen += [each.tested for each in failed if doubts.ran_for_them(each.tested)]
        for each in (each for each in failed if not each.doubts):
            test = each.tested.cell
            builds_on = [w for w, names in witnesses if names & rests_on(test, cells)]
            if passed or not answer or answer.filled:
                each.doubts = doubts.from_our_side(each.tested, cells, limits)
            overcome.update(doubt.cause for doubt in each.doubts if passed)
            if overcome.intersection(d.cause for d in each.doubts) and not _is_imported(answer):
                each.as_written = each.verdict
                each.verdict = Verdict(each.verdict.exercise, "right", points=test.points)
            for witness in (seen + builds_on)[: not each.doubts]:
                each.doubts = [doubts.witnessed(test.key, witness, limits)]
            each.doubts = each.doubts or doubts.in_a_text_cell(each.tested, cells)
            if not each.doubts and _has_untried_copy(tests, cells):
                cause = "The answer stands more than once, and the copies that were tried fail"
                each.doubts = [Doubt("twice", test.key, cause.lower(), cause=cause)]
        if seen and answer:
            witnesses.append((seen[0], answer.functions | answer.variables))


def _is_imported(answer: Cell | None) -> bool:
    """Then there is no code here to suggest points for."""
    imports = (each for each in code_of([answer] if answer else []) if each.kind == "import")
    return bool(answer and bound_by(imports) & (answer.functions | answer.variables))


def _has_untried_copy(tests: list[Cell], cells: list[Cell]) -> bool:
    """One reading cannot try several copies, or both a copy and the answer without scratch work."""
    copies = [copy for each in answers_for(tests[0], cells) for copy in other_copies(each, cells)]
    if any(test.saved for test in tests):  # their outputs speak only for what the tests saw then
        between = cells[cells.index(tests[0]) : cells.index(tests[-1])]
        return len(copies) > 1 and any(copy in between for copy in copies)
    above = [c for c in cells[: cells.index(tests[-1])] if c.role == "own" and c.type == "code"]
    return len(copies) > 1 or bool(copies and any(cell not in copies for cell in above))


def _exercises(cells: list[Cell], outcomes: Outcomes) -> list[list[Cell]]:
    """The tests that were run, together with the others of the same answer."""
    found = defaultdict(list)
    for cell in cells:
        if cell.role == "test" and cell.key in outcomes:
            found[outcomes[cell.key].verdict.exercise].append(cell)
    return list(found.values())


def _worth(outcomes: Outcomes) -> tuple[float, int]:
    verdicts = [each.verdict for each in outcomes.values()]
    return sum(each.points for each in verdicts), sum(each.outcome == "right" for each in verdicts)


def _up_to(failed: set[str], reading: Reading) -> list[str]:
    """The code that runs before the last failed test."""
    cells = [cell for cells in reading for cell in cells if cell.type == "code"]
    last = max(at for at, cell in enumerate(cells) if cell.key in failed)
    return [cell.source for cell in cells[:last] if cell.source.strip()]
