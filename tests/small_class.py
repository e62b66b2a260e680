"""Six simulated students on the small assignment, graded and partly marked."""

import nbformat
import small_assignment as small
from small_assignment import NAME

from course_tools.demo.students import Simulation
from course_tools.grading.batch import grade_class

ACTIVE = "<script>document.title = 'ran'</script><img src=x onerror=\"document.title = 'ran'\">"
RIGHT = "def double(x):\n    return x + x"
SHOWS_HTML = f"\nfrom IPython.display import HTML, display\ndisplay(HTML({ACTIVE!r}))"
ANSWERS = {
    "right": (RIGHT, "Because $\\frac{2x}{2} = x$."),
    "unmarked": ("def double(x):\n    return add(x, x)", "It just is."),
    "squares": ("def double(x):\n    return x * x", "No idea."),  # passes only the visible test
    "active": (f"def double(x):\n    raise ValueError({ACTIVE!r}){SHOWS_HTML}", f"{ACTIVE} $x^2$"),
    "untouched": None,
}
MARKS = {"right": 3, "squares": 1, "active": 0}


def grade_and_mark(course):
    small.write(course)
    simulation = Simulation(course, NAME)
    for student in [*ANSWERS, "damaged"]:
        notebook = simulation.notebook(skipped=["double", "why"])
        for name, answer in zip(["double", "why"], ANSWERS.get(student) or [], strict=False):
            small.find(notebook, name).source = answer
        if student == "unmarked":
            notebook.cells.insert(1, nbformat.v4.new_code_cell("from operator import add"))
        text = nbformat.writes(notebook)
        course.submitted(student, NAME).mkdir(parents=True)
        path = course.submitted(student, NAME) / f"{NAME}.ipynb"
        path.write_text(text[:20] if student == "damaged" else text, encoding="utf-8")
    grade_class(course, NAME)
    with course.gradebook() as gradebook:
        gradebook.add_student("absent", first_name="Simulated", last_name="=Absent, A")
        gradebook.find_student("squares").last_name = f"Simulated {ACTIVE}"
        for student, mark in MARKS.items():
            grade = gradebook.find_grade("why", NAME, NAME, student)
            grade.manual_score, grade.needs_manual_grade = mark, False
        gradebook.find_comment("why", NAME, NAME, "squares").manual_comment = "Try $x = 3$."
        gradebook.db.commit()
    return course
