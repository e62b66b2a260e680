"""Seconds for "Run all" on each lesson, kernel start included, beside an empty notebook's.

python benchmarks/lessons.py
"""

import subprocess
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

LESSONS = Path(__file__).parents[1] / "notebooks"


def run_all(notebook: nbformat.NotebookNode) -> float:
    start = time.perf_counter()
    client = NotebookClient(notebook, resources={"metadata": {"path": LESSONS}})
    client.execute(stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


if __name__ == "__main__":
    empty = run_all(nbformat.v4.new_notebook())
    print(f"{'an empty notebook':32} {empty:4.1f} s")
    for path in sorted(LESSONS.glob("*.ipynb")):
        seconds = run_all(nbformat.read(path, as_version=4))
        print(f"{path.stem:32} {seconds:4.1f} s  {seconds / empty:4.1f} times")
