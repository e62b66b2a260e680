"""`course mark` in a real browser, with no network.

MARKING_CLASS=300 takes a class of that size through the first problem set instead of a small one.
"""

import csv
import os
import re
import sqlite3

import marking_class
import pytest
import small_class
from playwright.sync_api import expect
from running import run, script
from small_assignment import NAME
from troubled_class import TROUBLES, TroubledClass

from course_tools.assignments.source import load_assignment
from course_tools.course import Course
from course_tools.demo.canvas import canvas_id
from course_tools.demo.students import Simulation
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.people import set_due_date


@pytest.fixture
def open_desk(page, start_lab):
    """Fails the test if a page has an error, or asks for anything beyond the server."""
    faults = []

    def block(route):
        faults.append(route.request.url)
        route.abort()

    def start(course, assignment):
        page.context.route(lambda url: not url.startswith(("http://127.0.0.1:", "data:")), block)
        page.context.on("weberror", lambda error: faults.append(error.error))
        page.set_viewport_size({"width": 1280, "height": 720})
        lab = start_lab(course.root, command=(script("course"), "mark", assignment))
        assert page.request.post(f"{lab.address}mark/{assignment}/api/queue").status == 403
        assert "/login" in page.request.get(f"{lab.address}mark/{assignment}/").url
        visit(page, lab.url(f"mark/{assignment}/"))
        assert page.request.get(lab.url("api/contents")).status == 404
        return lab

    yield start
    assert faults == []


def visit(page, address):
    page.goto(address)
    expect(page.locator("#progress")).to_contain_text("marked")
    settle(page)


def settle(page):
    page.wait_for_selector("body[aria-busy=false]")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def showing(page):
    return page.locator("#answer").get_attribute("data-id")


def saved(course, answer):
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade_by_id(answer)
        comment = gradebook.find_comment("why", NAME, NAME, grade.student.id)
        return grade.manual_score, comment.manual_comment


def test_marking_by_keyboard_with_a_failed_save_and_a_second_marker(page, open_desk, course):
    long_text = f"{small_class.ACTIVE} " + "The line misses some houses. " * 45
    marking_class.graded_class(course, {f"pupil{n}": f"{n} {long_text}" for n in range(5)})
    lab = open_desk(course, NAME)
    assert "token" not in page.url and "pupil" not in page.content()
    expect(page.locator("#answer")).to_contain_text(small_class.ACTIVE)
    for part in ["html", "#answer", "#scheme"]:
        assert page.locator(part).evaluate("e => e.scrollHeight <= e.clientHeight"), part

    first = showing(page)
    press(page, "1", "c")
    page.keyboard.type("Try $\\frac{1}{2}$.")
    expect(page.locator("#preview mfrac")).to_be_visible()
    press(page, "Control+Enter")
    assert saved(course, first) == (1, "Try $\\frac{1}{2}$.")

    second = showing(page)
    press(page, "Enter")  # a second press gives nobody 0
    assert showing(page) == second != first
    press(page, "a", "q", "n")
    expect(page.locator("#who")).to_contain_text("pupil")

    with sqlite3.connect(course.root / "gradebook.db") as db:
        db.execute(
            "CREATE TRIGGER full AFTER UPDATE ON grade BEGIN SELECT RAISE(FAIL, 'full'); END"
        )
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("NOT SAVED")
    assert (showing(page), saved(course, second)) == (second, (None, None))
    db.execute("DROP TRIGGER full")
    db.close()
    page.once("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.locator("#status")).to_contain_text("unsaved work")
    settle(page)
    press(page, "Enter")
    assert saved(course, second) == (3, "Try $\\frac{1}{2}$.")

    other = page.context.new_page()
    visit(other, lab.url(f"mark/{NAME}/"))
    theirs = showing(other)
    assert theirs not in (first, second, showing(page))
    press(other, "ArrowRight")
    press(page, "ArrowRight")
    assert showing(page) != showing(other)
    assert showing(page) == theirs
    press(other, "ArrowLeft")
    expect(other.locator("#answer")).to_contain_text("Another marker has this one open")
    press(other, "2", "c")
    other.keyboard.type("Theirs.")
    press(other, "Control+Enter")
    press(page, "0", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("Another marker gave it 2 of 3")
    assert saved(course, theirs)[0] == 2
    page.get_by_role("button", name="Save mine instead").click()
    settle(page)
    assert saved(course, theirs) == (0, "Theirs.")

    page.get_by_label("Points for item 1").fill("0,5")
    press(page, "Enter")
    expect(page.locator("#status")).to_have_text("Every mark with that tick has changed")
    class_results(course, NAME)
    assert [saved(course, each)[0] for each in (first, second)] == [0.5, 2.5]


def test_the_page_shows_the_record_and_drops_nothing_that_was_typed(page, open_desk, course):
    set_due_date(course, NAME, "2026-10-05 08:00 UTC")
    marking_class.graded_class(course, {"ann": "First.", "bob": "Second."})
    open_desk(course, NAME)
    page.set_viewport_size({"width": 1024, "height": 700})
    page.get_by_label("Your name").fill("Simulated Assistant")
    page.get_by_label("Points for item 1").fill("3")
    first = showing(page)
    press(page, "Escape", "1", "1", "ArrowRight")
    assert saved(course, first) == (None, None)
    page.reload()
    expect(page.get_by_label("Points for item 1")).to_have_value("1")
    settle(page)
    for _ in range(2):
        press(page, "a", "c")
        page.keyboard.type("Good.")
        press(page, "Control+Enter")
    for part in (page.get_by_text("Saved: 3 of 3"), page.get_by_role("link", name="History")):
        expect(part).to_be_in_viewport(ratio=1)

    marking_class.hand_in(course, "ann", marking_class.work(course, text="No idea."))
    expect(page.locator("nav [href='#queue'] .count")).to_have_text("1")
    page.locator("nav").get_by_role("link", name="Needs a person").click()
    page.get_by_role("button", name="Grade now").click()
    expect(page.locator("nav [data-question] .count")).to_have_text("1")
    expect(page.get_by_label("Comment on why")).to_have_value("Good.")
    expect(page.locator(".case")).to_contain_text("Given by Simulated Assistant")
    page.get_by_label("Comment on why").fill("Try again.")
    page.get_by_label("Mark for why").fill("4")
    page.once("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.get_by_label("Comment on why")).to_have_value("Try again.")
    for summary in ("Lateness", "Files"):
        page.locator("summary", has_text=summary).click()
    page.get_by_label("Extension, days").fill("2")
    page.get_by_role("button", name="Grade this one").click()
    settle(page)
    page.get_by_role("button", name="Confirm and save").click()
    expect(page.get_by_role("alert")).to_contain_text("Mark for why: 4 is not between 0 and 3")
    page.keyboard.press("Control+a")
    page.keyboard.type("0")
    press(page, "Escape", "a")
    expect(page.locator("#detail")).to_contain_text("Nothing needs a person")
    ann = class_results(course, NAME)["ann"]
    assert (ann.score, ann.comments, ann.extension.days) == (3, {"why": "Try again."}, 2)

    page.locator("nav").get_by_role("link", name="History").click()
    page.get_by_role("button", name="Undo").first.click()
    expect(page.locator("nav [href='#queue'] .count")).to_have_text("1")


def mark_the_rest(page):
    page.locator("nav [data-question]").first.click()
    expect(page.locator("#question")).to_be_visible()
    settle(page)
    while page.locator("#paper").is_visible():
        before = page.locator("#progress").text_content()
        press(page, "a", "Enter")
        assert page.locator("#progress").text_content() != before
    expect(page.locator("#finished")).to_contain_text("Every answer is marked")


def empty_the_queue(page, troubled, sent_later):
    def click(name, nth=0):
        page.locator("#detail").get_by_role("button", name=name).nth(nth).click()
        settle(page)
        assert page.get_by_role("alert").is_hidden(), page.get_by_role("alert").text_content()

    page.locator("nav").get_by_role("link", name="Needs a person").click()
    page.wait_for_selector("#detail[data-showing], #detail .empty h2")
    done = []
    while page.locator("#list a").count():
        who, kind = page.locator("#detail").get_attribute("data-showing"), page.url.split("/")[6]
        assert (kind, who) not in done
        done.append((kind, who))
        if kind == "stale":
            click("Grade now")
        elif kind == "absent":
            click("A mark of 0")
            click("Save")
        elif who == "notes.txt":
            click("set it aside")
        elif who.startswith("stranger"):
            page.get_by_label("Find a student").fill(canvas_id(int(who.split("_")[2])))
            page.locator(".people label:visible").click()
            click("Give it")
        elif who.endswith(".ipynb"):
            for label in page.locator(".people label", has_text="the name fits").all():
                label.click()
            click("Give it")
        elif who in troubled.having("late"):
            page.get_by_label("Late by, days").fill("1.5")
            click("Save")
        elif who in troubled.having("late, with an extension"):
            page.get_by_label("Extension, days").fill("3")
            page.get_by_label("Late by, days").fill("2")
            click("Save")
        elif who in troubled.having("two files"):
            page.locator(".files > div", has_text="final.ipynb").get_by_role("button").click()
            settle(page)
        elif who in troubled.having("cut short"):
            page.locator("[type=file]").set_input_files(sent_later)
            click("Add and grade")
        elif who in troubled.having("a PDF", "resubmits a damaged file"):
            if who in troubled.having("a PDF"):
                page.locator(".case label.number input").first.fill("1")
            click("Make these marks final")
        else:
            assert kind == "cause" or who in troubled.having("resubmits")
            for box in page.locator(".case label.number").all():
                box.locator("input").fill(box.text_content().split("/")[1].strip())
            press(page, "Escape", "a")
    expect(page.locator("#detail")).to_contain_text("Nothing needs a person")


def test_a_troubled_class_goes_from_download_to_a_full_sheet(page, open_desk, course, tmp_path):
    size = int(os.environ.get("MARKING_CLASS", len(TROUBLES)))
    name = "ps1_model_and_cost" if "MARKING_CLASS" in os.environ else NAME
    marking_class.write_source(course)
    with (course.root / "nbgrader_config.py").open("a") as settings:
        settings.write("c.LatePenalty.percent_per_day = 10\n")
    set_due_date(course, name, "2026-10-05 08:00 UTC")
    full = load_assignment(course, name).points
    troubled = TroubledClass(Simulation(course, name), course.source(name), size)
    troubled.write(course.root, name, full)
    (sent_later := tmp_path / "by mail.ipynb").write_text(troubled.work(4), encoding="utf-8")

    run(course, "course", "collect", name, "submissions.zip", "--roster", "roster.csv")
    run(course, "course", "grade", name)
    open_desk(course, name)
    mark_the_rest(page)
    run(course, "course", "collect", name, "later.zip", "--roster", "roster.csv")
    empty_the_queue(page, troubled, sent_later)
    mark_the_rest(page)  # of the files that were placed

    page.locator("nav").get_by_role("link", name="Copied work").click()
    expect(page.locator("#detail")).to_contain_text("holds the answer key")
    page.keyboard.press("n")
    expect(page.locator("#list")).to_contain_text("Simulated")
    pairs = zip(troubled.having("copies"), troubled.having("is copied"), strict=True)
    expected = {*pairs, *((each,) for each in troubled.having("holds the key"))}
    listed = page.locator("#list strong").all_text_contents()
    assert {tuple(re.findall(r"\((\d+)\)", each)) for each in listed} == expected
    for _ in listed:
        page.get_by_role("button", name="I have looked at this").click()
        settle(page)

    run(course, "course", "report", name)
    report = (course.root / "reports" / f"{name}.html").read_text(encoding="utf-8")
    assert "Every submission has its final mark." in report
    run(course, "course", "export", name, "--into", "roster.csv", "--output", "marks.csv")
    with (course.root / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        sheet = {row["ID"]: row[f"{name} (8)"] for row in csv.DictReader(file)}
    exceptions = {"late": 0.8 * full, "a PDF": 1, "absent": 0}
    for number in troubled.numbers:
        mark, trouble = sheet.get(canvas_id(number)), troubled.trouble(number)
        assert mark, number
        if trouble:
            assert float(mark) == pytest.approx(exceptions.get(trouble, full)), trouble
    results = class_results(Course.find(course.root), name)  # with the penalty
    with course.gradebook() as gradebook:  # as Formgrader adds them up
        for row in gradebook.assignment_submissions(name):
            shown = row.score - (row.late_submission_penalty or 0)
            assert shown == pytest.approx(results[row.student_id].score)
