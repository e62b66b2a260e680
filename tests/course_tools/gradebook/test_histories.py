"""Thousands of histories through the pure function, against a plain account of each.

The account knows nothing of bases or fingerprints. It remembers what each marker was looking at,
and when the work really came.
"""

import math
import random
from collections import namedtuple
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from course_tools.gradebook import by_hand
from course_tools.gradebook.book import Step
from course_tools.gradebook.decisions import Absent, Decision, Kind, Settlement
from course_tools.gradebook.facts import Asked, ClassFacts, StudentFacts
from course_tools.gradebook.final import result, terms_of
from course_tools.gradebook.record import Doubt, Record, Verdict
from course_tools.submissions.arrival import Arrival

DAY, DUE, GROUP = 86400, datetime(2027, 3, 1), ("ann", "bob")
# A test passes if the student's code is in its `accepts`, and their helper works.
Source = namedtuple("Source", "accepts test why is_sound")
Work = namedtuple("Work", "code helper text is_broken")
SOURCES = Source([("good",), ("good", "fair")], [2, 4], [3, 5], [True, True, False])
WORKS = Work(["good", "fair", "bad", "doubted"], ["ok", "ok", "off"], "AB", [False] * 4 + [True])
Did = namedtuple("Did", "step student what value about")


def per_day(student, points, seconds):
    return points * min(1, 0.1 * math.ceil(seconds / DAY))


def result_of_test(source, work):
    passes = work.code in (*source.accepts, "doubted") and work.helper == "ok"
    return source.test * passes


class World:
    def __init__(self, rng):
        self.rng, self.steps = rng, 0
        self.source, self.due, self.collecting = Source(("good",), 2, 3, True), DUE, False
        self.work, self.runs, self.seen = {}, {}, {}  # `seen` is what each run was made of
        self.uploads, self.arrivals = {}, {}  # by student and work: what was true, and was said
        self.decisions, self.account, self.undone, self.backup = [], [], set(), ([], [], set())

    # ---- The product's side

    def step(self, students):
        s = self.source
        tests, points = {"test": {"test": repr(s[:2])}}, {"test": s.test, "why": s.why}
        questions, words = {"test": "code", "why": "why"}, frozenset(["why"])
        asked = Asked(repr(s), points, questions, words | {"code"}, words, tests)
        asked = replace(asked, models={"models": s.is_sound})
        about = {who: [d for d in self.decisions if d.student == who] for who in ("", *students)}
        terms = terms_of(ClassFacts(asked, about[""], self.due, per_day, self.collecting))
        facts = {}
        for who in students:
            work = self.work.get(who)
            came = self.arrivals.get((who, work), [])
            name = work and f"{hash_of(work):016}"
            facts[who] = StudentFacts(who, who, name, self.runs.get(who), came, about[who])
        return Step(None, None, terms, facts, {who: result(terms, facts[who]) for who in facts})

    def save(self, step, *account):
        self.steps += 1
        self.decisions += [replace(each, step=str(self.steps)) for each in step.new]
        self.account += [Did(str(self.steps), *each) for each in account]

    # ---- Events

    def hand_in(self):
        students = self.some()
        old, part = self.work.get(students[0], Work("good", "ok", "A", False)), self.part(WORKS)
        work = old._replace(**{"is_broken": False} | part)
        late = self.rng.choice([-5, 0.3, 1.25, 8]) * DAY
        for who in students:
            self.work[who] = work
            self.uploads.setdefault((who, work), []).append(DUE + timedelta(seconds=late))
        self.download(students)

    def download(self, students=None):
        """It may be an old one. The LMS gives a time, a delay, or only that it was late."""
        for who in sorted(set(students or self.some()) & self.work.keys()):
            key, part = (who, self.work[who]), repr(self.work[who])
            time = self.uploads[key][-1] if students else self.rng.choice(self.uploads[key])
            late = max(0, (time - self.due).total_seconds())
            said = [
                Arrival(part, str(time)),
                Arrival(part, str(time + timedelta(hours=5)), zone_is_unknown=True),
                Arrival(part, least=late, most=late, due=str(self.due)),
                Arrival(part, least=min(late, 1), most=None if late else 0, due=str(self.due)),
            ]
            if late > DAY:  # the LMS has granted a day, which the instructor grants here too
                self.extend([who], 1)
                said = [Arrival(part, "", False, False, late - DAY, late - DAY, str(self.due), DAY)]
                said = said if self.rng.random() < 0.3 else [Arrival(part, str(time))]
            self.arrivals.setdefault(key, []).append(self.rng.choice(said))

    def grade(self):
        s = self.source
        for who, work in self.work.items():
            run = Record(repr(s), f"{hash_of(work):016}", unreadable="cut" * work.is_broken)
            if not work.is_broken:
                run.answers, run.uses = {"code": work.code, "why": work.text}, {"code": work.helper}
                run.verdicts = {"test": Verdict("code", "", points=result_of_test(s, work))}
                run.doubts = [Doubt("package", "test", "missing")] * (work.code == "doubted")
                run.unsound = {} if s.is_sound else {"test": "the model fails it"}
            self.runs[who], self.seen[who] = run, (work, s)

    def mark(self):
        cell = self.rng.choice(["test", "why", "why"])
        students = [who for who in self.some() if who in self.runs]
        points, step = self.rng.choice([0, 0.5, getattr(self.source, cell)]), self.step(students)
        account = []
        for who in students:
            if not step.results[who].left_out:
                by_hand.give_points(step, who, cell, points)
                kind = "accept" if step.new[-1].value["accepted"] else "mark"
                account.append((who, cell, (kind, points), self.looking_at(who, cell)))
        self.save(step, *account)

    def comment(self):
        students, text = [w for w in self.some() if w in self.runs], self.rng.choice(["", "Hm."])
        step = self.step(students)
        for who in students:
            by_hand.give_comment(step, who, "why", text)
        self.save(step, *((w, "comment", text, self.looking_at(w, "why")[0]) for w in students))

    def say_how_late(self):
        for who in sorted(set(self.some()) & self.work.keys()):
            time, step = max(self.due, self.came(who)), self.step([who])
            by_hand.say_how_late(step, who, time - self.due)
            self.save(step, (who, "time", time, self.work[who]))

    def extend(self, students=None, days=None):
        for who in students or self.some():
            step, length = self.step([who]), days or self.rng.choice([1, 3])
            by_hand.grant_extension(step, who, timedelta(days=length))
            self.save(step, (who, "extension", length, None))

    def settle(self):
        for who in sorted(set(self.some()) - self.work.keys()):
            step, how = self.step([who]), self.rng.choice([*Absent])
            by_hand.settle_absence(step, who, how)
            self.save(step, (who, "absent", how, None))

    def rule(self):
        step, settlement = self.step([]), self.rng.choice([*Settlement])
        if not self.source.is_sound:
            by_hand.settle_test(step, "test", settlement)
            self.save(step, ("", "settlement", settlement, self.source[:2]))

    def undo(self):
        can = [did for did in self.account if did.what != "extension"]
        if can and (name := self.rng.choice(can).step) not in self.undone:
            step, self.undone = self.step([]), self.undone | {name}
            students = {did.student for did in self.account if did.step == name}
            step.new += [Decision(Kind.UNDO, who, value=name) for who in students]
            self.save(step)

    def correct(self):
        self.source = self.source._replace(**self.part(SOURCES))

    def move_due_date(self):
        self.due += timedelta(days=self.rng.choice([0, 2]))

    def interrupt(self):
        self.collecting = self.rng.random() < 0.3

    def back_up(self):
        self.backup = list(self.decisions), list(self.account), self.undone

    def restore(self):
        decisions, account, self.undone = self.backup
        self.decisions, self.account = list(decisions), list(account)

    def some(self):
        return self.rng.choice([GROUP, GROUP[:1], GROUP[1:]])

    def part(self, choices):
        name = self.rng.choice(choices._fields)
        return {name: self.rng.choice(getattr(choices, name))}

    # ---- The account's side

    def came(self, who):
        return min(self.uploads[who, self.work[who]])

    def looking_at(self, who, cell):
        """What a marker sees: the work that was last graded, under today's points."""
        (work, graded_on), points = self.seen[who], getattr(self.source, cell)
        if work.is_broken:
            return work, points, None
        if cell == "why":
            return work.text, points, None
        return work[:2], points, result_of_test(graded_on, work)

    def did(self, who, what):
        mine = [each for each in self.account if (each.student, each.what) == (who, what)]
        return [each for each in reversed(mine) if each.step not in self.undone]

    def settlement(self):
        s = self.source
        fits = (d.value for d in self.did("", "settlement") if d.about == s[:2] and not s.is_sound)
        return next(fits, None)

    def points(self, who, cell):
        """None if a person has still to say."""
        now, work, settlement = self.looking_at(who, cell), self.work[who], self.settlement()
        marks = self.did(who, cell)
        if cell == "test" and settlement == Settlement.LEAVE_OUT:
            return 0
        automatic = self.source.test if settlement == Settlement.GIVE else now[2]
        for each in marks:
            (kind, points), same = each.value, each.about[:2] == now[:2]
            if same and (each.about[2] == now[2] or points == now[2]):
                gives_all = kind == "accept" and cell == "test" and settlement == Settlement.GIVE
                return automatic if gives_all else points
        if cell == "why" or work.is_broken:
            return None
        if marks and marks[0].value[0] == "mark" and marks[0].value[1] != automatic:
            return None
        is_sure = work.code != "doubted" and (self.source.is_sound or settlement)
        return automatic if is_sure or settlement == Settlement.GIVE else None

    def check(self, who, found):
        if self.collecting:
            assert not found.final
            return
        if who not in self.work:
            how = next((each.value for each in self.did(who, "absent")), None)
            assert found.final == (how in (Absent.ZERO, Absent.EXCUSED))
            assert found.score == (0 if how == Absent.ZERO else None)
            return
        work, graded_on = self.seen.get(who, (None, None))
        if work != self.work[who] or (graded_on != self.source and not work.is_broken):
            assert found.stale
            return
        points = [self.points(who, cell) for cell in ("test", "why")]
        comments = self.did(who, "comment")
        on_this = [each for each in comments if each.about == self.looking_at(who, "why")[0]]
        assert found.comments.get("why", "") == (on_this[0].value if on_this else "")
        if None in points or (comments and not on_this and comments[0].value):
            assert not found.final
            return
        assert found.total == sum(points)
        said = [each.value for each in self.did(who, "time") if each.about == work]
        arrivals = self.arrivals[who, work]
        extension = max([each.value * DAY for each in self.did(who, "extension")][:1] + [0])
        is_exact = said or all(each.time and not each.zone_is_unknown for each in arrivals)
        if not is_exact and (not found.final or any(a.extension > extension for a in arrivals)):
            return  # it may wait for the time, but a final penalty has to be the true one
        late = ((said or [self.came(who)])[0] - self.due).total_seconds() - extension
        expected = sum(points) - (per_day(who, sum(points), late) if late > 0 else 0)
        assert found.score == pytest.approx(expected)


def hash_of(work):
    return sum(WORKS[n].index(part) * 10**n for n, part in enumerate(work))


EVENTS = {
    **{World.hand_in: 4, World.grade: 7, World.mark: 9, World.correct: 2, World.comment: 1},
    **dict.fromkeys([World.download, World.say_how_late, World.extend, World.settle], 1),
    **dict.fromkeys([World.rule, World.undo, World.move_due_date, World.interrupt], 1),
    **dict.fromkeys([World.back_up, World.restore], 1),
}


@pytest.mark.parametrize("thousand", range(2))
def test_every_result_is_what_the_account_says(thousand):
    final = 0
    for seed in range(1000 * thousand, 1000 * (thousand + 1)):
        world = World(random.Random(seed))
        for number, event in enumerate(world.rng.choices([*EVENTS], [*EVENTS.values()], k=24)):
            event(world)
            for who, found in world.step(GROUP).results.items() if number % 3 == 2 else ():
                try:
                    world.check(who, found)
                except AssertionError as error:
                    raise AssertionError(f"seed {seed}, event {number}, {who}") from error
                final += found.final and not found.absent
    assert final > 1000  # or the test would pass by making everything wait
