"""`course grade --cluster` on a real Dask cluster on loopback: two processes of two threads."""

import pytest
from click.testing import CliRunner
from two_exercises import NAME, RIGHT, WRONG, Classroom

from course_tools.cli import main
from course_tools.gradebook.class_results import class_results
from course_tools.grading import cluster

distributed = pytest.importorskip("distributed")


def local_cluster(workers):
    return distributed.LocalCluster(
        n_workers=workers, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )


@pytest.fixture(scope="module")
def address():
    with local_cluster(2) as running:
        yield running.scheduler_address


@pytest.fixture
def expected(course, monkeypatch):
    """Twelve simulated students, and the points that each has earned."""
    monkeypatch.chdir(course.root)
    room, points = Classroom(course), {}
    for number in range(12):
        right = [name for place, name in enumerate(RIGHT) if number >> place & 1]
        room.hand_in(room.notebook(WRONG | {name: RIGHT[name] for name in right}), f"s{number}")
        points[f"s{number}"] = 5 * len(right)
    return points


def grade(address):
    return CliRunner().invoke(main, ["grade", NAME, "--cluster", address], catch_exceptions=False)


def test_every_student_gets_their_own_marks(course, expected, address):
    with distributed.Client(address) as client, distributed.get_task_stream(client) as tasks:
        done = grade(address)
    assert done.exit_code == 0, done.output
    assert {s: result.total for s, result in class_results(course, NAME).items()} == expected
    assert len(tasks.data) == 12


def test_a_worker_with_another_version_marks_nothing(course, expected, address, monkeypatch):
    monkeypatch.setattr(cluster, "installed_code", lambda: "another")
    assert "another version of the course" in grade(address).output
    assert not any(result.marks for result in class_results(course, NAME).values())


def test_a_cluster_with_no_workers_or_no_scheduler(expected, monkeypatch):
    with local_cluster(0) as running, monkeypatch.context() as patch:
        patch.setattr(distributed.Client, "wait_for_workers", impatient)
        address = running.scheduler_address
        assert "has no workers" in grade(address).output
    monkeypatch.setattr(cluster, "PATIENCE", 0.2)
    assert "no Dask scheduler" in grade(address).output


def impatient(client, count, timeout, wait=distributed.Client.wait_for_workers):
    return wait(client, count, timeout=0.2)
