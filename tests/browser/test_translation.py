"""A translating browser is asked to leave a lesson's formulas and code alone, but not its prose."""

import nbformat
from playwright.sync_api import expect

TEXT = "The slope $w$ is called `dj_dw`.\n\n```python\nreturn weights\n```"
CODE = 'from course_lib.lessons import start_lesson\n\nstart_lesson()\nprint("converged")'


def test_only_the_prose_may_be_translated(page, start_lab, tmp_path):
    cells = [nbformat.v4.new_markdown_cell(TEXT), nbformat.v4.new_code_cell(CODE)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "a.ipynb")
    page.goto(start_lab(tmp_path).url("lab/tree/a.ipynb"))
    page.get_by_text("| Idle").wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()

    text = page.locator(".jp-RenderedMarkdown")
    kept = [text.locator(kind).first for kind in ("mjx-container", "p code", "pre")]
    kept += [page.locator(".jp-OutputArea pre"), page.locator(".jp-CodeCell .cm-editor").first]
    for element in kept:
        expect(element).to_have_js_property("translate", False)
    expect(text.locator("p")).to_have_js_property("translate", True)
