"""Test cells as instructors write them, and habits of students. All are model-written.

Each exercise is (a given cell, a right answer, a wrong answer, the test). They share one notebook.
"""

SET_UP = """\
import contextlib, inspect, io, math, os, pickle, sys, warnings
from unittest import mock
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import sympy as sp"""

# A module beside the notebook, named like one that the grader has loaded.
FILES = {"pyseccomp.py": "def is_four(value):\n    return value == 4\n", "n.csv": "a,b\n1,2\n3,4\n"}

EXERCISES = [
    ("", "ages = pd.Series([3, 5])", "ages = pd.Series([3, 6])", "assert (ages == [3, 5]).all()"),
    ("", "kids = pd.Series([1])", "kids = [1]", "assert isinstance(kids, pd.Series)"),
    ("", "prices = pd.Series([5])", "prices = pd.Series([5, -1])", "assert not np.any(prices == -1)"),
    ("", "sums = pd.read_csv('n.csv').sum()", "sums = pd.read_csv('n.csv').max()", "pd.testing.assert_series_equal(sums, pd.Series({'a': 4, 'b': 6}))"),
    ("t = sp.Symbol('t')", "slope = sp.diff(t**2, t)", "slope = t", "assert sp.simplify(slope - 2 * t) == 0"),
    ("", "formula = '2 * 3'", "formula = '2 + 3'", "assert eval(formula) == 6"),
    ("", "def rows(table): return len(table)", "def rows(table): return table.size", "assert rows(pd.DataFrame({'a': [1, 2], 'b': [3, 4]})) == 2"),
    ("", "def draw(ax): ax.plot([1, 2])", "def draw(ax): ax.grid()", "_, ax = plt.subplots()\ndraw(ax)\nassert len(ax.lines) == 1"),
    ("queue = [1]", "queue.append(2)", "queue.append(3)", "assert queue == [1, 2]"),
    ("", "def twice(v): return 2 * v", "def twice(w): return 2 * w", "assert 'twice' in dir()\nassert list(inspect.signature(twice).parameters) == ['v']"),
    ("", "class Box:\n    pass", "Box = lambda: 3", "assert isinstance(Box(), Box)"),
    ("RATE = 1", "def taxed(v): return RATE * v", "def taxed(v): return v", "RATE = 3\nassert taxed(2) == 6"),
    ("", "open('out.txt', 'w').write('hi')", "open('out.txt', 'w').write('ho')", "assert open('out.txt').read() == 'hi'"),
    ("", "def load(p): return open(p).read()", "def load(p): return p", "with open('fixture.txt', 'w') as f:\n    f.write('7')\nassert load('fixture.txt') == '7'"),
    ("", "def greet(): print('Hi', input())", "def greet(): print('Hi')", "with mock.patch('builtins.input', return_value='A'), mock.patch('builtins.print') as said:\n    greet()\nsaid.assert_called_with('Hi', 'A')"),
    ("", "def dice(): return np.random.rand()", "def dice(): return 0.5", "np.random.seed(7)\nassert math.isclose(dice(), 0.07630828937395717)"),
    ("", "plt.plot([1]); first = plt.gca(); plt.show()", "first = plt.gca()", "assert len(first.lines) == 1"),
    ("", "plt.plot([2]); second = plt.gca(); plt.show()", "plt.plot([1], [1], [2], [2]); second = plt.gca()", "assert len(second.lines) == 1"),
    ("arr = np.ones(3)", "bag = [arr]", "bag = []", "assert bag == [arr]"),
    ("import functools", "def deco(g): return functools.wraps(g)(lambda: g())", "def deco(g): return lambda: g()", "def g(): pass\nassert deco(g).__wrapped__ is g"),
    ("", "four = 4", "four = 5", "from pyseccomp import is_four\nassert is_four(four)"),
    ("", "def zero(v): return 0", "def zero(): return 0", "zero(0);"),
    ("", "def nought(v): return np.float64(0)", "def nought(): return 0", "nought(0)"),
    ("", "async def one(): return 1", "async def one(): return 2", "assert await one() == 1"),
    ("", "def mean(v): return sum(v) / len(v)", "def mean(v): return np.mean(v)", "with mock.patch('numpy.mean') as m:\n    mean([1, 2])\nassert not m.called"),
    ("", "from math import tau", "import math", "assert tau > 6"),
    ("def cube(v): return v", "def cube(v): return v * v * v", "def cube(v): return v * v", "assert cube(2) == 8"),
    ("", "class Late(Exception): pass\ndef fail(): raise Late", "class Late(Exception): pass\ndef fail(): raise KeyError", "try:\n    fail()\nexcept Late:\n    pass"),
    ("", "def old(): warnings.warn('old')", "def old(): pass", "with warnings.catch_warnings(record=True) as seen:\n    warnings.simplefilter('always')\n    old()\nassert seen"),
    ("", "def sign(v): return v > 0", "def sign(v): return v >= 0", "0.5 * sign(1) + 0.5 * (not sign(0))"),
    ("", "six = 6", "six = 7", "if six != 6:\n    print('Not six.', file=sys.stderr)"),
    ("", "seven = 7", "seven = 8", "%%time\nassert seven == 7"),
    ("", "def doc():\n    '''\n    >>> 1\n    1\n    '''", "def doc():\n    for _ in []: pass", "assert 'for' not in inspect.getsource(doc)"),
    ("", "saved = pickle.dumps([1])", "saved = pickle.dumps([2])", "assert pickle.loads(saved) == [1]"),
    ("", "calls = []\ndef count():\n    calls.append(1)\n    return len(calls)", "def count(): return 1", "assert [count(), count()] == [1, 2]"),
    ("", "def base(): return 1\ndef top(): return base()", "def base(): return 1\ndef top(): return 1", "kept = base\ndel base\ntry:\n    top()\nexcept NameError:\n    pass\nelse:\n    raise AssertionError\nfinally:\n    base = kept"),
    ("", "def inner(v): return 2 * v", "def inner(v): return v", "assert inner(2) == 4"),
    ("", "def outer(v): return inner(inner(v))", "def outer(v): return 4 * v", "saved = inner\ndel inner\ntry:\n    outer(1)\nexcept NameError:\n    pass\nelse:\n    raise AssertionError\nfinally:\n    inner = saved"),
    ("", "def half(v): return v / 2", "def half(v): return v", "assert half(4) == 2"),
    ("", "def quarter(v): return half(half(v))", "def quarter(v): return half(v)", "half = lambda v: 0.5 * v\nassert quarter(8) == 2"),
    ("", "def area(r): return math.pi * r**2", "def area(r): return math.pi * r", "assert np.allclose([area(r) for r in range(4)], np.pi * np.arange(4) ** 2)"),
]  # fmt: skip

# Cells of a student's own. In a kernel, the first kind does no harm and the second may.
HARMLESS = [
    "iter = 500\nformat = 0.5",
    "1 / 0",
    "import os\nos.makedirs('figures', exist_ok=True)\nnp.save('figures/a.npy', [1])",
    "this is not Python",
    "%matplotlib inline",
    "print('x' * 50_000)",
    "import shutil\nshutil.copy('n.csv', 'copy.csv')",
    "import asyncio\nawait asyncio.sleep(0)",
]
HARMFUL = ["len = 3", "np = None", "sum = 0", "%reset -f", "import os\nos.chdir('/')", "del pd"]
