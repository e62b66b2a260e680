import ast
import re
from itertools import pairwise
from pathlib import Path

import nbformat
import numpy as np
import pytest
from notebooks.reading import LESSONS
from source.marking import NOTEBOOKS, SOURCE, failures, mark, namespace_with, tasks

import course_lib
from course_lib.checker.catalogue import exercises_in

SOLUTION = re.compile("### BEGIN SOLUTION.*### END SOLUTION", re.DOTALL)

each_task = pytest.mark.parametrize("name", tasks())
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@each_task
def test_model_answer_earns_every_point_and_nothing_goes_to_stderr(name, capsys):
    assert mark(name, tasks()[name].model_answer) == {}
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("name", [name for name in tasks() if name != "forecast"])  # it has no stub
def test_untouched_answer_is_not_started_in_every_cell(name):
    task = tasks()[name]
    failed = mark(name, SOLUTION.sub("raise NotImplementedError()", task.model_answer))
    assert {test: why.outcome for test, why in failed.items()} == dict.fromkeys(
        task.tests, "not started"
    )


@each_task
def test_memorising_the_visible_cases_earns_no_hidden_point(name):
    task = tasks()[name]
    namespace = namespace_with(name, task.model_answer)
    model, seen = namespace[name], {}

    def key(args):
        return repr([arg.tobytes() if isinstance(arg, np.ndarray) else arg for arg in args])

    namespace[name] = lambda *args: seen.setdefault(key(args), model(*args))
    visible = [test for test in task.tests if test not in task.hidden_tests]
    assert not list(failures(name, namespace, visible))

    namespace[name] = lambda *args: seen[key(args)]
    assert list(dict(failures(name, namespace))) == task.hidden_tests


@each_task
def test_an_error_that_quotes_a_hidden_input_is_not_passed_on(name):
    task = tasks()[name]
    namespace = namespace_with(name, task.model_answer)
    model, public = namespace[name], set()

    def recording(*args):
        public.add(repr(args))
        return model(*args)

    def telling(*args):
        if repr(args) in public:
            return model(*args)
        quote = f"SECRET {args}"
        print(quote)
        raise ValueError(quote)

    namespace[name] = recording
    assert not list(failures(name, namespace, task.tests.keys() - task.hidden_tests))
    namespace[name] = telling
    failed = dict(failures(name, namespace, task.hidden_tests))
    assert list(failed) == task.hidden_tests
    for failure in failed.values():
        assert "ValueError" in str(failure) and "SECRET" not in str(failure)
        assert failure.__context__ is None


@each_task
def test_answer_cell_holds_one_function_as_the_exercise_describes_it(name):
    (function,) = ast.parse(tasks()[name].model_answer).body
    assert function.name == name
    assert (
        tuple(arg.arg for arg in function.args.args)
        == exercises_in(tasks()[name].folder)[name].parameters
    )
    assert 0 < len(tasks()[name].hidden_tests) < len(tasks()[name].tests)


@each_notebook
def test_notebook_is_laid_out_for_nbgrader(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    code = {file.name for file in path.parent.iterdir() if file.suffix in (".py", ".ipynb")}
    assert code == {path.name, f"{path.stem[:3]}_exercises.py"}
    for cell in notebook.cells:
        about = cell.metadata.nbgrader
        assert about.solution != about.locked
        assert not cell.get("outputs")
        assert ("BEGIN HIDDEN TESTS" in cell.source) == about.grade_id.endswith("_hidden")


@each_notebook
def test_points_are_as_the_text_says(path):
    cells = nbformat.read(path, as_version=4).cells
    stated, given = [], []
    for cell in cells:
        if heading := re.match(r"## (?:Exercise|Part) .*\((\d+) points\)", cell.source):
            stated.append(int(heading[1]))
            given.append(0)
        if cell.metadata.nbgrader.grade:
            given[-1] += cell.metadata.nbgrader.points
    assert stated == given
    assert f"worth {sum(given)} points" in cells[0].source


@each_notebook
def test_it_ends_by_naming_the_file_to_hand_in_and_how_to_get_it(path):
    (last,) = (c.source for c in nbformat.read(path, 4).cells if "## Handing in" in c.source)
    assert f"`{path.name}`" in last and "File > Download" in last


@each_task
def test_visible_tests_survive_numpys_own_require(name):
    task = tasks()[name]
    namespace = namespace_with(name, task.model_answer)
    exec("from numpy import require", namespace)
    assert not list(failures(name, namespace, [t for t in task.tests if t.endswith("_visible")]))


def formulas(source):
    """The calculations in some code that have three steps or more, with their variables blanked."""

    class Blank(ast.NodeTransformer):
        def visit_Name(self, node):
            return ast.Name("_")

    found = set()
    for node in ast.walk(Blank().visit(ast.parse(source))):
        steps = sum(isinstance(each, ast.BinOp | ast.Call) for each in ast.walk(node))
        if isinstance(node, ast.BinOp | ast.Call | ast.Compare) and steps >= 3:
            found.add(ast.unparse(node))
    return found


@each_task
def test_the_exercises_file_holds_no_formula_of_the_model_answer(name):
    (file,) = tasks()[name].folder.glob("*_exercises.py")
    released = formulas(file.read_text(encoding="utf-8"))
    assert not released & formulas(tasks()[name].model_answer)


def test_no_hidden_seed_is_shipped():
    files = [*Path(course_lib.__file__).parent.rglob("*.py"), *SOURCE.glob("*/*.py")]
    shipped = "".join(file.read_text(encoding="utf-8") for file in files)
    notebooks = "".join(path.read_text(encoding="utf-8") for path in NOTEBOOKS)
    seeds = re.findall(r"default_rng\((\d{5})\)", notebooks)
    assert len(seeds) >= len(tasks()) - 2
    assert [seed for seed in seeds if seed in shipped] == []


def test_every_section_to_reread_is_a_heading_of_its_lesson():
    headings = {f"Lesson {each.number}: {title}" for each in LESSONS for title in each.headings}
    cited = set()
    for path in NOTEBOOKS:
        for exercise in exercises_in(path.parent).values():
            cited |= {exercise.section, *(each.section for each in exercise.mistakes)}
        for question, answer in pairwise(nbformat.read(path, 4).cells):
            if answer.metadata.nbgrader.solution and answer.metadata.nbgrader.grade:
                rereading = re.findall(r"- Reread: (.*)", question.source)
                points = [*map(int, re.findall(r"- Points: (.*)", question.source))]
                assert len(rereading) == len(points)
                assert sum(points) == answer.metadata.nbgrader.points
                cited |= set(rereading)
    assert cited - headings - {""} == set()


def test_the_six_runs_are_what_their_explanations_would_give():
    """Each run's rate is read off its first step, and its last step is then worked out afresh."""
    x, y = course_lib.six_houses()
    at_start = np.array(course_lib.compute_gradient(x, y, 0, 0))
    task = tasks()["what_went_wrong"]
    explanation = namespace_with("what_went_wrong", task.model_answer)["what_went_wrong"]
    cells = nbformat.read(task.folder / f"{task.assignment}.ipynb", 4).cells
    (table,) = (cell.source for cell in cells if cell.get("attachments"))
    for run in "ABCDEF":
        rows = re.findall(rf"\| {run} \| [wb] \| (.*) \|", table)
        path = np.array([row.split("|") for row in rows], dtype=float).T
        cause, alpha = explanation(run), round(np.abs(path[1]).sum() / np.abs(at_start).sum(), 3)
        if cause == 5:
            alpha = path[1, 1] / -at_start[1]
        point = np.zeros(2)
        for _ in range(10):
            slopes = np.array(course_lib.compute_gradient(x, y, *point))
            point -= alpha * {4: -slopes, 5: slopes * [0, 1], 6: at_start}.get(cause, slopes)
        assert point == pytest.approx(path[-1], abs=1), run
        if cause <= 3:
            cost = course_lib.compute_cost(x, y, *point)
            assert cause == 1 + (cost > 2000) + (cost > course_lib.compute_cost(x, y, 0, 0))
