"""The gradebook follows source/, also after grading has begun."""

import pytest
import small_assignment as small
from nbformat.v4 import new_code_cell
from nbgrader.converters import GenerateAssignment
from small_assignment import NAME

from course_tools.assignments.source import load_assignment
from course_tools.errors import CourseError
from course_tools.gradebook.cells import register


def listed(course):
    with course.gradebook() as gradebook:
        notebook = gradebook.find_notebook(NAME, NAME)
        rows = [*notebook.grade_cells, *notebook.solution_cells, *notebook.source_cells]
        cells = [sorted({**row.to_dict(), "id": ""}.items()) for row in rows]
        return notebook.kernelspec, sorted(cells, key=str)


def marks(course):
    with course.gradebook() as gradebook:
        grades = gradebook.find_submission_notebook(NAME, NAME, "sim01").grades
        return {each.name: (each.score, each.max_score) for each in grades}


@pytest.fixture
def graded(course):
    small.write(course)
    register(course, load_assignment(course, NAME))
    with course.gradebook() as gradebook:
        gradebook.add_student("sim01")
        gradebook.add_submission(NAME, "sim01")
        for grade in gradebook.find_submission_notebook(NAME, NAME, "sim01").grades:
            setattr(grade, "manual_score" if grade.name == "why" else "auto_score", 1)
            grade.needs_manual_grade = False
        gradebook.db.commit()
    return course


def test_it_records_what_nbgrader_records(course, capfd):
    small.write(course)
    register(course, load_assignment(course, NAME))
    ours = listed(course)
    assert capfd.readouterr() == ("", "")
    assert not course.release(NAME).exists()
    with course.gradebook() as gradebook:
        gradebook.remove_assignment(NAME)
    course.coursedir.assignment_id = NAME
    GenerateAssignment(course.coursedir, config=course.config).start()
    assert ours == listed(course)


def test_nothing_is_written_when_nothing_changed(graded):
    before = (graded.root / "gradebook.db").read_bytes()
    register(graded, load_assignment(graded, NAME))
    assert (graded.root / "gradebook.db").read_bytes() == before


def test_a_corrected_test_and_new_points_keep_the_marks(graded):
    source = small.notebook()
    hidden = small.find(source, "hidden")
    hidden.source = hidden.source.replace("double(5) == 10", "double(6) == 12")
    hidden.metadata.nbgrader.points = 4
    small.find(source, "why").metadata.nbgrader.points = 6
    small.write(graded, source)
    register(graded, load_assignment(graded, NAME))
    assert marks(graded) == {"visible": (1, 1), "hidden": (1, 4), "why": (1, 6)}
    with graded.gradebook() as gradebook:
        assert "double(6)" in gradebook.find_source_cell("hidden", NAME, NAME).source


def test_tests_can_be_added_and_removed(graded):
    source = small.notebook()
    source.cells.remove(small.find(source, "hidden"))
    source.cells.append(small.cell(new_code_cell, "assert double(0) == 0", "zero", points=5))
    small.write(graded, source)
    register(graded, load_assignment(graded, NAME))
    assert marks(graded) == {"visible": (1, 1), "zero": (0, 5), "why": (1, 3)}


def test_a_persons_marks_go_only_when_asked(graded):
    source = small.notebook()
    source.cells.remove(small.find(source, "why"))
    small.find(source, "visible").metadata.nbgrader.points = 9
    small.write(graded, source)
    before = marks(graded)
    with pytest.raises(CourseError, match="'why' is gone.*--drop-marks"):
        register(graded, load_assignment(graded, NAME))
    assert marks(graded) == before
    register(graded, load_assignment(graded, NAME), drop_marks=True)
    assert marks(graded) == {"visible": (1, 9), "hidden": (1, 2)}


def test_a_renamed_notebook_replaces_the_old_one(graded):
    (graded.source(NAME) / f"{NAME}.ipynb").rename(graded.source(NAME) / "new.ipynb")
    register(graded, load_assignment(graded, NAME), drop_marks=True)
    with graded.gradebook() as gradebook:
        (notebook,) = gradebook.find_submission(NAME, "sim01").notebooks
        assert (notebook.name, notebook.max_score, len(notebook.grades)) == ("new", 6, 3)
