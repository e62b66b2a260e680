"""Pages of feedback as one zip, which Moodle hands out to the students."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from course_tools.course import Course
from course_tools.submissions.collection import read_collection


def zip_for_moodle(course: Course, assignment: str, pages: dict[str, Path]) -> Path | None:
    """`pages` is by student id. There is no zip unless the work was collected from Moodle."""
    hand_ins = read_collection(course, assignment).hand_ins
    numbers = {student: each.participant for student, each in hand_ins.items() if each.participant}
    if not numbers:
        return None
    path = course.root / course.coursedir.feedback_directory / f"{assignment}_for_moodle.zip"
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for student in sorted(pages.keys() & numbers.keys()):
            # Moodle reads the number after the first underscore, and ignores the name before it.
            folder = f"Participant_{numbers[student]}_assignsubmission_file_"
            archive.write(pages[student], f"{folder}/{pages[student].name}")
    return path
