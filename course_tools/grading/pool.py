"""The default executor: one judge process for each core."""

import gc
import itertools
import multiprocessing
import os
import signal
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
from contextlib import contextmanager
from multiprocessing.queues import SimpleQueue
from typing import Any

from tqdm import tqdm

from course_tools.errors import CourseError
from course_tools.grading.confinement import confined_if_possible
from course_tools.sandbox import launch

GARBAGE = 50_000  # new objects between collections; the default of 700 slows the imports
IN_FLIGHT = 64  # tasks handed to the executor at once, so memory does not grow with the class


def cores() -> int:
    return len(os.sched_getaffinity(0)) if launch.CAN_FORK else os.cpu_count() or 1


@contextmanager
def judges(most: int | None = None, unconfined: bool = False) -> Iterator[Executor]:
    count, confined = min(cores(), most or cores()), confined_if_possible(unconfined)
    gc.set_threshold(GARBAGE)
    context = multiprocessing.get_context("spawn")
    homes = context.SimpleQueue()
    for core in range(count):
        homes.put(core if count == cores() else None)
    pool = ProcessPoolExecutor(count, context, initializer=_begin, initargs=(confined, homes))
    try:
        for _ in range(count):
            pool.submit(int)  # start them now, so they warm up while the gradebook is opened
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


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


def _begin(confined: bool, homes: SimpleQueue) -> None:
    gc.set_threshold(GARBAGE)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the grader, which ends the pool
    threading.Thread(target=_end_with_the_grader, daemon=True).start()
    if launch.CAN_FORK:
        if (core := homes.get()) is not None:
            # A judge and its workers take turns, which is quicker on one core than across two.
            os.sched_setaffinity(0, {sorted(os.sched_getaffinity(0))[core]})
        launch.warm_parent(confined)


def _end_with_the_grader() -> None:
    if grader := multiprocessing.parent_process():
        grader.join()
        os._exit(1)
