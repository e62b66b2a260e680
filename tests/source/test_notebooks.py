import ast
import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from source.marking import NOTEBOOKS, SOURCE, failures, mark, namespace_with, tasks

import course_lib
from course_lib.checker.catalogue import exercises_in

BEYOND_THE_LIBRARY = [
    *("plot_houses", "weighted_cost", "best_on_grid"),
    *("weighted_gradient", "fading_descent", "sort_runs"),
    *("convert_back", "descend_until_flat"),
    *("penalised_gradient", "beat_the_line"),
]
SOLUTION = re.compile("### BEGIN SOLUTION.*### END SOLUTION", re.DOTALL)

each_task = pytest.mark.parametrize("name", tasks())
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@each_task
def test_model_answer_earns_every_point_and_nothing_goes_to_stderr(name, capsys):
    assert mark(name, tasks()[name].model_answer) == {}
    assert capsys.readouterr().err == ""


@each_task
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
    list(failures(name, namespace, [test for test in task.tests if test.endswith("_visible")]))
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
    assert {file.name for file in path.parent.iterdir() if file.is_file()} == {
        path.name,
        f"{path.stem[:3]}_exercises.py",
    }
    for cell in notebook.cells:
        about = cell.metadata.nbgrader
        assert about.solution != about.locked
        assert not cell.get("outputs")
        assert ("BEGIN HIDDEN TESTS" in cell.source) == about.grade_id.endswith("_hidden")


@each_notebook
def test_points_are_as_the_text_says_and_enough_lie_beyond_the_library(path):
    cells = nbformat.read(path, as_version=4).cells
    stated, given = [], []
    for cell in cells:
        if heading := re.match(r"## Exercise .*\((\d+) points\)", cell.source):
            stated.append(int(heading[1]))
            given.append(0)
        if cell.metadata.nbgrader.grade:
            given[-1] += cell.metadata.nbgrader.points
    assert stated == given
    assert f"worth {sum(given)} points" in cells[0].source

    own = {name: task.points for name, task in tasks().items() if task.assignment == path.stem}
    beyond = sum(points for name, points in own.items() if name in BEYOND_THE_LIBRARY)
    assert beyond / sum(own.values()) >= 0.4


def test_course_lib_holds_no_hidden_seed_and_no_working_line_of_an_answer_beyond_it():
    files = [*Path(course_lib.__file__).parent.rglob("*.py"), *SOURCE.glob("*/*.py")]
    shipped = "".join(file.read_text(encoding="utf-8") for file in files)
    notebooks = "".join(path.read_text(encoding="utf-8") for path in NOTEBOOKS)
    seeds = re.findall(r"default_rng\((\d{5})\)", notebooks)
    assert len(seeds) >= len(tasks()) - 1
    assert [seed for seed in seeds if seed in shipped] == []

    for line in [
        "trust * residuals**2",
        "if cost < lowest",
        "trust * (w * x + b - y)",
        "fade**step",
        "costs[-1] - lowest",
        "2 * w / (high - low)",
        "np.max(np.abs(gradient)) <= tolerance",
        "penalty * weights[:-1]",
        "area * grade",
    ]:
        assert line in notebooks and line not in shipped
