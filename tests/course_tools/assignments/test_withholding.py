"""Nothing secret leaves, whatever lies beside the source notebook."""

import gzip
import io
import zipfile

import matplotlib
import nbformat
import pytest
from matplotlib.figure import Figure
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_notebook
from two_exercises import RIGHT, Classroom, graded_cell, source_cells

from course_tools.assignments.handout import student_files
from course_tools.errors import CourseError

SOLUTION = RIGHT["compute_cost"]


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner", content)
    return file.getvalue()


def printed(text):
    figure = Figure(figsize=(20, 2))
    figure.text(0, 0.5, text)
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        figure.savefig(file := io.BytesIO(), format="pdf")
    return file.getvalue()


def test_copies_are_told_by_their_content(course):
    Classroom(course)
    folder = course.source("two")
    source = (folder / "two.ipynb").read_bytes()
    plain = new_notebook(cells=[new_code_cell(SOLUTION)])
    secret = {
        "two.ipynb.bak": source,
        "two.ipynb~": source,
        "notes.dat": SOLUTION.encode("utf-16"),
        "other_way.py": b"def compute_cost(*a):\n    return 'another solution'",
        "page.html": HTMLExporter(template_name="basic").from_notebook_node(plain)[0].encode(),
        "old/backup.zip": zipped(gzip.compress(source)),
        "printed.pdf": printed(SOLUTION),
        "solved.ipynb": nbformat.writes(plain).encode(),
    }
    harmless = {
        "two.py": b"import numpy as np\n",
        "data/houses.csv": b"x,y\n1,2\n",
        "a.zip": zipped("a"),
    }
    for name, content in (secret | harmless).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    files, withheld = student_files(course, "two")
    assert files.keys() == {"two.ipynb", *harmless}
    assert withheld.keys() == secret.keys()


def test_a_file_for_hidden_tests_serves_them_and_stays_behind(course):
    course.source("two").mkdir()
    (course.source("two") / "more.txt").write_text("7391")
    (course.source("two") / "cases.py").write_text("N = int(open('more.txt').read())")
    cells = source_cells()
    test = "from cases import N\nassert compute_model_output(N, 1, 1) == 7392"
    cells[4] = graded_cell("output_hidden", test, 3, hidden=True)
    room = Classroom(course, cells)
    assert student_files(course, "two")[0].keys() == {"two.ipynb"}
    assert room.score(room.notebook()) == 10
    peeks = "def compute_model_output(*a):\n    raise ValueError(open('more.txt').read())"
    assert "7391" not in repr(room.explained(room.notebook(compute_model_output=peeks)))


def test_a_needed_file_that_holds_a_solution_is_refused(course):
    course.source("two").mkdir()
    (course.source("two") / "tools.py").write_text(SOLUTION)
    Classroom(course, [new_code_cell("import tools"), *source_cells()])
    with pytest.raises(CourseError, match="Students need tools.py, but it holds a solution"):
        student_files(course, "two")


def test_a_picture_in_a_model_answer_stays_behind(course):
    cells = source_cells()
    cells[9].source += " ![](attachment:a.png)"
    cells[9].attachments = {"a.png": {"image/png": "U0VDUkVU"}}
    assert "U0VDUkVU" not in str(Classroom(course, cells).released)


@pytest.mark.parametrize(("words", "shown"), [("Mind the sign.", True), ("f(7391) is off", False)])
def test_a_hidden_asserts_own_words_are_shown_unless_they_repeat_its_values(course, words, shown):
    cells = source_cells()
    test = f"assert compute_model_output(7391, 1, 1) == 7392, {words!r}"
    cells[4] = graded_cell("output_hidden", test, 3, hidden=True)
    room = Classroom(course, cells)
    graded = room.grade(
        room.notebook(compute_model_output="def compute_model_output(*a): return 0")
    )
    assert (graded.record.verdicts["output_hidden"].message == words) == shown


@pytest.mark.parametrize(
    ("given", "hidden", "released", "kept_back"),
    [
        ("open(f'sales_{2020}.csv')", "open('sales_2020.csv')", "sales_2020.csv", "x.py"),
        ("open(join('data', 'a.txt'))", "open(join('data', 'b.txt'))", "data/a.txt", "data/b.txt"),
        ("from lib import show", "from lib.secret import go", "lib/show.py", "lib/secret.py"),
        ("glob('*.txt')", "open('a.txt'), open(f'due_{1}.out')", "a.txt", "due_1.out"),
        ("open('data/a.csv')", "Path('data/more').iterdir()", "data/a.csv", "data/more/b.csv"),
        ("open('data/a.csv')", "listdir('data')", "data/a.csv", "data/b.csv"),
        ("open('shown/a.csv')", "open('unseen/a.csv')", "shown/a.csv", "unseen/a.csv"),
        ("'''\nfrom the marks that you get\n'''", "import marks", "a.txt", "marks.py"),
        ("open('a.txt')", "import checks", "a.txt", "checks/expected.json"),
        ("# Read data/a.csv", "open('data/a.csv')", "data/a.csv", "x.py"),
        ("# Read a.csv, in the data folder", "open('data/a.csv')", "data/a.csv", "x.py"),
        ("import os; import lib", "import lib; import cases", "lib.py", "cases.py"),
        ("open('a.txt')", "open('cases/1.in'.replace('in', 'out'))", "a.txt", "cases/1.out"),
    ],
)
def test_who_uses_a_file_decides(course, given, hidden, released, kept_back):
    for name in (released, kept_back):
        (course.source("two") / name).parent.mkdir(parents=True, exist_ok=True)
        (course.source("two") / name).write_text("")
    test = graded_cell("more", f"import x\n{hidden}", 1, hidden=True)
    Classroom(course, [new_code_cell(given), *source_cells(), test])
    files, withheld = student_files(course, "two")
    assert released in files and [*withheld] == [kept_back]


def test_one_line_in_common_does_not_stop_a_needed_file(course):
    course.source("two").mkdir()
    (course.source("two") / "tools.py").write_text(SOLUTION.replace("compute_cost", "loss"))
    Classroom(course, [new_code_cell("import tools"), *source_cells()])
    assert "tools.py" in student_files(course, "two")[0]


def test_a_misspelt_marker_is_refused(course):
    test = graded_cell("more", "### BEGIN HIDDEN TEST\nassert x[0]\n### END HIDDEN TEST", 1)
    Classroom(course, [*source_cells(), test])
    with pytest.raises(CourseError, match="does not know the line '### BEGIN HIDDEN TEST'"):
        student_files(course, "two")
