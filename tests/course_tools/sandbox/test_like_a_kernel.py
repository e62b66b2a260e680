"""The same cells in a plain ipykernel and in a worker: each must print and raise the same."""

import io
import os
import sys
from contextlib import closing

import numpy as np
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

from course_tools.grading.confinement import confined_if_possible
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.session import Session

DEEPEST = """
def deepest(n=0):
    try:
        return deepest(n + 1)
    except RecursionError:
        return n
"""
CELLS = [
    "import os, subprocess, sys, time\nimport multiprocessing as mp\nimport numpy as np",
    "6 * 7",
    "print(_, Out[2], In[-2], len(In))",
    DEEPEST + "print(round(deepest(), -1), sys.getrecursionlimit())",
    "1 / 0",
    "print(repr(sys.last_value))",
    "%%writefile mod.py\nimport course_lib, sys\nprint('one', sys.argv[1:])",
    "word = 'x'\nout = !python mod.py {word} $word\nprint(out)",
    "!sed -i s/one/two/ mod.py && cat mod.py | grep -c two; ls missing 2>/dev/null\n_exit_code",
    "print(_)\n%run mod.py",
    "%%bash\nfor i in 3 1 2; do echo $i; done | sort | head -2\necho trouble >&2",
    "%%bash\nexit 3",
    "%mkdir d\n!cp mod.py d && mv d/mod.py d/b.py && tar czf d.tgz d && rm -r d && tar tf d.tgz",
    "!timeout 0.05 sleep 9; echo $?",
    "p = subprocess.Popen(['sleep', '9']); p.terminate(); print(p.wait())",
    "print(subprocess.run(['tr', 'a', 'b'], input='aa', text=True, capture_output=True).stdout)",
    "def square(x): return x * x\nwith mp.Pool(2) as pool: print(pool.map(square, range(4)))",
    "def draw(_): time.sleep(0.1); return np.random.default_rng().random()\n"
    "with mp.Pool(2) as pool: print(len(set(pool.map(draw, range(2)))))",
    "total, queue = mp.Value('i', 1), mp.Queue()\n"
    "def add(): total.value += 1; queue.put('sent')\n"
    "p = mp.Process(target=add); p.start(); print(queue.get(), p.join(), total.value)",
    "with mp.get_context('spawn').Pool(1) as pool: print(pool.map(abs, [-1]))",
    "import psutil; print(psutil.Process().memory_info().rss > 0, psutil.Process().status())",
    "print('numpy' in open('/proc/self/maps').read())",
    "from sklearn.cluster import KMeans\nfrom sklearn.model_selection import cross_val_score\n"
    "X = np.arange(12.0).reshape(-1, 1) ** 2\n"
    "def fit(k): return round(KMeans(k, random_state=0).fit(X).inertia_)\n"
    "with mp.Pool(1) as pool: print(pool.map(fit, [2]))\n"
    "print(fit(3), cross_val_score(KMeans(1), X, cv=2, n_jobs=2).round())",
    "%matplotlib agg\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);",
    "print(len(plt.gca().lines))",
    "%matplotlib inline\nplt.plot([1, 2]);",
    "print(len(plt.gca().lines))",
    "%%capture said\n!echo quiet",
    "%env COLOUR=red\nprint(said.stdout.split())\n!echo $COLOUR",
    "import asyncio\nprint(await asyncio.sleep(0, 'awaited'))",
    "%mkdir e\n%cd -q e\nprint(os.listdir())\n%cd -q ..",
    "%store word\ndel word\n%store -r\nprint(word)\n%store -z",
    "!python -c 'import matplotlib.font_manager'",
    "import warnings; warnings.warn('careful')",
    "%load_ext autoreload\n%autoreload 2",
]


def in_a_kernel(cells, folder):
    """For each cell: the words printed, whether it wrote to standard error, whether it raised."""
    notebook = new_notebook(cells=[*map(new_code_cell, cells)])
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "IPYTHONDIR": f"{folder}/.ipython"}
    NotebookClient(notebook, allow_errors=True).execute(cwd=folder, env=environment)
    return [
        (
            "".join(each.text for each in cell.outputs if each.get("name") == "stdout").split(),
            any(each.get("name") == "stderr" for each in cell.outputs),
            any(each.output_type == "error" for each in cell.outputs),
        )
        for cell in notebook.cells
    ]


def test_cells_do_what_they_do_in_a_kernel(tmp_path):
    with closing(Session({}, Limits(), confined_if_possible(), "")) as session:
        if sys.platform != "linux" or session.run("!true", 30).denied:
            pytest.skip("needs child processes on Linux")
        session.restart()
        endings = [session.run(cell, 60) for cell in CELLS]
    ours = [(each.printed.split(), bool(each.stderr), each.failed) for each in endings]
    assert [*zip(CELLS, ours, strict=True)] == [
        *zip(CELLS, in_a_kernel(CELLS, tmp_path), strict=True)
    ]
    assert not any(each.denied for each in endings)


def test_a_call_from_outside_has_the_room_of_a_call_in_a_cell():
    with closing(Session({}, Limits(), confined_if_possible(), "")) as session:
        inside = session.run(DEEPEST + "deepest()", 30).number
        assert session.ask("get", "deepest")() == pytest.approx(inside, abs=2)


def test_unseeded_numbers_repeat_but_are_no_likely_seeds():
    draw = "import random, numpy as np\nprint(np.random.rand(), random.random())\n"
    with closing(Session({}, Limits(), confined_if_possible(), "")) as session:
        unseeded = session.run(draw + "print(np.random.default_rng().random())", 30).printed
        for seed in (0, 1, 42):
            seeded = session.run(f"np.random.seed({seed}); random.seed({seed})\n{draw}", 30)
            assert not {*seeded.printed.split()} & {*unseeded.split()}
        session.restart()
        assert session.run(draw + "print(np.random.default_rng().random())", 30).printed == unseeded


def test_a_silent_cell_leaves_no_trace():
    with closing(Session({}, Limits(), confined_if_possible(), "")) as session:
        session.run("7", 30)
        session.run("x = 8; x", 30, silent=True)
        assert session.run("print(x, _, In[-2])", 30).printed == "8 7 7\n"


def test_who_wrote_to_standard_error_and_where_a_cell_failed():
    files = {"noisy.py": "import sys\ndef f(): print('bar', file=sys.stderr)"}
    with closing(Session(files, Limits(), confined_if_possible(), "")) as session:
        code = "import noisy, sys\nprint('x' * 20_000)\nnoisy.f()\nprint('no', file=sys.stderr)"
        ending = session.run(code, 30, theirs=False)
        assert (ending.stderr, ending.complaint, ending.failed) == ("bar\nno\n", "no", False)
        assert session.run("\n\ndef f():\n    1 / 0\nf()", 30).at == 5


@pytest.mark.parametrize(
    "extra", ["plt.title('T')", "plt.legend(['a'], bbox_to_anchor=(1.6, -0.3))"]
)
def test_a_picture_shows_what_jupyter_would(extra):
    def inked(png):
        dark = np.asarray(Image.open(io.BytesIO(png)).convert("L")) < 128
        rows, columns = dark.nonzero()
        return [*dark.shape, rows.mean(), columns.mean()]

    code = f"import matplotlib.pyplot as plt\nplt.plot([0, 9, 1], 'k')\n{extra};"
    with closing(Session({}, Limits(), confined_if_possible(), "")) as session:
        ((_, ours),) = session.run(code, 30, draw=True).outputs
        session.run("%config InlineBackend.figure_formats = ['png', 'svg']", 30)  # IPython's own
        ((_, theirs),) = session.run(code, 30, draw=True).outputs
    assert inked(ours) == pytest.approx(inked(theirs), abs=3)
