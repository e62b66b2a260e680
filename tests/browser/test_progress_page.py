"""A student's path: a wrong answer, its explanation, a fix, a restart, and the progress page."""

import nbformat
from playwright.sync_api import expect
from running import script

from course_tools.workspace.material import lay_out

PS1 = "assignments/ps1_model_and_cost/ps1_model_and_cost.ipynb"
MODEL = "def compute_model_output(x, w, b): return w * x {} b"
COST = "def compute_cost(x, y, w, b): return np.mean((w * x + b - y) ** 2)"


def test_a_student_comes_back_to_where_they_left_off(page, start_lab, tmp_path):
    lay_out(tmp_path / "workspace")
    lab = start_lab(tmp_path, command=[script("course"), "lab"])
    page.goto(lab.url(f"lab/tree/{PS1}"))
    notebook = page.locator(".jp-NotebookPanel:visible")
    expect(page.get_by_text("| Idle")).to_be_visible()

    def cell(text):
        found = notebook.locator(".jp-CodeCell", has_text=text).first
        while not found.is_visible():  # JupyterLab draws only the cells near the view
            notebook.locator(".jp-WindowedPanel-outer").evaluate("view => view.scrollBy(0, 400)")
            page.wait_for_timeout(200)
        return found

    def run(text, typed=None):
        cell(text).locator(".cm-content").click()
        if typed:
            page.keyboard.press("Control+a")
            page.keyboard.insert_text(typed)
        page.keyboard.press("Control+Enter")
        return cell(text).locator(".jp-OutputArea")

    run("import numpy")
    run("def compute_model_output", MODEL.format("-"))
    expect(run('require("compute_model_output"')).to_contain_text("subtract b")
    run("def compute_model_output", MODEL.format("+"))
    expect(run('require("compute_model_output"')).to_contain_text("Right")
    run("def compute_cost", COST)
    expect(run('require("compute_cost"')).to_contain_text("twice the right value")
    with page.expect_response(
        lambda response: response.request.method == "PUT" and PS1 in response.url
    ):
        page.keyboard.press("Control+s")
    assert COST in [c.source for c in nbformat.read(tmp_path / "workspace" / PS1, 4).cells]

    page.goto("about:blank")
    signed = {"Authorization": f"token {lab.token}"}
    page.request.post(lab.url("api/shutdown"), headers=signed)
    page.goto(start_lab(tmp_path, command=[script("course"), "lab"]).url(""))
    row = notebook.locator(".jp-OutputArea tr", has_text="Assignment 1").locator("td")
    expect(row).to_have_text(["Assignment 1: The model and its cost", "1", "2", "3, 4, 5, 6"])
    notebook.get_by_role("link", name="its cost, exercise 2").click()
    expect(page.get_by_role("heading", name="Exercise 2: The cost of a line")).to_be_in_viewport()
