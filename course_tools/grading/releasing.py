"""Releases an assignment, once the model answers and the untouched notebook have been run."""

from concurrent.futures import Executor

from course_tools.assignments.handout import student_files, write_handout, write_release
from course_tools.assignments.nbgrader_settings import WITHOUT_EFFECT, changed
from course_tools.assignments.source import load_assignment
from course_tools.assignments.stated_points import correct_points
from course_tools.assignments.versions import versions
from course_tools.assignments.withholding import KeptBack
from course_tools.course import Course
from course_tools.gradebook.cells import register
from course_tools.gradebook.editions import refuse_other_edition
from course_tools.grading.confinement import confined_if_possible
from course_tools.grading.trying_out import try_out, watch_files

KEPT_BACK = {
    KeptBack.HOLDS_SECRETS: "Kept back {}: it holds a solution, a hidden test or a marking note.",
    KeptBack.FOR_HIDDEN_TESTS: (
        "Kept back {}: only hidden tests use it (name it in a question, if students need it)."
    ),
}


def release_assignment(
    course: Course, name: str, executor: Executor, drop_marks: bool = False, database: bool = True
) -> list[str]:
    """Returns what the instructor should be told. On an error, release/ stays as it was."""
    with course.lock():
        assignment = load_assignment(course, name)
        refuse_other_edition(course, assignment)
        confined = confined_if_possible()
        use = executor.submit(watch_files, assignment, confined).result()
        files, withheld = student_files(course, name, use)
        assignment = load_assignment(course, name, given=files)
        remarks = executor.submit(try_out, assignment, confined).result()
        if database:
            register(course, assignment, drop_marks)
        written = [write_release(course, name, files), write_handout(course, name, files)]
    folder, handout = (path.relative_to(course.root) for path in written)
    listed = ", ".join(list(files)[:12]) + f" and {len(files) - 12} more" * (len(files) > 12)
    kept_back = [KEPT_BACK[why].format(file) for file, why in withheld.items()]
    for line in (line for each in versions(course, name) for line in correct_points(each.source)):
        remarks.append(f"The points have changed, so the handout says {line!r}. Check its text.")
    if settings := changed(course.config, WITHOUT_EFFECT):
        remarks.append(f"These settings have no effect here: {', '.join(settings)}.")
    return [
        f"Wrote {folder} and {handout}, with {listed}",
        *(f"  {line}" for line in kept_back + remarks),
    ]
