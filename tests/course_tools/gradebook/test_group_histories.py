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
from course_tools.gradebook.record import Record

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
