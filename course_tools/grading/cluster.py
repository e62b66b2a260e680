"""A Dask cluster as the executor. Its workers read the course's folder, and write nothing to it."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import course_lib
import course_tools
from course_tools.errors import CourseError
from course_tools.files import digest
from course_tools.grading.confinement import require_confinement

PATIENCE = 30  # seconds, for the scheduler to answer and for a first worker to join it
AGAIN = "Run the command again; finished work is kept."


@contextmanager
def cluster(address: str, root: Path) -> Iterator[Executor]:
    """`address` is the scheduler's, and `root` the course's folder."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise CourseError('--cluster needs Dask. Install it: pip install -e ".[cluster]"') from None
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise CourseError(f"There is no Dask scheduler to be had at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise CourseError(f"The scheduler at {address} has no workers. Start one.") from None
        try:
            yield Checking(client.get_executor(pure=False), root)
        except KilledWorker as error:
            raise CourseError(f"The cluster's workers kept dying. {AGAIN}") from error
        except CancelledError as error:
            raise CourseError(f"The connection to the cluster was lost. {AGAIN}") from error
        except ImportError as error:
            raise CourseError(f"A worker lacks the course: {error}. Install it there.") from error


class Checking(Executor):
    """Each task first checks the worker that it lands on, as workers may join at any time."""

    def __init__(self, executor: Executor, root: Path) -> None:
        self.executor, self.root = executor, root

    def submit(self, function: Callable[..., Any], /, *task: Any, **_: Any) -> Future:
        return self.executor.submit(_on_worker, installed_code(), self.root, function, *task)


def _on_worker(code: str, root: Path, function: Callable[..., Any], *task: Any) -> Any:
    if code != installed_code():
        raise CourseError(
            "A worker has another version of the course, which could give other marks. "
            "Install this one on every worker, and restart them."
        )
    _assignment, _folder, confined, *_ = task
    if confined:
        try:
            require_confinement(root)
        except CourseError as error:
            raise CourseError(f"On one of the cluster's workers: {error.message}") from None
    return function(*task)


@cache
def installed_code() -> str:
    """A fingerprint of all that marks depend on, beyond the assignment and other packages."""
    files = {}
    for package in (course_lib, course_tools):
        folder = Path(package.__path__[0])
        for path in folder.rglob("*.py"):
            if not path.is_relative_to(folder / "material"):  # only a wheel has this
                files[path.relative_to(folder.parent).as_posix()] = path
    return digest("", files)
