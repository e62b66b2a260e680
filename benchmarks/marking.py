"""From one written answer to the next, in Chromium: `course mark` beside Formgrader.

    python benchmarks/marking.py [STUDENTS]

Ours is timed in the page, from the key press until the mark is saved and the next answer is drawn.
It is timed as soon as the page opens, while the server is still comparing the class, and after.
Formgrader is timed from a click on Next until the next notebook's marks have loaded.
One simulated student is graded; the others get that result with a written answer of their own.
"""

import contextlib
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from jupyter_server.serverapp import list_running_servers
from playwright.sync_api import Page, sync_playwright

from course_tools.assignments.source import load_assignment
from course_tools.course import CONFIG_FILE, Course
from course_tools.demo.patterns import draw_text
from course_tools.demo.students import Simulation, hand_in
from course_tools.gradebook.book import Book
from course_tools.gradebook.record import Graded, read_record
from course_tools.gradebook.saving import Saver
from course_tools.grading.batch import grade_class

CHECKOUT = Path(__file__).parents[1]
ASSIGNMENT, QUESTION = "ps1_model_and_cost", "explain_the_cost"
OURS, THEIRS = 100, 3  # steps that are timed
NO_NEWS = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
STEP = """() => new Promise((done) => {
    const press = (key) => document.body.dispatchEvent(
        new KeyboardEvent("keydown", {key, code: "", bubbles: true}));
    press("a");
    const start = performance.now();
    const drawn = () => requestAnimationFrame(() => setTimeout(done, 0, performance.now() - start));
    new MutationObserver((_, watching) => (watching.disconnect(), drawn()))
        .observe(document.querySelector("#answer"), {childList: true});
    press("Enter");
})"""


def make_class(root: Path, size: int) -> Course:
    shutil.copytree(CHECKOUT / "source", root / "source")
    shutil.copy(CHECKOUT / CONFIG_FILE, root)
    course = Course.find(root)
    simulation, rng = Simulation(course, ASSIGNMENT), random.Random(0)
    (first,) = hand_in(course, ASSIGNMENT, 1)
    grade_class(course, ASSIGNMENT, unconfined=True)  # the code is the course's own
    record = read_record(course.autograded(first, ASSIGNMENT))
    assert record
    notebook = (course.autograded(first, ASSIGNMENT) / simulation.file_name).read_text("utf-8")
    saver = Saver(Book(course, replace(load_assignment(course, ASSIGNMENT), data={})))
    for student in (f"another{number:04}" for number in range(1, size)):
        shutil.copytree(course.submitted(first, ASSIGNMENT), course.submitted(student, ASSIGNMENT))
        answers = record.answers | {QUESTION: draw_text(simulation.written[QUESTION], rng)}
        saver.save(student, Graded(replace(record, answers=answers), {ASSIGNMENT: notebook}))
    grade_class(course, ASSIGNMENT, unconfined=True)  # which only fills the gradebook
    return course


@contextlib.contextmanager
def serving(course: Course, *command: str) -> Iterator[tuple[str, str]]:
    flags = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    quiet = subprocess.DEVNULL
    server = subprocess.Popen(
        [sys.executable, "-m", *command, *flags],
        cwd=course.root,
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
    )
    try:
        while not (ours := [each for each in list_running_servers() if each["pid"] == server.pid]):
            assert server.poll() is None, f"{command} did not start"
            time.sleep(0.1)
        yield ours[0]["url"], f"?token={ours[0]['token']}"
    finally:
        server.terminate()
        server.wait()


def time_ours(page: Page, course: Course, steps: int) -> dict[str, list[float]]:
    with serving(course, "course_tools", "mark", ASSIGNMENT) as (address, token):
        page.goto(f"{address}mark/{ASSIGNMENT}/{token}")
        page.wait_for_selector("body[aria-busy=false] #answer[data-id]")
        at_once = sorted(page.evaluate(STEP) for _ in range(steps))
        page.wait_for_selector("nav [href='#copied'] .count:not(:empty)")
        return {"at once": at_once, "later": sorted(page.evaluate(STEP) for _ in range(steps))}


def time_formgrader(page: Page, course: Course) -> list[float]:
    with course.gradebook() as gradebook:
        first = min(each.id for each in gradebook.notebook_submissions(ASSIGNMENT, ASSIGNMENT))
    loaded, times = "input.score[placeholder]", []
    with serving(course, "jupyterlab", *NO_NEWS) as (address, token):
        page.request.get(f"{address}lab{token}")  # for the cookies that Formgrader's marks need
        page.goto(f"{address}formgrader/submissions/{first}/{token}")
        page.wait_for_selector(loaded)
        for _ in range(THEIRS):
            start = time.perf_counter()
            with page.expect_navigation():
                page.locator("li.next a").click()
            page.wait_for_selector(loaded)
            times.append(1000 * (time.perf_counter() - start))
    return times


def main(size: int = 2000) -> None:
    chromium = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        course = make_class(Path(scratch), size)
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(120_000)
        ours = time_ours(page, course, min(OURS, size // 3))
        theirs = statistics.median(time_formgrader(page, course))
    print(f"A class of {size}. Formgrader's median is {theirs:.0f} ms")
    for when, times in ours.items():
        median, slow = statistics.median(times), times[int(0.95 * len(times)) - 1]
        spread = f"median {median:.0f} ms, 95% within {slow:.0f}, slowest {times[-1]:.0f}"
        print(f"course mark, {when}: {spread}; {theirs / median:.0f} times as fast")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
