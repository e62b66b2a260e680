"""Converts a class that version 1.0 (format 1) or 2.0 (format 2) graded, once.

The collection is converted first, then the gradebook, and the runs last, so a conversion that was
stopped is simply done again. The old collection and version 2.0's own tables are kept.
"""

import json
import uuid
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from sqlalchemy import JSON, Connection, column, inspect, select, table

from course_tools.assignments.assignment import Assignment
from course_tools.assignments.source import load_assignment
from course_tools.course import Course
from course_tools.files import content_digest, write_whole
from course_tools.gradebook import formgrader
from course_tools.gradebook.decisions import BY_SOURCE, Decision, Given, Kind
from course_tools.gradebook.editions import as_graded, assignment_of_class
from course_tools.gradebook.facts import asked_by
from course_tools.gradebook.final import basis_of_answer, basis_of_mark
from course_tools.gradebook.record import FORMAT, Record, read_fields, record_of, write_record
from course_tools.gradebook.rows import Rows, Writes, read_layout, read_rows
from course_tools.gradebook.tables import OPENED, add_decisions, create_tables, transaction
from course_tools.submissions.collection import FORMAT as COLLECTION_FORMAT
from course_tools.submissions.collection import collection_file, read_collection, stored_collection
from course_tools.submissions.folder import fingerprint_of_notebooks, fingerprint_of_work, handed_in

BY_EARLIER = "a marker, before version 3.0"
OLD_COLLECTION = "collection.before-3.0.json"
OLD_FIELDS = "late", "delay", "given_delay", "given_after", "zone_is_unknown", "timestamp_is_guess"
OLD_TABLES: dict[str, list[tuple[Any, ...]]] = {
    "course_scheme": [("cell_id",), ("entries", JSON)],
    "course_ticks": [("grade_id",), ("met", JSON), ("adjustment",), ("score",)],
    "course_decision": [("assignment",), ("subject",)],
}


def upgrade(course: Course, name: str) -> None:
    """Whatever opens a class calls this first."""
    _upgrade_collection(course, name)
    create_tables(course)
    with transaction(course) as db:
        if db.scalar(select(OPENED).filter_by(assignment=name)):
            return
    with course.lock():
        runs = {s: read_fields(course.autograded(s, name)) for s in course.students(name)}
        old = {student: run for student, run in runs.items() if run and run["format"] < FORMAT}
        with transaction(course) as db:
            is_from_2 = inspect(db).has_table("course_decision")
        if old or is_from_2 or _chosen(course, name):
            _Conversion(course, name).convert(old)
        with transaction(course) as db:
            db.execute(OPENED.delete().filter_by(assignment=name))
            db.execute(OPENED.insert().values(assignment=name))


# ---- The gradebook and the runs


class _Conversion:
    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self.today = assignment_of_class(course, name)
        self.is_other_edition = self.today.edition != load_assignment(course, name).edition
        self.asked, self.collection = asked_by(self.today), read_collection(course, name)
        self.chosen = _chosen(course, name)
        self.copies: dict[str, Assignment] = {}  # as it was graded, by its old fingerprint

    def convert(self, old: dict[str, dict[str, Any]]) -> None:
        with transaction(self.course) as db:
            self.layout, self.tables = read_layout(db, self.today), _old_tables(db)
            rows, writes, runs = read_rows(db, self.layout, old), Writes(), {}
            is_first_time = not any(each.is_remembered for each in rows.values())
            decisions = [*self._for_the_class(), *self._choices()] if is_first_time else []
            for student, raw in old.items():
                run = self._run(student, raw, theirs := rows.get(student))
                # Format 2 kept the last readable run beside a later failure.
                past = replace(run, unreadable="", failure="")
                past.work = "unknown" if run.unreadable else run.work
                unread = Record(run.tests, run.work, run.edition, run.unreadable, run.failure)
                settled = self._settled_work(student, run)
                marked = replace(unread, work=settled) if settled else past
                runs[student] = (
                    run if run.was_read else marked if settled and run.failure else unread
                )
                if theirs and not theirs.is_remembered:
                    decisions += self._marks(student, raw, marked, theirs)
                    formgrader.store(writes, theirs, self._shown(raw, past, theirs))
            steps = [replace(e, step=uuid.uuid4().hex, group=self._group(e)) for e in decisions]
            add_decisions(db, self.today, steps, BY_EARLIER)
            writes.send(db)
        for student, run in runs.items():
            write_record(self.course.autograded(student, self.name), run)

    def _group(self, decision: Decision) -> list[str]:
        """Nothing says whether a member's mark was the group's, so it counts as their own."""
        return [] if self.collection.partners(decision.student) else [decision.student]

    def _run(self, student: str, raw: dict[str, Any], rows: Rows | None) -> Record:
        if held := raw.get("held"):
            raw["doubts"] = [{"kind": "other", "cell": held, "text": t} for t in raw["flags"]]
        names = {each.name for each in fields(Record)} - {"format"}
        run = record_of({name: raw[name] for name in raw.keys() & names})
        if raw["format"] == 1:  # it kept no account of their other files, and explained at once
            run.enclosed, run.explained = run.work, True
        grades = rows.grades if rows else {}
        run.blank = [c for c in grades if c not in run.verdicts and grades[c]["auto_score"] == 0]
        folder = self.course.autograded(student, self.name)
        if run.tests not in self.copies and not run.unreadable and any(folder.glob("*.ipynb")):
            self.copies[run.tests] = as_graded(self.course, self.name, folder)
        if run.unreadable or self._is_todays(self.copies.get(run.tests), run):
            run.tests = self.today.fingerprint
        return run

    def _is_todays(self, then: Assignment | None, run: Record) -> bool:
        """An old fingerprint covered the grader too, so the tests themselves are compared."""
        if then is None or _marked_on(then) != _marked_on(self.today):
            return False
        # Version 2.0 noted the tests that the model answers fail, and held 1.0's marks on them.
        path = self.course.root / self.course.coursedir.autograded_directory / ".faults" / self.name
        faults = json.loads(path.read_bytes()).values() if path.exists() else []
        failed = {test for test, verdict in run.verdicts.items() if verdict.outcome != "right"}
        return _has_same_data(then, self.today) and not any(map(failed.intersection, faults))

    def _marks(self, student: str, raw: Any, run: Record, rows: Rows) -> Iterator[Decision]:
        earlier = {entry["cell"]: entry for entry in raw["superseded"]}
        lapsed = {}
        for cell in rows.grades.keys() & self.asked.points.keys():
            row, question = rows.grades[cell], self.asked.question_of[cell]
            basis = basis_of_mark(self.asked, run, cell)
            basis["points"] = self.layout.marked[cell].points
            basis.pop("doubts", None)  # today's grader has other names for them
            points, answer = row["manual_score"], run.answers.get(question, "")
            if points is None:
                is_held = run.doubts_about(cell) or not run.was_read
                if is_held and not row["needs_manual_grade"]:
                    given = Given(row["auto_score"], accepted=run.was_read)
                    yield Decision(Kind.MARK, student, cell, vars(given), basis, answer)
                continue
            if row["needs_manual_grade"]:  # it was waiting to be reviewed, and still does
                entry = earlier.get(cell, {})
                if entry.get("cause") == "test changed":
                    basis["result"] = "earlier"
                elif entry and entry["answer"] != answer:
                    answer, lapsed[question] = entry["answer"] or "", True
                    basis |= {"work": "earlier", "answer": "earlier"}
                else:
                    basis = {"points": basis["points"]}
            ticks = self.tables["course_ticks"].get(row["id"])
            given = Given(points)
            if ticks and ticks.score == points:
                given = Given(points, ticks=ticks.met, adjustment=ticks.adjustment)
            yield Decision(Kind.MARK, student, cell, vars(given), basis, answer)
        for question, row in rows.comments.items():
            if text := row["manual_comment"]:
                basis = {} if question in lapsed else basis_of_answer(run, question)
                yield Decision(Kind.COMMENT, student, question, text, basis)

    def _shown(self, raw: Any, run: Record, rows: Rows) -> formgrader.Shown:
        """As if we had written these rows. Extra credit and extensions are then adopted."""
        bases = {cell: basis_of_mark(self.asked, run, cell) for cell in self.asked.points}
        shown = formgrader.for_run(self.layout, self.asked, run, bases, rows)
        then = self.copies.get(raw["tests"])
        tests = asked_by(then).tests if then else {}
        same_data = then and (self.is_other_edition or _has_same_data(then, self.today))
        for cell, row in rows.grades.items():
            entry = shown.setdefault(row["id"], {})
            entry |= {"points": row["manual_score"], "waits": row["needs_manual_grade"]}
            name = cell if cell in tests else cell.rpartition("/")[2]
            if same_data and name in tests and name in run.verdicts:
                entry["gave"] = [run.verdicts[name].points, tests[name] | {"work": run.work[:16]}]
        for row in rows.comments.values():
            shown[row["id"]]["text"] = row["manual_comment"] or ""
        return shown

    def _for_the_class(self) -> Iterator[Decision]:
        for cell, row in self.layout.marked.items():
            if scheme := self.tables["course_scheme"].get(row.id):
                items = [{"id": each["id"], "item": each["item"]} for each in scheme.entries]
                yield Decision(Kind.SCHEME, "", cell, items, by=BY_SOURCE)
                for each in scheme.entries:
                    basis = {"item": each["id"], "points": each["item"]["points"]}
                    if each["points"] != basis["points"]:
                        yield Decision(Kind.ITEM, "", cell, each["points"], basis)
        for assignment, subject in self.tables["course_decision"]:
            if assignment == self.name and subject.startswith("alike/"):
                yield Decision(Kind.LOOKED, value=subject)
        for name in self.collection.kept.keys() - self.collection.unplaced.keys():
            students = [s for s, each in self.collection.hand_ins.items() if name in each.given]
            yield Decision(Kind.FILE, value={"name": name, "students": students})

    def _choices(self) -> Iterator[Decision]:
        for key, files in self.chosen.items():
            student, _, notebooks = key.rpartition("/")
            yield Decision(Kind.CHOICE, student, "", {"files": files}, {"notebooks": notebooks})

    def _settled_work(self, student: str, run: Record) -> str:
        """The hand-in, if any, that could not be graded and whose marks a person gave."""
        subjects = [s.split("/") for a, s in self.tables["course_decision"] if a == self.name]
        settled = [each[2] for each in subjects if each[:2] == ["unreadable", student]]
        if run.was_read or not settled:
            return ""
        folder = self.course.submitted(student, self.name)
        chosen = self.chosen.get(f"{student}/{fingerprint_of_notebooks(folder)}", [])
        now = fingerprint_of_work(folder, chosen)
        return now if now in settled else settled[-1]


def _old_tables(db: Connection) -> dict[str, dict[Any, Any]]:
    """Each by its key."""
    found: dict[str, dict[Any, Any]] = {}
    for name, columns in OLD_TABLES.items():
        query: Any = table(name, *(column(*each) for each in columns)).select()
        rows: Any = db.execute(query) if inspect(db).has_table(name) else []
        found[name] = {tuple(r) if name == "course_decision" else r[0]: r for r in rows}
    return found


def _marked_on(assignment: Assignment) -> list[tuple[str, str, str, float]]:
    return sorted(
        (notebook.name, cell.name, cell.source if cell.role != "answer" else "", cell.points)
        for notebook in assignment.notebooks
        for cell in notebook.cells
        if cell.carries_points or (cell.name and cell.type == "code")
    )


def _has_same_data(then: Assignment, now: Assignment) -> bool:
    files = now.data | now.private
    shared = files.keys() & then.data.keys()
    return all(files[name].read_bytes() == then.data[name].read_bytes() for name in shared)


# ---- The collection


def _upgrade_collection(course: Course, name: str) -> None:
    path = collection_file(course, name)
    if stored_collection(path)["format"] < COLLECTION_FORMAT:
        with course.lock():
            if (stored := stored_collection(path))["format"] < COLLECTION_FORMAT:
                write_whole(path.with_name(OLD_COLLECTION), path.read_bytes())
                folders = {each: course.submitted(each, name) for each in course.students(name)}
                _convert_collection(stored, folders)
                write_whole(path, json.dumps(stored))


def _chosen(course: Course, name: str) -> dict[str, list[str]]:
    """The files that a person picked to be graded, by "student/fingerprint of notebooks"."""
    path = collection_file(course, name).with_name(OLD_COLLECTION)
    return stored_collection(path).get("chosen", {})


def _convert_collection(stored: dict[str, Any], folders: dict[str, Path]) -> None:
    """`folders` are those in submitted/, by student id."""
    hand_ins, kept = stored["hand_ins"], stored.setdefault("kept", {})
    is_format_1, stored["format"] = stored["format"] == 1, COLLECTION_FORMAT
    with_work = stored.get("names", {}).keys() & {*hand_ins, *folders}
    stored["roster"] = dict.fromkeys([*stored.pop("missing", []), *sorted(with_work)])
    stored.pop("chosen", None)  # these become decisions
    stored["unfinished"] = {"": [0, "", ""]} if stored.get("unfinished") else {}
    for name, file in kept.items():
        delay = file.pop("delay")
        for student in file.pop("given_to"):
            hand_in = hand_ins[student]
            after = hand_in["given_after"] if hand_in["given_delay"] else ""
            if delay and delay["most"] != 0:
                delay = hand_in["given_delay"] or delay  # which has the due date
            added = _copies_of(file["digest"], folders.get(student))
            hand_in.setdefault("given", {})[name] = {"files": added, "after": after}
        file["arrival"] = delay and {"part": file["digest"], **delay}

    uploads = defaultdict(set)
    for student, hand_in in hand_ins.items():
        if number := hand_in.pop("participant", ""):
            stored.setdefault("participants", {})[student] = number
        hand_in["is_flat"] = hand_in.pop("format", 2) == 1 or is_format_1
        hand_in["part"] = part = hand_in["digest"]
        key = f"{part} {hand_in['upload']} {hand_in['saved']}"
        hand_in["arrivals"] = {key + end: {"part": part, **x} for end, x in _arrivals(hand_in)}
        for name in OLD_FIELDS:
            hand_in.pop(name, None)
        if hand_in.get("reply_as") and hand_in["upload"]:
            uploads[hand_in["upload"], part].add(student)
    for group in uploads.values():  # Canvas's copies of one upload were not known as a group
        for student in group:
            partners = {*hand_ins[student]["partners"], *group} - {student}
            hand_ins[student]["partners"] = sorted(partners)


def _arrivals(hand_in: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    if delay := hand_in.get("delay"):
        yield "", delay
    elif time := hand_in.get("timestamp", "").removesuffix(" UTC"):
        yield "", {"time": time, "zone_is_unknown": hand_in.get("zone_is_unknown", False)}
    if hand_in.get("timestamp_is_guess"):  # late, and the time is only that of collecting
        yield "/late", {"least": 1, "most": None}


def _copies_of(digest: str, folder: Path | None) -> dict[str, str] | None:
    """Which files were added was not noted. None if they cannot be found, as from a zip."""
    there = (
        {name: content_digest(path) for name, path in handed_in(folder).items()} if folder else {}
    )
    copies = [name for name in there if there[name].startswith(digest)]
    return {copies[0]: there[copies[0]]} if len(copies) == 1 else None
