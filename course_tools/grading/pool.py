"""The default executor: one judge process for each core."""

import gc
import importlib
import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import ExitStack, contextmanager
from multiprocessing.queues import SimpleQueue
from typing import Any

from tqdm import tqdm

from course_tools.errors import CourseError
from course_tools.grading.confinement import confined_if_possible
from course_tools.sandbox import launch

IN_FLIGHT = 64  # tasks handed to the executor at once, so memory does not grow with the class


def cores() -> int:
    return len(os.sched_getaffinity(0)) if launch.CAN_FORK else os.cpu_count() or 1


@contextmanager
def judges(most: int | None = None, unconfined: bool = False) -> Iterator[Executor]:
    count, confined = min(cores(), most or cores()), confined_if_possible(unconfined)
    with ExitStack() as stack:
        parents = launch.start_warm_parents(confined, count) if _can_be_copied() else []
        for parent in parents:
            stack.callback(parent.close)
        if parents:
            importlib.import_module("course_tools.grading.submission")  # once, for all the judges
            gc.freeze()
        context = multiprocessing.get_context("fork" if parents else "spawn")
        numbers = context.SimpleQueue()
        for number in range(count):
            numbers.put(number)
        given = confined, numbers, parents, count == cores()
        pool = ProcessPoolExecutor(count, context, initializer=_begin, initargs=given)
        stack.callback(pool.shutdown, cancel_futures=True)
        for _ in range(count):
            pool.submit(int)  # start them now, so they warm up while the gradebook is opened
        yield pool


def _can_be_copied() -> bool:
    """A command that has yet to import nbgrader holds no gradebook, lock or settings. Its judges
    are forked from it and share one warm-up. Any other program's start afresh."""
    return launch.CAN_FORK and "nbgrader" not in sys.modules and threading.active_count() == 1


def in_turn(
    executor: Executor, function: Callable[..., Any], tasks: dict[str, tuple], doing: str
) -> Iterator[tuple[str, Any]]:
    """Each student with the result of their task, as it arrives."""
    queue, running = iter(tasks), dict[Future, str]()
    try:
        with tqdm(total=len(tasks), desc=doing, unit=" submissions", disable=None) as progress:
            while True:
                for student in itertools.islice(queue, IN_FLIGHT - len(running)):
                    running[executor.submit(function, *tasks[student])] = student
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
                    progress.update()
    except BrokenExecutor as error:
        raise CourseError(
            "A grading process was killed. Run the command again; finished work is kept."
        ) from error
    finally:
        for future in running:
            future.cancel()


def _begin(
    confined: bool, numbers: SimpleQueue, parents: list[launch.WarmParent], is_pinned: bool
) -> None:
    gc.set_threshold(50_000)  # as in cli.py, which a judge that starts afresh has not run
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the grader, which ends the pool
    threading.Thread(target=_end_with_the_grader, daemon=True).start()
    if launch.CAN_FORK:
        number = numbers.get()
        if is_pinned:
            # A judge and its workers take turns, which is quicker on one core than across two.
            os.sched_setaffinity(0, {sorted(os.sched_getaffinity(0))[number]})
        launch.warm_parents[confined] = parents[number] if parents else launch.warm_parent(confined)


def _end_with_the_grader() -> None:
    if grader := multiprocessing.parent_process():
        grader.join()
        os._exit(1)
