"""A student's week in the installed course. The progress table always matches the saved files."""

import json
import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect
from running import CHECKOUT, script

from course_lib.progress.record import RECORD

LESSON = "lessons/03_cost_function.ipynb"
PS1 = "assignments/ps1_model_and_cost/ps1_model_and_cost.ipynb"
RESIDUALS = "def compute_residuals(x, y, w, b): return w * x + b {} y"
MY_COST = "def my_cost(x, y, w, b): return np.mean(compute_residuals(x, y, w, b) ** 2) / 2"
MODEL = "def compute_model_output(x, w, b): return w * x {} b"
COST = "def compute_cost(x, y, w, b): return np.mean((w * x + b - y) ** 2)"
ENDLESS = "def in_thousands(dollars):\n    for _ in range(10**15): pass"
NOTEBOOK = "jupyterapp.shell.currentWidget"
WORKING_LINK = "a[href*='/files/']"  # JupyterLab takes a link over a moment after it shows it
FIND_CELL = f"""async text => {{
    const notebook = {NOTEBOOK}.content;
    const index = notebook.widgets.findIndex(
        ({{model}}) => model.type == "code" && model.sharedModel.getSource().includes(text));
    await notebook.scrollToItem(index).catch(() => {{}});  // a later scroll may overtake it
    return index;
}}"""


class Student:
    """Works with the mouse and the keyboard, in the lab of one course folder."""

    def __init__(self, page, start_lab, folder):
        self.page, self.start_lab, self.folder, self.lab = page, start_lab, folder, None
        page.on("dialog", lambda dialog: dialog.accept())  # "leave without saving?"

    def come_back(self, workspace="workspace", to=""):
        """Close the browser and the lab, without saving, and start again."""
        if self.lab:
            self.page.goto("about:blank")
            signed = {"Authorization": f"token {self.lab.token}"}
            self.page.request.post(self.lab.url("api/shutdown"), headers=signed)
        self.lab = self.start_lab(self.folder, command=[script("course"), "lab", workspace])
        self.page.goto(self.lab.url(to and f"lab/tree/{to}"))
        self.wait_for(to or "00_welcome")

    def wait_for(self, name, status="idle"):
        """The page's own signs will not do: a new notebook shows Idle before it has a kernel."""
        found = self.page.wait_for_function(
            f"([name, status]) => window.jupyterapp && {NOTEBOOK}?.context?.path.includes(name)"
            f" && {NOTEBOOK}.isRevealed"
            f" && {NOTEBOOK}.sessionContext.kernelDisplayStatus == status && {NOTEBOOK}.id",
            arg=[name, status],
        )
        self.notebook = self.page.locator(f"#{found.json_value()}")

    def follow(self, row, link, name, status="idle"):
        self.page.locator(".lm-TabBar-tab", has_text="00_welcome").click()
        self.wait_for("00_welcome")
        self.row(row).locator(WORKING_LINK).get_by_text(link, exact=True).click()
        self.wait_for(name, status)

    def row(self, text):
        return self.notebook.locator(".jp-OutputArea tr", has_text=text)

    def stands(self, row):
        """The exercises' numbers in each column but "Not started"."""
        expect(self.row(row)).to_be_visible()
        headings = self.row("Not started").locator("th").all_inner_texts()
        columns = zip(headings[1:], self.row(row).locator("td").all_inner_texts()[1:], strict=True)
        return {name: text for name, text in columns if text and name != "Not started"}

    def cell(self, text):
        """It is brought into view, since only there is it drawn."""
        index = self.page.evaluate(FIND_CELL, text)
        return self.notebook.locator(f".jp-Cell[data-windowed-list-index='{index}']")

    def type(self, code):
        self.cell(code.partition("(")[0] + "(").locator(".cm-content").click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(code)

    def check(self, code, says):
        self.type(code)
        self.page.keyboard.press("Control+Enter")
        expect(self.cell(code).locator(".jp-InputPrompt")).to_have_text(re.compile("[0-9]"))
        self.run_check(re.match(r"def (\w+)", code)[1], says)

    def run_check(self, name, says):
        cell = self.cell(f'("{name}", {name}')
        cell.locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")
        expect(cell.locator(".jp-OutputArea")).to_contain_text(says)

    def save(self):
        with self.page.expect_response(lambda r: r.request.method == "PUT" and ".ipynb" in r.url):
            self.page.keyboard.press("Control+s")

    def validate(self):
        self.notebook.get_by_role("button", name="Validate").press("Enter")
        return self.page.locator(".jp-Dialog")


@pytest.fixture
def student(page, start_lab, tmp_path):
    for name in ("notebooks", "release"):
        shutil.copytree(CHECKOUT / name, tmp_path / name)
    shutil.copy(CHECKOUT / "nbgrader_config.py", tmp_path)
    return Student(page, start_lab, tmp_path)


def edit(path, change):
    notebook = nbformat.read(path, 4)
    change(notebook)
    nbformat.write(notebook, path)


def test_a_students_week(student, page, tmp_path):
    workspace = tmp_path / "workspace"

    # A wrong answer and its fix are saved. The next answer is right, and never saved.
    student.come_back()
    student.cell("practice()")
    page.locator(WORKING_LINK, has_text="Lesson 3").click()
    student.wait_for("03_cost")
    student.check(RESIDUALS.format("+"), "Wrong")
    student.check(RESIDUALS.format("-"), "Right")
    prediction = student.notebook.locator(".jp-MarkdownCell:visible", has_text="Predict.").last
    prediction.locator("summary").first.dblclick()  # its source would show the right answer
    expect(prediction).to_have_class(re.compile("jp-mod-rendered"))
    student.save()
    student.check(MY_COST, "Right")
    student.come_back()
    assert student.stands("Lesson 3") == {"Right": "3.1"}

    # A link leads to an exercise in a new kernel, which needs NumPy and the earlier answer.
    student.follow("Lesson 3", "3.2", "03_cost")
    expect(page.get_by_role("heading", name="Exercise 3.2")).to_be_in_viewport()
    student.check(MY_COST, "Right")
    student.save()

    # On a slow computer, a cell that is run before there is a kernel is not dropped in silence.
    held = []
    page.route(
        "**/api/sessions?*", lambda r: held.append(r) if r.request.post_data else r.fallback()
    )
    with page.expect_request(lambda r: "api/sessions" in r.url and r.method == "POST"):
        student.follow("Assignment 1", "1", "ps1", status="initializing")
    student.type(MODEL.format("-"))
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("is still initializing")).to_be_visible()
    held.pop().continue_()
    page.unroute_all()
    student.wait_for("ps1")

    # In an assignment, a fix is validated without its test being run again.
    student.check(MODEL.format("-"), "subtract b")
    student.check(COST, "twice the right value")
    student.type(MODEL.format("+"))
    dialog = student.validate()
    expect(dialog.get_by_role("heading")).to_contain_text("Exercises done: 1 of")
    shown = dialog.inner_text()
    assert "hidden tests" in shown and "failed" not in shown and "twice" not in shown
    dialog.get_by_text("See why").click()
    expect(dialog.get_by_text("twice the right value")).to_be_visible()
    dialog.get_by_role("button", name="Ok").click()

    # The student asks for a fresh copy of the assignment, and the instructor corrects the lesson.
    (workspace / PS1).rename((workspace / PS1).with_name("first_try.ipynb"))
    note = nbformat.v4.new_markdown_cell("A correction.")
    edit(tmp_path / "notebooks/03_cost_function.ipynb", lambda lesson: lesson.cells.insert(1, note))
    student.come_back()
    assert student.stands("first_try.ipynb") == {"Right": "1", "Wrong": "2"}
    assert student.stands("ps1_model_and_cost.ipynb") == {}
    assert student.stands("your earlier copy") == {"Right": "3.1, 3.2"}
    assert student.stands("new version") == {}

    # On another computer there is only the lesson's file, with one answer changed since its check.
    (tmp_path / "laptop/lessons").mkdir(parents=True)
    moved = shutil.copy(workspace / LESSON, tmp_path / "laptop/lessons/03_mine.ipynb")
    moved.write_text(moved.read_text(encoding="utf-8").replace('** 2) / 2"', '** 2)"'), "utf-8")
    student.come_back("laptop")
    assert student.stands("03_mine.ipynb") == {"Right": "3.1", "Begun, not checked": "3.2"}


def test_the_server_saves_while_validate_waits_for_an_endless_loop(student, page, tmp_path):
    cells = ["from course_lib.checker import check", ENDLESS, 'check("in_thousands", in_thousands)']
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    notebook.metadata = nbformat.read(CHECKOUT / "notebooks/00_welcome.ipynb", 4).metadata
    notebook.metadata["course"] = {"limits": {"seconds": 2}}
    (tmp_path / "workspace/lessons").mkdir(parents=True)
    nbformat.write(notebook, tmp_path / "workspace/lessons/endless.ipynb")
    student.come_back(to="lessons/endless.ipynb")
    with page.expect_request(lambda request: "assignments/validate" in request.url):
        dialog = student.validate()
    note = {"type": "file", "format": "text", "content": "Saved."}
    assert page.request.put(student.lab.url("api/contents/note.txt"), data=json.dumps(note)).ok
    assert not (tmp_path / "workspace" / RECORD).exists()  # which Validate writes as it ends
    expect(dialog).to_contain_text("time limit")
    assert (tmp_path / "workspace" / RECORD).exists()
