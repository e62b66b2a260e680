"""A student's path in JupyterLab: an endless loop, a wrong answer, its explanation, and a fix."""

import shutil

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect
from running import CHECKOUT

ANSWER = """def compute_cost(x, y, w, b):
    m, i, total = len(x), 0, 0
    while i < m:
        total += (w * x[i] + b - y[i]) ** 2
        {count}
    return total / (2 {times} m)


check("compute_cost", compute_cost)"""


def test_from_an_endless_loop_to_a_right_answer(page, start_lab, tmp_path):
    shutil.copy(CHECKOUT / "release/ps1_model_and_cost/ps1_exercises.py", tmp_path)
    cells = [new_code_cell("from course_lib.checker import check\nprint('Ready')"), new_code_cell()]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), tmp_path / "a.ipynb")
    page.goto(start_lab(tmp_path).url("lab/tree/a.ipynb"))
    setup, answer = (page.locator(".jp-CodeCell").nth(i) for i in range(2))
    expect(page.get_by_text("| Idle")).to_be_visible()
    setup.locator(".cm-content").press("Control+Enter")
    expect(setup.locator(".jp-OutputArea")).to_contain_text("Ready")

    def run(**parts):
        answer.locator(".cm-content").click()
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(ANSWER.format(**parts))
        page.keyboard.press("Control+Enter")
        return answer.locator(".jp-OutputArea")

    output = run(count="", times="+")
    expect(output).to_contain_text("never ends")
    expect(output).to_contain_text("line 3 of compute_cost: while i < m:")

    output = run(count="i += 1", times="+")
    expect(output).to_contain_text("line 6 of compute_cost: return total / (2 + m)")
    expect(output).to_contain_text("Look at its operators.")
    expect(output).not_to_contain_text("2 * m")

    expect(run(count="i += 1", times="*")).to_contain_text("Right: compute_cost")
