"""Feedback, the report, Formgrader and Assignment List in a real browser, with no network."""

import sys

import pytest
import small_class
from playwright.sync_api import expect
from small_assignment import NAME

from course_tools.gradebook.class_results import class_results
from course_tools.pages.feedback import Feedback
from course_tools.pages.report import write_report


@pytest.fixture(scope="module")
def graded(browser, module_course):
    return small_class.grade_and_mark(module_course)


@pytest.fixture
def outside(page):
    """The requests that would have left this machine. None of them is sent."""
    asked = []

    def block(route):
        asked.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith(("http://127.0.0.1:", "file:", "data:")), block)
    return asked


def assert_drawn_as_a_fraction(fraction):
    top, bottom = (fraction.locator("> *").nth(place).bounding_box() for place in (0, 1))
    assert top["y"] + top["height"] <= bottom["y"] + 1


def test_feedback_and_the_report_need_no_network_and_run_nothing(page, outside, graded):
    feedback = Feedback(graded, NAME)
    for student in ["active", "squares"]:
        feedback.write(student)
    pages = [graded.feedback(student, NAME) / f"{NAME}.html" for student in ["active", "squares"]]
    page.context.set_offline(True)
    page.set_viewport_size({"width": 400, "height": 800})
    for path in [write_report(graded, NAME), *pages]:
        page.goto(path.as_uri())
        assert page.title() != "ran"
        assert page.locator("script, img, link").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 400
        if path in pages:
            expect(page.locator("main")).to_contain_text(small_class.ACTIVE)
            assert_drawn_as_a_fraction(page.locator("mfrac").first)
    page.goto(pages[0].as_uri())
    is_cut = "answer => answer.scrollWidth > answer.clientWidth"
    assert page.locator(".answer").first.evaluate(is_cut)  # on a screen, a long line scrolls
    page.emulate_media(media="print")
    assert not page.locator(".answer").first.evaluate(is_cut)
    assert outside == []


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange on Windows")
def test_formgrader_and_assignment_list(page, outside, start_lab, graded):
    lab = start_lab(graded.root)
    with graded.gradebook() as gradebook:
        ids = {each.student.id: each.id for each in gradebook.notebook_submissions(NAME, NAME)}

    page.goto(lab.url("formgrader/manage_assignments"))
    row = page.locator("tr", has=page.get_by_role("link", name=NAME, exact=True))
    for button, dialog in [(".assign a", "#success-modal"), (".release a", "#success-modal")]:
        row.locator(button).click()
        page.locator(dialog).get_by_role("button", name="Close").last.click()
        expect(page.locator(dialog)).to_be_hidden()

    page.goto(lab.url(f"formgrader/submissions/{ids['active']}/"))
    expect(page.locator("body")).to_contain_text("SECRET_NOTE")
    assert page.title() == NAME
    assert page.locator("#notebook img[onerror], #notebook script").count() == 0
    assert_drawn_as_a_fraction(page.locator("mfrac").first)

    page.goto(lab.url(f"formgrader/submissions/{ids['unmarked']}/") + "&index=6")
    expect(page.locator("#why")).to_be_focused()  # as after Next, the page opens at the question
    page.wait_for_function("formgrader.grades?.loaded && formgrader.comments?.loaded")
    expect(page.locator("#visible")).to_have_attribute("placeholder", "1")
    for box, text in [("#why", "2.5"), ("#why-comment", "Nearly.")]:
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator(box).fill(text)
            page.locator(box).blur()
    assert class_results(graded, NAME)["unmarked"].score == 5.5
    assert "Nearly." in Feedback(graded, NAME).page("unmarked")

    page.goto(lab.url("lab"))
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.get_by_role("menuitem", name="Assignment List").click()
    page.get_by_role("button", name="Fetch", exact=True).click()
    page.get_by_role("button", name="Submit", exact=True).click()
    expect(page.locator("#submitted_assignments_list")).to_contain_text(NAME)
    assert len(list(graded.root.glob(f"exchange/root/*/inbound/*/{NAME}.ipynb"))) == 1
    assert outside == []
