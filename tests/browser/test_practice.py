"""Practice by keyboard alone, in JupyterLab."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect
from running import script

from course_lib.progress.schedule import read_schedule
from course_tools.workspace.material import lay_out

QUESTIONS = """
from course_lib.questions import Question

QUESTIONS = [
    Question("thirds", "Sharing", {"n": [4500]}, r"What is $\\frac{@n}{3}$?", lambda n: n / 3,
             "It is @answer.", {"You multiplied.": lambda n: 3 * n}, curve=lambda: [3, 2, 1]),
]
"""
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}


def test_a_learner_practises_without_the_mouse(page, start_lab, tmp_path):
    workspace = tmp_path / "workspace"
    lay_out(workspace)
    cell = new_code_cell("from course_lib.practice import practice\npractice(20)")
    nbformat.write(new_notebook(cells=[cell], metadata=KERNEL), workspace / "lessons/mine.ipynb")
    heading = nbformat.v4.new_markdown_cell("## Sharing out")
    lesson = new_notebook(cells=[heading], metadata=KERNEL)
    nbformat.write(lesson, workspace / "lessons/20_sharing.ipynb")
    (workspace / "lessons/20_questions.py").write_text(QUESTIONS)
    page.set_viewport_size({"width": 1280, "height": 560})
    page.goto(start_lab(tmp_path, [script("course"), "lab"]).url("lab/tree/lessons/mine.ipynb"))
    expect(page.get_by_text("| Idle")).to_be_visible()
    card = page.locator(".practice-card")

    def tab_to(target):
        for _ in range(20):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        raise AssertionError("Tab does not reach it")

    expect(page.locator(".jp-Notebook:focus-within")).to_be_visible()
    page.keyboard.press("Control+Enter")
    expect(card.locator("mjx-mfrac")).to_be_visible()
    expect(card.locator("img")).to_have_js_property("complete", True)
    assert card.locator("img").evaluate("picture => picture.naturalWidth")
    tab_to(card.locator("input"))
    expect(card.get_by_role("textbox", name="Your answer")).to_be_focused()

    page.keyboard.type("13500\n")  # with no pause, so the text must arrive before Enter does
    expect(card).to_contain_text("You multiplied.")
    expect(card.get_by_role("link")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(card).to_contain_text("question 2")
    expect(card.locator("input")).to_have_value("")
    page.keyboard.type("1500\n")
    expect(card.get_by_role("alert")).to_contain_text("Right. 1 of 2")
    assert read_schedule(workspace)["sharing", "thirds"].streak == 1

    tab_to(card.get_by_role("link", name="lesson 20, Sharing out"))
    with page.expect_response(lambda r: r.request.method == "PUT" and "mine.ipynb" in r.url):
        page.keyboard.press("Control+s")
    (saved,) = nbformat.read(workspace / "lessons/mine.ipynb", 4).cells[0].outputs
    assert set(saved.data) == {"text/html", "text/plain"}

    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Sharing out")).to_be_visible()
