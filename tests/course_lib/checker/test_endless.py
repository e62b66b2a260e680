import sys

import pytest

from course_lib.checker import endless, marking, require

RIGHT = "return np.mean((w * x + b - y) ** 2) / 2"


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("i = total = 0\nwhile i < len(x):\n    total += x[i]\nreturn total", 3),
        ("i, out = 0, []\nwhile i < len(x):\n    out.append(x[i])\n    print(i)\ni += 1", 3),
        ("while True:\n    pass", 2),
        ("n = 0\nwhile True:\n    w = w + 1\n    if n >= 5:\n        return w", 3),
        ("for k in range(3):\n    while k < 9:\n        for v in x:\n            b += v", 3),
        ("i = 0\nwhile i < 3:\n    if x[i] > 0:\n        continue\n    i += 1", 3),
    ],
)
def test_a_loop_that_makes_no_progress_is_stopped_early(notebook, monkeypatch, body, line):
    monkeypatch.setattr(endless, "MOST_TURNS", 10_000)
    tracer = sys.gettrace()
    failure = notebook.failure("cost", body)
    assert "never ends" in str(failure) and f"line {line} of cost: while" in str(failure)
    assert failure.mistake == "loop does not end" and sys.gettrace() is tracer


@pytest.mark.parametrize(
    "body",
    [
        "i = 0\nwhile i < len(x):\n    i -= 1",
        "items = [1]\nfor item in items:\n    items.append(item)",
        "import itertools\nfor i in itertools.count():\n    pass",
        "while True:\n    try:\n        w += 1\n    except Exception:\n        pass",
        "return helper()",
        "return Thing().spin()",
    ],
)
def test_any_other_is_stopped_in_the_end(notebook, monkeypatch, body):
    monkeypatch.setattr(endless, "MOST_TURNS", 5000)
    notebook.run("def helper():\n    while True: pass")
    notebook.run("class Thing:\n    def spin(self):\n        while True:\n            pass")
    assert notebook.failure("cost", body).mistake == "loop does not end"


def test_a_loop_whose_text_is_not_at_hand_is_stopped(notebook, monkeypatch):
    monkeypatch.setattr(endless, "MOST_TURNS", 5000)
    exec("def cost(x, y, w, b):\n    while w:\n        b += 1", notebook.names)
    assert "5,000 turns" in str(notebook.failure("cost"))


@pytest.mark.parametrize(
    "slow",
    [
        "i = 0\nwhile i < 4000:\n    i += 1",
        "i, done = 0, False\nwhile not done:\n    i += 1\n    if i > 4000:\n        done = True",
        "left = list(range(4000))\nwhile left:\n    left.pop()",
        "left = list(range(4000))\nwhile left:\n    last = left.pop()",
        "left = list(range(4000))\nwhile left:\n    del left[-1]",
        "left = iter(range(1, 4000))\nwhile next(left, 0):\n    pass",
        "a = [0]\nsame = a\nwhile a[0] < 4000:\n    same[0] += 1",
        "a = np.zeros(1)\nwhile a[0] < 4000:\n    np.add(a, 1, out=a)",
        "n = 0\ndef bump():\n    nonlocal n\n    n += 1\nwhile n < 4000:\n    bump()",
        "for k in range(3):\n    i = 0\n    while i < 4000:\n        i += 1",
        "for v in x:\n    for k in range(6000):\n        pass",
        "for k in range(3000):\n    i = 0\n    while i < 3:\n        i += 1",
    ],
)
def test_a_slow_answer_is_left_to_finish(notebook, monkeypatch, slow):
    monkeypatch.setattr(endless, "MOST_TURNS", 5000)
    require("cost", notebook.answer("cost", f"{slow}\n{RIGHT}"))


def test_no_loop_is_watched_while_marking(notebook, monkeypatch):
    monkeypatch.setattr(endless, "MOST_TURNS", 1000)
    body = f"i = 0\nwhile i < 2000:\n    i += 1\n{RIGHT}"
    assert notebook.failure("cost", body).mistake == "loop does not end"
    with marking():
        require("cost", notebook.names["cost"])
