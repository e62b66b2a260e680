"""Random histories of one group's mark through the pure function, against a plain account.

The account keeps one mark for the group and one for each member, and replays what was not undone.
"""

import random
from dataclasses import replace
from datetime import datetime, timedelta

from course_tools.gradebook import by_hand
from course_tools.gradebook.book import Step
from course_tools.gradebook.decisions import Decision, Kind
from course_tools.gradebook.facts import Asked, ClassFacts, StudentFacts
from course_tools.gradebook.final import result, terms_of
from course_tools.gradebook.record import Record, Verdict

TERMS = terms_of(ClassFacts(Asked("tests", {"why": 9}, {"why": "why"}, in_words={"why"})))
RUN = Record("tests", "work", answers={"why": "Ours."})


def step_of(members, decisions):
    facts = {}
    for who in members:
        partners = [each for each in members if each != who]
        facts[who] = StudentFacts(who, who, "work", RUN, partners=partners)
        facts[who].decisions.extend(each for each in decisions if each.student == who)
        facts[who].of_partners.extend(each for each in decisions if each.student in partners)
    return Step(None, None, TERMS, facts, {who: result(TERMS, facts[who]) for who in facts})


def test_each_member_has_their_own_mark_or_else_the_groups():
    for seed in range(500):
        rng, members, decisions, account = random.Random(seed), ["ann", "bob"], [], {}
        for number in range(12):
            step, who, points = step_of(members, decisions), rng.choice(members), rng.randrange(3)
            marks = dict(account.values())  # by whose it is, and the latest of each
            assert [step.results[each].score for each in members] == [
                marks.get(each, marks.get("group")) for each in members
            ], f"seed {seed}, event {number}"

            event = rng.choice(["group", "group", "alone", "undo", "join", "leave"])
            if event == "group" or (event == "alone" and who != "ann"):  # she stays with the group
                by_hand.give_points(step, who, "why", points, together=event == "group")
                is_own = event == "alone" or who in marks
                account[str(number)] = who if is_own else "group", points
            elif event == "undo" and account:
                del account[name := rng.choice([*account])]
                students = {each.student for each in decisions if each.step == name}
                step.new += [Decision(Kind.UNDO, each, value=name) for each in students]
            elif event in ("join", "leave"):
                members = ["ann", "bob", *["cy"] * (event == "join")]
            at = datetime(2027, 3, 1) + timedelta(minutes=number)
            decisions += [replace(each, step=str(number), at=at) for each in step.new]


CODE = terms_of(ClassFacts(Asked("tests", {"t": 9}, {"t": "f"}, tests={"t": {}})))


def with_code(groups, works, decisions):
    """A hand-in is a number. Those that are 6 apart hold the same answer."""
    facts = {}
    for members in groups:
        for who in members:
            work, verdicts = (
                f"work {works[who]}",
                {"t": Verdict("f", "wrong", points=works[who] % 3)},
            )
            run = Record("tests", work, answers={"f": f"code {works[who] % 6}"}, verdicts=verdicts)
            run.uses["f"] = ""
            partners = [each for each in members if each != who]
            facts[who] = StudentFacts(who, who, work, run, partners=partners)
            facts[who].decisions.extend(each for each in decisions if each.student == who)
            facts[who].of_partners.extend(each for each in decisions if each.student in partners)
    return Step(None, None, CODE, facts, {who: result(CODE, facts[who]) for who in facts})


def test_while_groups_change_partners_never_have_two_final_marks():
    """Nor does a member wait with a suggestion that would change a partner's final mark.
    Two who were each marked singly do keep their marks."""
    everyone = ["ann", "bob", "cy", "di"]
    for seed in range(1000):
        rng, decisions = random.Random(seed), []
        groups, works = [everyone[:2], everyone[2:]], {"ann": 0, "bob": 0, "cy": 7, "di": 7}
        for number in range(10):
            step, who = with_code(groups, works, decisions), rng.choice(everyone)
            for members in groups:
                results = [step.results[each] for each in members]
                final = {each.score for each in results if each.final}
                given = [each.cells["t"].decision for each in results]
                if final and sum(len(each.group) == 1 for each in given if each) < 2:
                    assert {each.marks["t"] for each in results} == final, f"seed {seed}"
                    assert len(final) == 1, f"seed {seed}"

            event = rng.choice(["mark", "mark", "confirm", "hand in", "move"])
            if event in ("mark", "confirm"):
                points = rng.randrange(5) if event == "mark" else step.results[who].marks["t"]
                by_hand.give_points(step, who, "t", points, together=True)
            else:
                members = rng.choice(groups)
                if event == "move":
                    groups = [[each for each in group if each != who] for group in groups]
                    groups[place := rng.randrange(2)].append(who)
                    members = groups[place]
                new = event == "hand in" or rng.random() < 0.5
                work = rng.randrange(12) if new else works[members[0]]
                works |= dict.fromkeys(members, work)
            at = datetime(2027, 3, 1) + timedelta(minutes=number)
            decisions += [replace(each, step=str(number), at=at) for each in step.new]


def test_a_mark_that_was_replaced_does_not_come_back_for_one_who_joins():
    decisions = []
    for number, (work, points) in enumerate([(0, 4), (6, 5)]):
        step = with_code([["ann"]], {"ann": work}, decisions)
        by_hand.give_points(step, "ann", "t", points, together=True)
        decisions += [replace(each, at=datetime(2027, 3, 1 + number)) for each in step.new]
    results = with_code([["ann", "bob"]], {"ann": 0, "bob": 0}, decisions).results
    assert [each.marks["t"] for each in results.values()] == [5, 5]
