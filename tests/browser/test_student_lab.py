"""`course lab` in a real browser, started by its full path."""

import nbformat
from playwright.sync_api import expect
from running import script

from course_tools.demo.students import Simulation
from course_tools.workspace.stills import WIDGET

PS1 = "ps1_model_and_cost"


def test_from_the_welcome_page_to_a_validated_assignment(page, start_lab, course, tmp_path):
    folder = tmp_path / "student"
    mine = folder / "workspace/assignments" / PS1 / f"{PS1}.ipynb"
    mine.parent.mkdir(parents=True)
    nbformat.write(Simulation(course, PS1).notebook({"compute_cost": ("(2 * m)", "m")}), mine)
    lab = start_lab(folder, command=[script("course"), "lab"])

    page.goto(lab.url(""))
    expect(page.locator(".jp-mod-current", has_text="00_welcome.ipynb")).to_be_visible()
    expect(page.get_by_role("menuitem", name="Nbgrader")).to_have_count(0)
    assert page.request.get(lab.url("formgrader/manage_assignments")).status == 404

    output = nbformat.v4.new_output("display_data", {"text/html": "<img>", WIDGET: {}})
    explored = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[output])])
    page.request.put(
        lab.url("api/contents/x.ipynb"), data={"type": "notebook", "content": explored}
    )
    saved = nbformat.read(folder / "workspace/x.ipynb", as_version=4)
    assert list(saved.cells[0].outputs[0].data) == ["text/html"]

    page.locator(".jp-RenderedMarkdown a[href*='/files/lessons/01_plotting']").first.click()
    expect(page.locator(".jp-mod-current", has_text="01_plotting")).to_be_visible()
    lesson = page.locator(".jp-NotebookPanel", has=page.locator("h1", has_text="Lesson 1"))
    expect(lesson.locator(".jp-CodeCell").first).to_be_attached()
    expect(lesson.locator(".jp-OutputArea-child")).to_have_count(0)

    page.goto(lab.url(f"lab/tree/assignments/{PS1}/{PS1}.ipynb"))
    expect(page.locator(".jp-mod-current", has_text=PS1)).to_be_visible()
    page.get_by_role("button", name="Validate").press("Enter")
    verdict = page.locator(".jp-Dialog")
    expect(verdict).to_contain_text("twice the right value")
    expect(verdict).to_contain_text("Exercises done: 5 of 6.")
