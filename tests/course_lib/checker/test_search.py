import numpy as np
import pytest

from course_lib.checker import marking
from course_lib.checker.search import repair

LOOP = """
m = len(x)
total = 0
for i in range(m):
    miss = w * x[i] + b - y[i]
    total += miss ** 2
return total / (2 * m)
"""


def spoilt(*changes):
    body = LOOP
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in body
        body = body.replace(old, new)
    return body


@pytest.mark.parametrize(
    ("changes", "lines", "advice"),
    [
        (("2 * m", "2 + m"), [7], "operators"),
        (("(2 * m)", "2 * m"), [7], "brackets"),
        (("x[i]", "x"), [5], "which entries"),
        (("+=", "="), [6], "Only the last entry of `x` is counted"),
        (("range(m)", "range(1, m)"), [4], "The loop starts at 1"),
        (("range(m)", "range(m - 1)"), [4], "stops one turn short"),
        (("    total +=", "total +="), [6], "only after the loop"),
        (("return", "    return"), [7], "ends after the first entry of `x`"),
        (("len(x)", "len(x_train)"), [2], "reads `x_train` from the notebook"),
        (("w * x[i] + b", "b * x[i] + w"), [5], "order"),
        (("range(m)", "range(m - 1)", "** 2", "* 2"), [4, 6], "each of these lines"),
        (("+ b", "- b", "total = 0", "total = 1"), [3, 5], "each of these lines"),
    ],
)
def test_the_faulty_lines_are_found(notebook, changes, lines, advice):
    notebook.run("x_train = np.ones(2)")
    failure = notebook.failure("cost", spoilt(*changes))
    assert failure.kind == "line" and failure.mistake
    assert [line.number for line in failure.lines] == lines and advice in str(failure)


def test_a_line_that_only_has_to_go_is_not_said_to_return_none(notebook):
    text = str(notebook.failure("output", "x = x.reshape(-1, 1)\nreturn w * x + b"))
    assert "line 2 of output" in text and "None" not in text


def test_only_the_students_own_text_is_shown(notebook):
    text = str(notebook.failure("cost", spoilt("2 * m", "2 + m")))
    assert "line 7 of cost: return total / (2 + m)" in text and "2 * m" not in text


def test_a_fault_in_a_helper_is_found_there(notebook):
    notebook.run("def predict(sizes, w, b):\n    return w * sizes - b")
    failure = notebook.failure("cost", "return np.mean((predict(x, w, b) - y) ** 2) / 2")
    assert "line 2 of predict" in str(failure)


def test_there_is_no_search_while_marking(notebook):
    with marking():
        assert not notebook.failure("cost", spoilt("2 * m", "2 + m")).lines


def test_the_budget_is_counted_in_steps_and_is_kept_to(notebook, monkeypatch):
    left = []
    search = repair.Search.repair
    monkeypatch.setattr(repair, "BUDGET", 100_000)
    monkeypatch.setattr(
        repair.Search, "repair", lambda s, sound: (search(s), left.append(s.left))[0]
    )
    for _ in range(2):
        assert not notebook.failure("cost", spoilt("miss ** 2", "np.sin(miss) * 7")).lines
    assert left[0] == left[1] and -3 * repair.STEPS_FOR_A_CASE < left[0] < 0


# Each line is skipped as written, and runs under an edit of the `if`.
@pytest.mark.parametrize(
    "line",
    [
        "open('made.txt', 'w').write('a')",
        "np.save('made.npy', x)",
        "x.tofile('made.bin')",
        "os.mkdir('made')",
        "import pathlib; pathlib.Path('made').touch()",
        "save()",
        "sizes[0] = 99",
        "mine = sizes; mine *= 2",
        "np.add(sizes, 1, out=sizes)",
        "log.append(1)",
        "table['rows'][0][0] = 5",
        "np.random.seed(1); np.random.shuffle(sizes)",
        "rng.random()",
        "big = 9; big = big ** big ** big",
        "big = np.ones((10**5, 10**5))",
        "big = [0] * 10**10",
        "big = sum(range(10**12))",
        "big = np.arange(0, 1, 1e-10)",
        "big = np.r_[0:10**10]",
        "big = np.sum(np.c_)",
        "big = list(np.r_)",
        "big = []; big.append(big); big.append(big); np.array(big)",
        "big = [1]; big.extend(map(abs, big)); cost(x, y, w, b)",
        "while True: w = w + 1",
        "while True: x = np.append(x, x)",
    ],
)
def test_edited_code_changes_nothing_and_ends(notebook, tmp_path, monkeypatch, line):
    monkeypatch.setattr(repair, "BUDGET", 60_000)
    notebook.run("""
        import os
        sizes, log, table = np.arange(3.0), [], {"rows": [[1]]}
        rng = np.random.default_rng(0)
        def save():
            open("made.txt", "w").close()
    """)
    reached, run = [], repair.Interpreter.block

    def block(self, statements, scope):
        reached.extend(each for each in statements if getattr(each, "lineno", 0) == 3)
        return run(self, statements, scope)

    monkeypatch.setattr(repair.Interpreter, "block", block)
    files, state = set(tmp_path.iterdir()), repr(np.random.get_state())  # noqa: NPY002
    body = f"if len(y) < 0:\n    {line}\nreturn np.sin(w + b) + x @ y"
    notebook.failure("cost", body)

    names = notebook.names
    assert reached and set(tmp_path.iterdir()) == files
    assert (names["sizes"].tolist(), names["log"]) == ([0, 1, 2], [])
    assert names["table"] == {"rows": [[1]]}
    assert names["rng"].random() == np.random.default_rng(0).random()
    assert repr(np.random.get_state()) == state  # noqa: NPY002
