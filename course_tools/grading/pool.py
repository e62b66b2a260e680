"""The default executor: one judge process for each core."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.queues import SimpleQueue

from course_tools.sandbox import launch


def cores() -> int:
    return len(os.sched_getaffinity(0)) if launch.CAN_FORK else os.cpu_count() or 1


@contextmanager
def judges(count: int, confined: bool) -> Iterator[Executor]:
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


def _begin(confined: bool, homes: SimpleQueue) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the grader, which ends the pool
    threading.Thread(target=_end_with_the_grader, daemon=True).start()
    if launch.CAN_FORK:
        if (core := homes.get()) is not None:
            # A judge and its workers take turns, which is quicker on one core than across two.
            os.sched_setaffinity(0, {sorted(os.sched_getaffinity(0))[core]})
        launch.warm_parent(confined)
    gc.set_threshold(50_000)  # or long histories set off collection after collection


def _end_with_the_grader() -> None:
    if grader := multiprocessing.parent_process():
        grader.join()
        os._exit(1)
