"""From the facts to a mark. Everything that decides whether a mark is final is in this file.

It reads and writes nothing. A decision counts exactly while its basis is the present one, so
nothing has to notice a change when it happens, and the order of events cannot matter.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from course_tools.gradebook.decisions import (
    BY_FORMGRADER,
    Absent,
    Basis,
    Decision,
    Given,
    Kind,
    Settlement,
    not_undone,
    short_digest,
)
from course_tools.gradebook.facts import Asked, ClassFacts, StudentFacts
from course_tools.gradebook.record import Record
from course_tools.gradebook.result import Mark, Result, Said, Wait, Why
from course_tools.gradebook.ticks import Criteria, criteria_of
from course_tools.submissions.arrival import Arrival

HOUR = 3600
VERY_LATE = 10 * 365 * 24 * HOUR
MOST_AHEAD_OF_UTC, MOST_BEHIND_UTC = 14 * HOUR, 12 * HOUR
UNREAD = "unread"  # the result of work that could not be graded

# The parts of a basis, each with what a mark waits for when that part is the first to differ.
OF_THE_WORK = {
    "answer": Why.RESUBMITTED,
    "code": Why.CODE_CHANGED,
    "files": Why.FILES_CHANGED,
    "rivals": Why.FILES_CHANGED,
}
PARTS = OF_THE_WORK | {
    "points": Why.POINTS_CHANGED,
    "result": Why.TEST_CHANGED,
    "doubts": Why.TEST_CHANGED,
}

Decisions = dict[tuple[Kind, str], list[Decision]]  # by kind and cell, latest first
Works = set[tuple[str, str | None]]  # each member of a group, with each hand-in that was theirs


@dataclass
class Terms:
    """What holds for the whole class."""

    facts: ClassFacts
    criteria: dict[str, Criteria] = field(default_factory=dict)
    unsound: dict[str, str] = field(default_factory=dict)  # why, by test
    settlements: dict[str, Decision] = field(default_factory=dict)


def terms_of(facts: ClassFacts) -> Terms:
    asked, decisions, terms = facts.asked, _sorted(facts.decisions), Terms(facts)
    for cell, items in asked.items.items():
        about = decisions[Kind.SCHEME, cell] + decisions[Kind.ITEM, cell]
        terms.criteria[cell] = criteria_of(items, about)
    for test in asked.tests:
        if found := _standing(decisions[Kind.UNSOUND, test], {"source": asked.fingerprint}):
            terms.unsound[test] = found.value
        if settlement := _standing(
            decisions[Kind.SETTLEMENT, test], basis_of_settlement(asked, test)
        ):
            terms.settlements[test] = settlement
    return terms


def result(terms: Terms, facts: StudentFacts) -> Result:
    asked, decisions, run = terms.facts.asked, _of_this_group(facts.decisions, facts), facts.run
    left_out = {
        test
        for test, settlement in terms.settlements.items()
        if settlement.value == Settlement.LEAVE_OUT
    }
    most = round(sum(asked.points[cell] for cell in asked.points if cell not in left_out), 9)
    found = Result(facts.student, facts.name or facts.student, most, run, left_out=left_out)
    found.decisions = facts.decisions
    if extension := _standing(decisions[Kind.EXTENSION, ""], {}):
        found.extension = timedelta(seconds=extension.value)

    if facts.work is None:
        settled = _standing(decisions[Kind.ABSENT, ""], {})
        found.record, found.absent = None, Absent(settled.value) if settled else Absent.UNSETTLED
        why = {Absent.UNSETTLED: Why.ABSENT, Absent.TO_COME: Why.TO_COME}.get(found.absent)
        found.waiting = [Wait(why)] if why else []
    else:
        _add_the_groups(asked, facts, decisions, found)
        found.cells = {cell: _mark(terms, facts, decisions, cell) for cell in asked.points}
        found.said = dict(_comments(asked, run, decisions))
        for_the_time = _apply_lateness(terms.facts, facts, decisions, found)
        found.waiting = _for_the_grader(asked, facts, found) or [
            *_for_a_person(facts, found),
            *_for_a_move(facts, decisions),
            *for_the_time,
        ]
    if terms.facts.collecting:
        found.waiting = [Wait(Why.COLLECTING)]
    return found


# ---- Bases: what each kind of decision is made on


def basis_of_answer(run: Record | None, question: str) -> Basis:
    """A comment's basis. Empty without a run, since there is then nothing to compare."""
    if run is None:
        return {}
    if not run.was_read:
        answer = run.work
    elif question in run.answers:
        answer = short_digest(run.answers[question], run.remarks.get(question, ""))
    else:  # a task has no cell for its answer, so it is the whole notebook
        answer = short_digest(run.answers, run.remarks, run.uses, run.other_code)
    return {"work": run.work[:16], "answer": answer[:16], "files": run.enclosed[:16]}


def basis_of_mark(asked: Asked, run: Record | None, cell: str) -> Basis:
    question = asked.question_of[cell]
    basis = basis_of_answer(run, question) | {"points": asked.points[cell]}
    if run is None:
        return basis
    if question not in asked.in_words:
        basis["code"] = run.uses.get(question, run.work)[:16]
    if doubts := run.doubts_about(cell):
        basis["doubts"] = sorted({doubt.kind for doubt in doubts})
    if any(doubt.files for doubt in doubts):
        basis["rivals"] = basis["work"]
    verdict = run.verdicts.get(cell)
    return basis | {"result": UNREAD if not run.was_read else verdict and verdict.points}


def basis_of_time(facts: StudentFacts) -> Basis:
    """What a person says of lateness holds until other work arrives."""
    return {"arrived": short_digest(sorted({each.part for each in facts.arrivals}) or facts.work)}


def basis_of_move(facts: StudentFacts) -> Basis:
    return {"moves": short_digest(facts.moves)}


def basis_of_settlement(asked: Asked, test: str) -> Basis:
    return asked.tests[test] | asked.models


def changed_parts(then: Basis, now: Basis) -> list[str]:
    """The same files hold the same answers, however a later grader reads them. A mark that
    settled no doubt was given on the answer itself, so a new doubt does not touch it."""
    same = {"work", *(OF_THE_WORK if then.get("work") == now.get("work") else ())}
    same |= {"doubts"} - then.keys()
    return [part for part in now if part not in same and then.get(part) != now[part]]


def _standing(decisions: list[Decision], now: Basis) -> Decision | None:
    return next((each for each in decisions if not changed_parts(each.basis, now)), None)


def _sorted(decisions: list[Decision]) -> Decisions:
    found: Decisions = defaultdict(list)
    for each in not_undone(decisions):
        found[each.kind, each.cell].append(each)
    return found


# ---- Groups


def _of_this_group(decisions: list[Decision], facts: StudentFacts) -> Decisions:
    """What was given for a former group's work stays with it, however alike the answers are."""
    now = facts.group_id
    return _sorted([each for each in decisions if not now or each.basis.get("group", now) == now])


def _add_the_groups(asked: Asked, facts: StudentFacts, decisions: Decisions, found: Result) -> None:
    """Members with no decision of their own all take the same one, whether it stands or waits."""
    if not (facts.run and (facts.partners or facts.of_partners)):
        return
    of_partners = _of_this_group(facts.of_partners, facts)
    works = {(each.student, each.basis.get("work")) for each in facts.decisions + facts.of_partners}
    works |= {(each, work) for each in facts.group for work in (None, facts.run.work[:16])}
    for key in decisions.keys() | of_partners.keys():
        if not (now := _basis_if_shared(asked, facts, *key)):
            continue
        mine = _standing(decisions[key], now)
        shared = [each for each in decisions[key] + of_partners[key] if each.group]
        if decisions[key] and not (mine or decisions[key][0]).group:
            found.own.add(key)
        elif not _standing(shared, now) and (alike := _one_by_one(of_partners[key], now)):
            decisions[key] = [_unsure(alike)]
        elif shared:
            decisions[key] = [_the_groups(shared, mine, now, works, facts)]


def _the_groups(
    shared: list[Decision], mine: Decision | None, now: Basis, works: Works, facts: StudentFacts
) -> Decision:
    """The latest on this answer, but what a member brought from elsewhere gives way. Where groups
    have no numbers, only other partners and other work show that. It has to be reviewed if it was
    for a hand-in that the student had no part in."""

    def members_with(decision: Decision) -> set[str]:
        return {each for each in facts.group if (each, decision.basis.get("work")) in works}

    def is_ours(decision: Decision) -> bool:
        is_on_this_work = decision.basis.get("work") == now.get("work")
        return is_on_this_work or len(members_with(decision)) > 1

    def with_others(decision: Decision) -> bool:
        return len({*facts.group} & {*decision.group}) == 1 < len(decision.group)

    def rank(each: Decision) -> tuple[bool, bool, bool, datetime]:
        is_on_this_answer = "answer" not in changed_parts(each.basis, now)
        return is_on_this_answer, is_ours(each), not with_others(each), each.at or datetime.min

    best = max(_standing_for_each(shared, now) or shared, key=rank)
    if changed_parts(best.basis, now):
        return best
    if mine and len(mine.group) == len(best.group) == 1:
        return mine  # the two were marked singly, before they were known to be a group
    is_former = with_others(best) and not is_ours(best) and "group" not in best.basis
    had_a_part = facts.student in {*best.group, *members_with(best)}
    return best if had_a_part and not is_former else _unsure(best)


def _one_by_one(theirs: list[Decision], now: Basis) -> Decision | None:
    """Formgrader marks one member at a time, so what several others were given there may be meant
    for the group. Comments that differ are not."""
    there = [each for each in _standing_for_each(theirs, now) if each.by == BY_FORMGRADER]
    if len(there) < 2:
        return None
    is_alike = all(each.value == there[0].value for each in there)
    is_shared = there[0].kind == Kind.MARK or (there[0].kind == Kind.COMMENT and is_alike)
    return there[0] if is_shared else None


def _standing_for_each(decisions: list[Decision], now: Basis) -> list[Decision]:
    latest: dict[str, Decision] = {}
    for each in decisions:
        if not changed_parts(each.basis, now):
            latest.setdefault(each.student, each)
    return [*latest.values()]


def _unsure(decision: Decision) -> Decision:
    return replace(decision, basis={"points": decision.basis.get("points")})


def _basis_if_shared(asked: Asked, facts: StudentFacts, kind: Kind, cell: str) -> Basis | None:
    if kind == Kind.MARK and cell in asked.points:
        return basis_of_mark(asked, facts.run, cell)
    if kind == Kind.COMMENT:
        return basis_of_answer(facts.run, cell)
    return basis_of_time(facts) if kind == Kind.TIME else None


def _for_a_move(facts: StudentFacts, decisions: Decisions) -> list[Wait]:
    is_sure = not facts.moves or _standing(decisions[Kind.MOVE, ""], basis_of_move(facts))
    return [] if is_sure else [Wait(Why.MOVED, detail="from {} to {}".format(*facts.moves[-2:]))]


# ---- One cell


def _mark(terms: Terms, facts: StudentFacts, decisions: Decisions, cell: str) -> Mark:
    """The grader's mark, unless a person's counts, or is waiting to be reviewed."""
    asked = terms.facts.asked
    mark = Mark(basis_of_mark(asked, facts.run, cell))
    settlement = terms.settlements[cell].value if cell in terms.settlements else None
    if settlement == Settlement.LEAVE_OUT:
        mark.automatic = mark.points = 0.0
        return mark
    mark.automatic, mark.wait = _automatic(terms, facts, decisions, cell, settlement)
    mark.points = mark.automatic
    if extras := decisions[Kind.EXTRA, cell]:
        of_the_work = {
            part: mark.basis[part] for part in mark.basis.keys() & {"work", *OF_THE_WORK}
        }
        counts = _standing(extras, of_the_work)
        mark.extra = (counts or extras[0]).value
        mark.extra_is_old = bool(mark.extra and not counts)
    if not (marks := decisions[Kind.MARK, cell]):
        return mark

    def lapsed_by(decision: Decision) -> list[str]:
        parts = changed_parts(decision.basis, mark.basis)
        now_agrees = cell in asked.tests and decision.value["points"] == mark.basis.get("result")
        return [part for part in PARTS if part in parts and not (part == "result" and now_agrees)]

    decision = next((each for each in marks if not lapsed_by(each)), marks[0])
    given, parts = Given(**decision.value), lapsed_by(decision)
    points = given.points
    if given.ticks is not None and cell in terms.criteria:
        met = [item for item in given.ticks if given.ticks[item]]
        points = terms.criteria[cell].add_up(met, decision.basis["points"], given.adjustment)
    if points is None:
        return mark
    # To accept a test's result, or to give what it now gives, leaves nothing to review.
    adds_nothing = given.accepted or (cell in asked.tests and points == mark.automatic)
    if adds_nothing and (parts or (given.accepted and settlement == Settlement.GIVE)):
        return mark
    if (suggested := _suggested(points, decision, mark, parts)) is None:
        return mark
    mark.points, mark.decision, mark.given = suggested, decision, given
    if given.ticks is not None and cell in terms.criteria and suggested == points:
        mark.breakdown = terms.criteria[cell].breakdown(given.ticks, points)
    why = Why.NO_BASIS if not decision.basis.get("work") else PARTS[parts[0]] if parts else None
    mark.wait = Wait(why, cell, f"{points:g}") if parts and why else None
    return mark


def _suggested(points: float, decision: Decision, mark: Mark, parts: list[str]) -> float | None:
    """In place of a person's `points`, when `parts` of their basis have changed. Once the result
    is another, new work starts from the grader's mark, and partial credit can be overtaken."""
    was: Any = decision.basis.get("result")
    if "result" not in parts or not decision.basis.get("work") or mark.basis["result"] == UNREAD:
        return points
    was_credit = isinstance(was, int | float) and was <= points and "points" not in parts
    if was_credit and mark.automatic and mark.automatic > was:
        return max(points, mark.automatic)
    return mark.automatic if {"answer", "code"} & {*parts} else points


def _automatic(
    terms: Terms, facts: StudentFacts, decisions: Decisions, cell: str, settlement: str | None
) -> tuple[float | None, Wait | None]:
    """The points that the grader gives or suggests, and why they are not final."""
    asked, run = terms.facts.asked, facts.run
    if run is None or not run.was_read:
        return facts.last_points.get(cell), Wait(Why.UNMARKED, cell)
    doubts = "; ".join(each.text for each in run.doubts_about(cell))
    doubt = Wait(Why.DOUBT, cell, doubts) if doubts else None
    if (verdict := run.verdicts.get(cell)) is None or cell not in asked.tests:
        return (0.0, doubt) if cell in run.blank else (None, doubt or Wait(Why.UNMARKED, cell))
    if settlement == Settlement.GIVE:
        return asked.points[cell], None
    if not settlement and (unsound := terms.unsound.get(cell) or run.unsound.get(cell)):
        return verdict.points, Wait(Why.UNSOUND, cell, unsound)
    now = asked.tests[cell] | {"work": run.work[:16]}
    same = [e.value for e in decisions[Kind.EARLIER, cell] if e.basis.items() <= now.items()]
    if same and max(same) > verdict.points:
        return max(same), Wait(Why.LOWER, cell, f"{max(same):g}")
    return verdict.points, doubt


def _comments(asked: Asked, run: Record | None, decisions: Decisions) -> Iterator[tuple[str, Said]]:
    for (kind, question), comments in decisions.items():
        if kind == Kind.COMMENT and comments and question in asked.questions:
            counts = _standing(comments, basis_of_answer(run, question))
            if (comment := counts or comments[0]).value:
                yield question, Said(comment, is_on_old_answer=not counts)


# ---- The whole hand-in


def _for_the_grader(asked: Asked, facts: StudentFacts, found: Result) -> list[Wait]:
    """Why it has to be graded before a person can settle anything."""
    run = facts.run
    if run is None:
        return [Wait(Why.NOT_GRADED)]
    is_settled = not run.was_read and not any(mark.wait for mark in found.cells.values())
    if run.work != facts.work or (run.tests != asked.fingerprint and not is_settled):
        return [Wait(Why.CHANGED)]
    return [Wait(Why.GRADER_FAILED, detail=run.failure)] if run.failure and not is_settled else []


def _for_a_person(facts: StudentFacts, found: Result) -> list[Wait]:
    waits = [mark.wait for mark in found.cells.values() if mark.wait]
    if waits and facts.run and facts.run.unreadable:
        why = Why.UNREADABLE_AGAIN if found.marks else Why.UNREADABLE
        return [Wait(why, detail=facts.run.unreadable)]
    extras = {cell: mark.extra for cell, mark in found.cells.items() if mark.extra_is_old}
    waits += [Wait(Why.OLD_EXTRA, cell, f"{points:g}") for cell, points in extras.items()]
    old = [question for question, said in found.said.items() if said.is_on_old_answer]
    return waits + [Wait(Why.OLD_COMMENT, question) for question in old]


# ---- Lateness


def _apply_lateness(
    whole: ClassFacts, facts: StudentFacts, decisions: Decisions, found: Result
) -> list[Wait]:
    """Give the result its penalty. It waits if the earliest and latest times differ in cost."""
    arrivals, due = facts.arrivals, whole.due
    if said := _standing(decisions[Kind.TIME, ""], basis_of_time(facts)):
        arrivals = [Arrival("said", time=said.value)]
    parts = defaultdict(list)
    for each in arrivals:
        parts[each.part].append(each)
    # The same files count from when they first came, and the work from when its last part did.
    spans = [_first_to_come(each, due, found.extension.total_seconds()) for each in parts.values()]
    if not spans:
        return []
    last = max(spans, key=lambda span: span.least)
    found.late, found.handed_in_at = last.least > 0, last.time
    if due is None:
        return []
    if any(each.is_unreadable for each in arrivals):
        return [Wait(Why.TIME_UNREADABLE)]

    def cost(seconds: float) -> float:
        penalty = whole.penalty(facts.student, found.total, seconds) if seconds > 0 else 0
        return round(float(min(max(penalty, 0), found.total)), 9)

    found.penalty, latest = cost(last.least), max(spans, key=lambda span: span.most)
    return [] if cost(latest.most) == found.penalty else [Wait(latest.why)]


@dataclass(frozen=True)
class Span:
    """How many seconds late something can be, after any extension, and why that is not exact."""

    least: float
    most: float
    why: Why
    time: datetime | None = None  # as near as it is known


def _first_to_come(arrivals: list[Arrival], due: datetime | None, extension: float) -> Span:
    spans = [_span(each, due, extension) for each in arrivals]
    first = min(spans, key=lambda each: each.least)
    return Span(first.least, min(each.most for each in spans), first.why, first.time)


def _span(arrival: Arrival, due: datetime | None, extension: float) -> Span:
    if arrival.time:
        time = datetime.fromisoformat(arrival.time)
        late = (time - due).total_seconds() - extension if due else 0
        if arrival.zone_is_unknown:
            return Span(late - MOST_AHEAD_OF_UTC, late + MOST_BEHIND_UTC, Why.ZONE_UNKNOWN, time)
        return Span(late, late, Why.HOW_LATE, time)
    if due and arrival.most != 0 and arrival.due not in ("", str(due)):
        return Span(0, VERY_LATE, Why.DUE_DATE_MOVED)
    # An extension that the LMS has granted too is in its figures already.
    granted = (0, extension) if arrival.extension is None else (arrival.extension,) * 2
    least = arrival.least - max(0, extension - granted[0])
    most = (VERY_LATE if arrival.most is None else arrival.most) - max(0, extension - granted[1])
    after = timedelta(seconds=arrival.least + granted[0])
    came = due + after if due and arrival.least else None
    return Span(least, most, Why.HOW_LATE if arrival.least else Why.WHETHER_LATE, came)
