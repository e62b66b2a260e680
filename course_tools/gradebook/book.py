"""Gathers a class's facts from its folders and its gradebook, and records new decisions."""

import getpass
import logging
from collections.abc import Collection as Several
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from operator import attrgetter

from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import Connection

from course_tools.assignments.assignment import Assignment
from course_tools.course import Course
from course_tools.files import stamp_of
from course_tools.gradebook import formgrader
from course_tools.gradebook.decisions import BY_SOURCE, Decision, Kind, not_undone
from course_tools.gradebook.facts import ClassFacts, StudentFacts, asked_by
from course_tools.gradebook.final import Terms, result, terms_of
from course_tools.gradebook.record import read_record
from course_tools.gradebook.result import Result
from course_tools.gradebook.rows import Layout, Rows, Writes, names_of, read_layout, read_rows
from course_tools.gradebook.tables import (
    add_decisions,
    by_student,
    read_decisions,
    reading,
    transaction,
)
from course_tools.gradebook.upgrade import upgrade
from course_tools.submissions.collection import Collection, HandIn, collection_file, read_collection
from course_tools.submissions.folder import fingerprint_of_notebooks, fingerprint_of_work

AT_A_TIME = 20  # students in one transaction, so that a marker's save never waits long


@dataclass
class Step:
    """One transaction on some students. What is added to `new` is saved, and undone, together."""

    db: Connection
    layout: Layout
    terms: Terms
    facts: dict[str, StudentFacts]
    results: dict[str, Result]  # as they are now, and after the block as they have become
    new: list[Decision] = field(default_factory=list)


class Book:
    """One assignment's marks."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        upgrade(course, assignment.name)
        self.course, self.assignment, self.name = course, assignment, assignment.name
        self.asked = asked_by(assignment)
        step = AssignLatePenalties(config=course.config)
        self.plugin = step.plugin_class(parent=step, log=logging.Logger("quiet", logging.ERROR))
        self._collection: tuple[object, Collection] = None, Collection()

    @property
    def collection(self) -> Collection:
        stamp = stamp_of(collection_file(self.course, self.name))
        if stamp != self._collection[0]:
            self._collection = stamp, read_collection(self.course, self.name)
        return self._collection[1]

    def results(self, students: Several[str]) -> dict[str, Result]:
        """A group is read together, so that each sees what Formgrader has for the others."""
        found, partners = dict[str, Result](), self.collection.partners
        left = (each for each in students if each not in found)
        while some := list(islice(left, AT_A_TIME)):
            with self.step(sorted({*some}.union(*map(partners, some)))) as step:
                found |= step.results
        return {each: found[each] for each in students}

    @contextmanager
    def step(self, students: Several[str] = (), by: str = "") -> Iterator[Step]:
        """Adopts what was entered in Formgrader first, and shows the outcome there afterwards."""
        chosen = self.choices(students) if students else {}
        collection = self.collection
        on_disk = [self._on_disk(each, chosen.get(each, []), collection) for each in students]
        with transaction(self.course) as db:
            layout, names = read_layout(db, self.assignment), names_of(db, students)
            rows = read_rows(db, layout, students)
            everyone = {"", *students}.union(*map(collection.past_and_present, students))
            decisions = by_student(read_decisions(db, self.assignment, student=everyone))
            facts = {}
            whole = self._class_facts(db, layout, decisions[""])
            for each in on_disk:
                each = replace(each, decisions=decisions[each.student])
                if theirs := rows.get(each.student):
                    theirs.shown = theirs.shown or self._first_shown(layout, each, theirs)
                    adopted = map(each.with_group, formgrader.adopted(self.asked, each, theirs))
                    each.decisions.extend(add_decisions(db, self.assignment, adopted))
                    given = {k: row["auto_score"] for k, row in theirs.grades.items()}
                    each.last_points.update({k: p for k, p in given.items() if p is not None})
                name = names.get(each.student) or collection.names.get(each.student, "")
                facts[each.student] = replace(each, name=name)
            for each in facts.values():
                shared = [d for partner in each.partners for d in decisions[partner]]
                for former, left in collection.former_members(each.student).items():
                    shared += _until(left, decisions[former])
                each.of_partners.extend(sorted(shared, key=attrgetter("at")))

            terms = terms_of(whole)
            step = Step(db, layout, terms, facts, {s: result(terms, facts[s]) for s in facts})
            yield step
            if step.new:
                made = [facts[d.student].with_group(d) if d.student else d for d in step.new]
                for new in add_decisions(db, self.assignment, made, by or getpass.getuser()):
                    (facts[new.student] if new.student else whole).decisions.append(new)
                    for partner in facts.keys() & collection.partners(new.student):
                        facts[partner].of_partners.append(new)
                step.terms = terms_of(whole)
                step.results = {s: result(step.terms, facts[s]) for s in facts}

            writes = Writes()
            for student, found in step.results.items():
                if student not in rows and layout.notebooks and _has_marks(found):
                    rows[student] = writes.add_submission(layout, student, student in names)
                if student in rows:
                    formgrader.show(writes, layout, self.asked, found, rows[student])
            writes.send(db)

    def decisions(self, latest: int | None = None, **among: Several[str]) -> list[Decision]:
        with reading(self.course) as db:
            return read_decisions(db, self.assignment, latest, **among)

    def choices(self, students: Several[str]) -> dict[str, list[str]]:
        """The files that a person picked to be graded, latest first. That holds while the
        student's notebooks are the same, since new ones may be better. One who joins a group
        has the group's choice."""
        collection, found = self.collection, dict[str, list[str]]()
        everyone = {*students}.union(*map(collection.past_and_present, students))
        decisions = by_student(self.decisions(student=everyone, kind=[Kind.CHOICE, Kind.UNDO]))
        for student in students:
            others = collection.past_and_present(student)
            theirs = (choice for each in others for choice in not_undone(decisions[each]))
            choices = [*not_undone(decisions[student]), *(c for c in theirs if c.group)]
            if choices and (basis := self.basis_of_choice(student)):
                found[student] = next((c.value["files"] for c in choices if c.basis == basis), [])
        return found

    def basis_of_choice(self, student: str) -> dict[str, str]:
        return {"notebooks": fingerprint_of_notebooks(self.course.submitted(student, self.name))}

    def _on_disk(self, student: str, chosen: list[str], collection: Collection) -> StudentFacts:
        if not (folder := self.course.submitted(student, self.name)).is_dir():
            return StudentFacts(student)
        hand_in = collection.hand_ins.get(student, HandIn())
        return StudentFacts(
            student,
            work=fingerprint_of_work(folder, chosen),
            run=read_record(self.course.autograded(student, self.name)),
            arrivals=collection.arrivals(student, folder),
            partners=collection.partners(student),
            moves=hand_in.moves,
            group_id=hand_in.group_id,
        )

    def _class_facts(self, db: Connection, layout: Layout, decisions: list[Decision]) -> ClassFacts:
        """A mark scheme's new words are recorded here, so that ticks can follow each edit."""
        due = layout.row.duedate if layout.row else None
        collecting = bool(self.collection.unfinished)
        facts = ClassFacts(self.asked, decisions, due, self._penalty, collecting)
        schemes = [
            Decision(Kind.SCHEME, cell=cell, value=criteria.unrecorded)
            for cell, criteria in terms_of(facts).criteria.items()
            if criteria.unrecorded is not None
        ]
        decisions += add_decisions(db, self.assignment, schemes, BY_SOURCE)
        return facts

    def _first_shown(self, layout: Layout, facts: StudentFacts, rows: Rows) -> formgrader.Shown:
        """For rows that we did not write. Beside a run of ours they come from an old backup, and
        nothing says which work their marks were for."""
        submitted = self.course.submitted(facts.student, self.name)
        autograded = self.course.autograded(facts.student, self.name)
        is_same = not facts.run and formgrader.is_what_was_graded(submitted, autograded)
        return formgrader.for_stock(layout, self.asked, (facts.work or "")[:16] * is_same, rows)

    def _penalty(self, student: str, points: float, seconds_late: float) -> float:
        return self.plugin.late_submission_penalty(student, points, seconds_late) or 0


def _until(time: datetime, decisions: list[Decision]) -> list[Decision]:
    """Any of them can still be undone later."""
    return [each for each in decisions if each.kind == Kind.UNDO or (each.at or time) <= time]


def _has_marks(found: Result) -> bool:
    return bool(found.record and (found.record.was_read or found.marks))
