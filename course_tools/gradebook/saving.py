"""Writes a run into autograded/. Its record goes last, so after a kill it is done again."""

from functools import cache
from pathlib import Path

import course_lib
import course_tools
from course_tools.files import digest, fill_folder, write_whole
from course_tools.gradebook.book import Book
from course_tools.gradebook.decisions import BY_GRADER, Decision, Kind
from course_tools.gradebook.record import RECORD_FILE, Graded, write_record

GRADERS_CODE = {course_lib: ["checker"], course_tools: ["grading", "sandbox", "submissions"]}


@cache
def this_grader() -> str:
    """When it changes, `course grade` grades again. Until then, the marks stand."""
    folders = [
        Path(package.__path__[0], n) for package, names in GRADERS_CODE.items() for n in names
    ]
    files = {p.relative_to(f.parent).as_posix(): p for f in folders for p in f.rglob("*.py")}
    return digest("", files)[:16]


class Saver:
    def __init__(self, book: Book) -> None:
        self.book, self.unsound = book, set[str]()

    def save(self, student: str, graded: Graded) -> None:
        folder, record = self.book.course.autograded(student, self.book.name), graded.record
        record.blank, record.grader = sorted(graded.blank), this_grader()
        if not self.unsound.issuperset(record.unsound):
            self._note_for_the_class(record.unsound)
        if record.was_read:
            (folder / RECORD_FILE).unlink(missing_ok=True)
            for path in folder.glob("*.ipynb"):
                if path.stem not in graded.notebooks:  # renamed in source/
                    path.unlink()
            for name, text in graded.notebooks.items():
                write_whole(folder / f"{name}.ipynb", text)
            fill_folder(folder, self.book.assignment.data)
        write_record(folder, record)

    def _note_for_the_class(self, unsound: dict[str, str]) -> None:
        """A test that the model answers fail only now and then is in doubt for everyone."""
        basis = {"source": self.book.asked.fingerprint}
        with self.book.step(by=BY_GRADER) as step:
            new = unsound.keys() - step.terms.unsound.keys()
            step.new += [Decision(Kind.UNSOUND, "", test, unsound[test], basis) for test in new]
        self.unsound.update(unsound)
