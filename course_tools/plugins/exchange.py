"""nbgrader's exchange, mended where it loses feedback or trusts what a student put there."""

import contextlib
import os
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash

from course_tools.course import Course
from course_tools.files import write_whole
from course_tools.gradebook.people import name_the_nameless
from course_tools.submissions.folder import SECRET_FILE


class Collect(ExchangeCollect):
    def _path_to_record(self, path: str) -> dict[str, Any]:
        """Anyone can put another's name on a submission, so it counts for the one who made it."""
        import pwd  # Windows has neither this nor an exchange

        record, owner = super()._path_to_record(path), os.lstat(path).st_uid
        if self.check_owner and owner != os.getuid():
            with contextlib.suppress(KeyError):  # the names are not those of accounts
                if pwd.getpwnam(record["username"]).pw_uid != owner:
                    record["username"] = pwd.getpwuid(owner).pw_name
                    self.log.warning("%s was made by %s, so it is theirs", path, record["username"])
        return record

    def copy_files(self) -> None:
        for record in list(self.src_records):
            folder = Path(self.inbound_path, record["filename"])
            if any(path.is_symlink() for path in [folder, *folder.rglob("*")]):
                self.log.warning(
                    "Not collected: %s holds a link, which could lead to source/", folder
                )
                self.src_records.remove(record)
        super().copy_files()
        if self.config.Autograde.get("create_student", True):
            students = [record["username"] for record in self.src_records]
            name_the_nameless(Course(self.config, self.coursedir), students)


class ReleaseFeedback(ExchangeReleaseFeedback):
    """A student looks for feedback under the name of each notebook that they submitted."""

    def copy_files(self) -> None:
        course = Course(self.config, self.coursedir)
        assignment, asked = self.coursedir.assignment_id, self.coursedir.student_id or "*"
        excluded, elsewhere = self.coursedir.student_id_exclude.split(","), 0
        for student in course.students(assignment):
            folder = course.feedback(student, assignment)
            # Each covers the whole assignment. An older one may be for a notebook's earlier name.
            pages = sorted(folder.glob("*.html"), key=os.path.getmtime, reverse=True)
            if not pages or student in excluded or not fnmatchcase(student, asked):
                continue
            if not (folder / SECRET_FILE).is_file():
                elsewhere += 1
                continue
            secret = (folder / SECRET_FILE).read_text(encoding="utf-8")
            notebooks = course.submitted(student, assignment).glob("*.ipynb")
            for name in {path.stem for path in [*pages, *notebooks]}:
                path = Path(
                    self.dest_path, f"{notebook_hash(secret=secret, notebook_id=name)}.html"
                )
                write_whole(path, pages[0].read_bytes())
                path.chmod(0o644)
            self.log.info("Released feedback on %s for %s", assignment, student)
        if elsewhere:
            self.log.warning(
                f"{elsewhere} student(s) did not hand in through the exchange, so cannot fetch "
                f"feedback from it. `course feedback {assignment}` writes what to send them."
            )
