"""Everyone's feedback as one zip, which the LMS hands out to the students."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePath
from zipfile import ZIP_DEFLATED, ZipFile

from course_tools.course import Course
from course_tools.files import write_whole
from course_tools.lms.interface import Lms, Reply
from course_tools.lms.systems import SYSTEMS
from course_tools.submissions.collection import HandIn, read_collection

NO_NUMBER = "no download has given the number of their work; collect it again, if it is in one"
NO_PLACE = "the download had no notebook or zip of theirs"
NOT_ALIKE = "their group would see it, and its members' work differs or is not all final"
IN_PART = "their group's page leaves out the marks and comments that its members do not share"


@dataclass(frozen=True)
class FeedbackZip:
    lms: Lms
    path: Path
    left_out: dict[str, str]  # why, for each student whose whole feedback it does not bring


def zip_feedback(
    course: Course,
    assignment: str,
    pages: dict[str, Path],
    as_notebook: Callable[[str], str],
    group_page: Callable[[list[str]], tuple[str, bool]] = lambda _: ("", False),
) -> list[FeedbackZip]:
    """One zip for each LMS that the work came from and that takes one.

    `pages` are the final ones, by student id. `group_page` gives what several students may all
    read, if anything, and whether that is their whole feedback.
    Canvas gives each file the name of the student's own, so it has to be of the same kind.
    """
    collection = read_collection(course, assignment)
    kinds: dict[str, Callable[[str], str | bytes]] = {
        ".html": str,
        ".ipynb": as_notebook,
        ".zip": lambda page: _zipped({f"{assignment}.html": page}),
    }

    def contents(reply: Reply) -> tuple[str | bytes, str]:
        """The file, if there can be one, and why it is less than each reader's own page."""
        if not (convert := kinds.get(PurePath(reply.name).suffix.lower())):
            return "", NO_PLACE if reply.name else NO_NUMBER
        if not all(each in pages for each in reply.readers):
            return "", NOT_ALIKE
        hand_in = collection.hand_ins.get(reply.readers[0], HandIn())
        if len(reply.readers) == 1 and not hand_in.group:  # someone may join a group of one
            return convert(pages[reply.readers[0]].read_bytes().decode()), ""
        page, is_whole = group_page(reply.readers)
        return (convert(page), "" if is_whole else IN_PART) if page else ("", NOT_ALIKE)

    made = []
    for lms in SYSTEMS:
        if replies := lms.replies(collection, assignment):
            files, why = {}, dict[str, str]()
            for reply in replies:
                content, reason = contents(reply)
                why |= dict.fromkeys(reply.readers, reason)
                if content:
                    files[reply.name] = content
            folder = course.root / course.coursedir.feedback_directory
            path = folder / f"{assignment}_for_{lms.name.lower()}.zip"
            write_whole(path, _zipped(files))
            left_out = {each: why.get(each, NO_PLACE) for each in pages if why.get(each) != ""}
            made.append(FeedbackZip(lms, path, left_out))
    return made


def _zipped(files: dict[str, str | bytes]) -> bytes:
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
