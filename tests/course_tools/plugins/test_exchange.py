"""tests/course_tools/hub takes work through the whole exchange. These are its odd cases."""

import os
import sys
from types import SimpleNamespace

import pytest
from nbgrader.apps import NbGraderAPI

PS1 = "ps1_model_and_cost"

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no exchange")


def submit(course, student, minute=0):
    inbound = course.root / "exchange/root/gradient_descent/inbound"
    folder = inbound / f"{student}+{PS1}+2027-01-05 12:0{minute}:00.000000 UTC+x"
    folder.mkdir(parents=True)
    (folder / "x.ipynb").write_text(f"at {minute}")
    return folder


def test_feedback_on_work_from_an_lms_is_not_released_and_says_why(course):
    for folder in (course.submitted("4401", PS1), course.feedback("4401", PS1)):
        folder.mkdir(parents=True)
    (folder / f"{PS1}.html").write_text("a page")
    done = NbGraderAPI(config=course.config).release_feedback(PS1)
    assert "error" not in done and "1 student(s) did not hand in through" in done["log"]


def test_a_submission_with_a_link_is_not_collected(course):
    submit(course, "s01")
    (submit(course, "s02") / "y.ipynb").symlink_to(course.source(PS1) / f"{PS1}.ipynb")
    assert "holds a link" in NbGraderAPI(config=course.config).collect(PS1)["log"]
    assert course.students(PS1) == ["s01"]


def test_a_submission_counts_for_the_account_that_made_it(course, monkeypatch):
    if os.geteuid():
        pytest.skip("only root can give files away")
    accounts = {n: SimpleNamespace(pw_name=f"s0{n}", pw_uid=61000 + n) for n in (1, 2)}
    monkeypatch.setattr("pwd.getpwnam", lambda name: accounts[int(name[1:])])
    monkeypatch.setattr("pwd.getpwuid", lambda uid: accounts[uid - 61000])
    for minute in (1, 2):
        os.chown(submit(course, "s01", minute), 61000 + minute, -1)
    assert NbGraderAPI(config=course.config).collect(PS1)["success"]
    collected = {
        s: (course.submitted(s, PS1) / "x.ipynb").read_text() for s in course.students(PS1)
    }
    assert collected == {"s01": "at 1", "s02": "at 2"}
