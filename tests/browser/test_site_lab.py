"""The lab in a real browser. It needs a Pyodide release, named by COURSE_PYODIDE."""

import io
import json
import os
import re
import shutil
from pathlib import Path

import nbformat
import openpyxl
import pytest
from nbgrader.utils import is_solution
from playwright.sync_api import expect
from running import CHECKOUT, run
from website import copy_checkout, served

from course_tools.demo.students import Simulation
from course_tools.gradebook.class_results import class_results

PYODIDE = os.environ.get("COURSE_PYODIDE")
pytestmark = pytest.mark.skipif(
    not PYODIDE, reason="set COURSE_PYODIDE to a Pyodide release (.tar.bz2) to test the lab"
)
PS1 = "ps1_model_and_cost"
LESSONS = sorted(path.name for path in CHECKOUT.glob("notebooks/*.ipynb"))
ASSIGNMENTS = sorted(path.parent.name for path in CHECKOUT.glob("release/*/*.ipynb"))
WELCOME, FIRST, SECOND = (f"lessons/{name}" for name in LESSONS[:3])
PATIENCE = 300_000  # milliseconds; Python starts slowly in a browser on a busy machine
NOTEBOOK = "jupyterapp.shell.currentWidget"
# A second save is asked for once the first is written, but before the notebook is told so.
OVERTAKEN_SAVE = f"""new Promise(done => {{
    const {{context, model}} = {NOTEBOOK}, contents = jupyterapp.serviceManager.contents;
    const write = contents.save, pause = () => new Promise(resume => setTimeout(resume, 1000));
    contents.save = async (...given) => {{
        contents.save = write;
        await pause();  // JupyterLab overlooks a change within half a second
        const written = await write(...given);
        model.cells.get(0).sharedModel.setSource("Fourth");
        context.save().then(done);
        await pause();
        return written;
    }};
    model.cells.get(0).sharedModel.setSource("Third");
    context.save();
}})"""


def build(root, site):
    """With a copy of course_lib, so that a test can change an exercise."""
    copy_first = os.environ | {"PYTHONPATH": str(root / "library")}
    run(root, "course", "site", site, "--pyodide", Path(PYODIDE).resolve(), env=copy_first)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = copy_checkout(tmp_path_factory.mktemp("course"))
    shutil.copytree(CHECKOUT / "course_lib", root / "library/course_lib")
    folder = tmp_path_factory.mktemp("host") / "someone/course"
    build(root, folder)
    with served(folder) as (address, blocked):
        yield root, folder, address, blocked


class Lab:
    def __init__(self, page, address):
        self.page, self.address = page, address

    def open(self, path):
        self.page.goto(f"{self.address}lab/lab/index.html?path={path}")
        self.wait_for(path)

    def wait_for(self, path):
        self.page.wait_for_function(
            f"path => window.jupyterapp && {NOTEBOOK}?.context?.path == path"
            f" && {NOTEBOOK}.sessionContext.session?.kernel",
            arg=path,
            polling=200,
        )

    def cells(self):
        text = self.page.evaluate(f"JSON.stringify({NOTEBOOK}.model.toJSON())")
        return nbformat.reads(text, as_version=4).cells

    def type(self, index, text):
        self.page.evaluate(
            f"([i, text]) => {NOTEBOOK}.model.cells.get(i).sharedModel.setSource(text)",
            [index, text],
        )

    def index_of(self, text):
        cells = enumerate(self.cells())
        return next(i for i, cell in cells if cell.cell_type == "code" and text in cell.source)

    def command(self, name):
        self.page.evaluate(
            "name => { window.done = false;"
            " jupyterapp.commands.execute(name).finally(() => window.done = true) }",
            name,
        )
        self.page.wait_for_function("window.done", polling=200)

    def select(self, index):
        self.page.evaluate(
            f"i => {{ const n = {NOTEBOOK}.content; n.activeCellIndex = i; n.scrollToItem(i) }}",
            index,
        )

    def run(self, index, source=None):
        if source:
            self.type(index, source)
        self.select(index)
        self.command("notebook:run-cell")
        return text_of(self.cells()[index])

    def download(self, folder):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Download this notebook").click()
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    def upload(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="Upload a notebook").click()
        chooser.value.set_files(path)

    def progress(self):
        """The welcome page's table: for each notebook, the columns that show some work."""
        self.open(WELCOME)
        index = self.index_of("show_progress()")
        assert not self.cells()[index].outputs  # a saved table could be out of date
        lines = [line for line in self.run(index).splitlines() if line.startswith("|")]
        (_, *headings), _, *rows = (line[2:-2].split(" | ") for line in lines)
        table = {
            re.search(r"\]\((?:.*?/)?(.*?)\.ipynb", name)[1]: [
                heading
                for heading, listed in zip(headings, columns, strict=True)
                if listed and heading != "Not started"
            ]
            for name, *columns in rows
        }
        return {name: columns for name, columns in table.items() if columns}

    def wait_until_saved(self):
        self.page.wait_for_function(f"!{NOTEBOOK}.model.dirty", polling=200)


@pytest.fixture
def lab(site, page):
    *_, address, blocked = site
    page.set_default_timeout(PATIENCE)
    page.set_default_navigation_timeout(PATIENCE)
    yield Lab(page, address)
    # JupyterLab tries a pasted picture's "attachment:" address once, which leads to no host.
    assert set(blocked) <= {"attachment"}


def packages(site):
    return json.loads((site[1] / "lab/static/pyodide/pyodide-lock.json").read_bytes())["packages"]


def text_of(cell):
    return "".join(
        output.get("text") or output.get("evalue") or output.data.get("text/plain", "")
        for output in cell.get("outputs", [])
    )


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_gives_its_stored_text(lab, site, name):
    lab.page.goto(f"{lab.address}notebooks/{name.replace('.ipynb', '.html')}")
    lab.page.get_by_role("link", name="Open this lesson in the lab").click()
    lab.wait_for(f"lessons/{name}")
    lab.command("notebook:run-all-cells")
    stored = nbformat.read(CHECKOUT / "notebooks" / name, as_version=4).cells
    for ours, theirs in zip(lab.cells(), stored, strict=True):
        if "import pandas" in ours.source and "pandas" not in packages(site):
            pytest.skip("the rest needs pandas, which this Pyodide lacks")
        if "show_progress()" not in ours.source:
            assert text_of(ours) == text_of(theirs), ours.source


def test_an_explorer_moves_and_is_a_still_after_a_reload(lab):
    path = "lessons/03_cost_function.ipynb"
    lab.open(path)
    index = lab.index_of("start_lesson()")
    source = "from course_lib.explorers import explore_cost\nexplore_cost(*course_lib.six_houses())"
    lab.run(index, f"import course_lib\n{source}")
    output = lab.page.locator(".jp-Cell.jp-mod-active .jp-OutputArea")
    picture = output.locator("img").first
    before = picture.get_attribute("src")
    output.get_by_role("slider").first.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", before)
    value = output.get_by_role("slider").last.get_attribute("aria-valuenow")
    picture.click(position={"x": picture.bounding_box()["width"] * 0.55, "y": 90})
    expect(output.get_by_role("slider").last).not_to_have_attribute("aria-valuenow", value)

    lab.wait_until_saved()
    lab.open(path)
    lab.select(index)
    expect(output).to_contain_text("A still picture")
    assert picture.evaluate("picture => picture.decode().then(() => picture.naturalWidth)") > 100


def test_the_learners_own_files(lab):
    lab.open("lessons/08_test_and_predict.ipynb")
    book, workbook = openpyxl.Workbook(), io.BytesIO()
    for row in [("Größe", "Preis"), (70, 230.5), (95, 310)]:
        book.active.append(row)
    book.save(workbook)
    files = {
        "windows.csv": "Größe;Preis\r\n70;230,5 €\r\n95;310 €\r\n".encode("cp1252"),
        "clean.csv": "Größe,Preis\n70,230.5\n95,310\n".encode(),
        "mine.xlsx": workbook.getvalue(),
    }
    with lab.page.expect_file_chooser() as chooser:
        lab.page.get_by_role("button", name="Upload Files").click()
    chooser.value.set_files(
        [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    )
    for name in files:
        expect(lab.page.locator(".jp-DirListing-item", has_text=name)).to_have_count(1)
    for name in files:
        source = f"import course_lib\nprint(*course_lib.load_csv({name!r}, 'Größe', 'Preis'))"
        assert lab.run(lab.index_of("import course_lib"), source) == "[70. 95.] [230.5 310. ]\n"


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_an_assignment_solved_and_downloaded_earns_full_marks(lab, course, name):
    lab.open(f"assignments/{name}/{name}.ipynb")
    for index, cell in enumerate(Simulation(course, name).notebook().cells):
        if is_solution(cell):
            lab.type(index, cell.source)
    lab.command("notebook:run-all-cells")
    for cell in lab.cells():
        if cell.cell_type == "code":
            assert cell.execution_count, cell.source
            assert "error" not in [output.output_type for output in cell.outputs], text_of(cell)
    assert lab.download(course.submitted("ada", name)).name == f"{name}.ipynb"

    run(course, "course", "grade", name)
    result = class_results(course, name)["ada"]
    tests = [cell.metadata.get("nbgrader", {}) for cell in lab.cells()]
    points = sum(test["points"] for test in tests if test.get("grade") and not test["solution"])
    assert result.total == points > 0
    assert set(result.why_not_final) <= {"written answer not marked yet"}


def test_a_link_to_an_explorer_runs_down_to_it(lab):
    lab.page.goto(f"{lab.address}notebooks/{LESSONS[2].replace('.ipynb', '.html')}")
    lab.page.get_by_role("link", name="Move its controls in the lab").first.click()
    expect(
        lab.page.locator(".jp-Cell.jp-mod-active").get_by_role("slider").first
    ).to_be_in_viewport(timeout=PATIENCE)


def test_an_endless_loop_is_ended_from_the_bar(lab):
    lab.open(WELCOME)
    index = lab.index_of("show_progress()")
    assert lab.run(index, "print(get_ipython().Completer.all_completions('enumer'))") == (
        "['enumerate']\n"
    )
    lab.type(index, "while True: pass")
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    lab.page.get_by_role("button", name="Restart Python").click()
    lab.page.get_by_role("button", name="Confirm Kernel Restart").click()
    expect(lab.page.get_by_text("A cell is still running")).to_be_hidden()
    assert lab.run(index, "print(6 * 7)") == "42\n"


def test_file_changed_is_not_said_of_a_second_tab_or_of_a_slow_save(lab):
    def save(lab, script=f"{NOTEBOOK}.context.save()"):
        lab.page.evaluate(f"window.done = false; void {script}.then(() => window.done = true)")
        lab.page.wait_for_function("window.done || document.querySelector('.jp-Dialog')")
        assert not lab.page.locator(".jp-Dialog").all_inner_texts()

    lab.open(FIRST)
    lab.type(0, "First")
    save(lab)
    with lab.page.context.new_page() as tab:
        (other := Lab(tab, lab.address)).open(FIRST)
        save(other)  # as it does by itself, although nothing was typed there
    lab.type(0, "Second")
    save(lab)

    save(lab, OVERTAKEN_SAVE)
    lab.open(FIRST)
    assert lab.cells()[0].source == "Fourth"


def test_a_students_week(lab, site, browser, tmp_path):
    root, folder, address, _ = site
    page, news = lab.page, lab.page.locator("#news")
    page.goto(address)
    page.get_by_role("link", name="Start in your browser").click()
    lab.wait_for(WELCOME)
    expect(page.get_by_text("Your work is kept in this browser only")).to_be_visible()
    answer, check = lab.index_of("def in_thousands"), lab.index_of('check("in_thousands"')
    wrong, mine = (f"def in_thousands(dollars):\n    return dollars {sign} 1000" for sign in "*/")
    for code, says in [(wrong, "Wrong"), (mine, "Right")]:  # each in a new kernel, and a reload
        lab.run(answer, code)
        assert lab.run(check).startswith(says)
        lab.wait_until_saved()  # by itself: nobody pressed Save
        assert lab.progress() == {"00_welcome": [says]}
    lab.wait_until_saved()

    page.evaluate(f"void ({NOTEBOOK}.context.save = async () => {{}})")  # the tab closes too soon
    lab.run(answer, wrong)
    assert lab.run(check).startswith("Wrong")
    assert lab.progress() == {"00_welcome": ["Right"]} and lab.cells()[answer].source == mine

    lab.open(FIRST)  # is run, and nothing is typed
    lab.run(lab.index_of("start_lesson()"))
    lab.wait_until_saved()
    lab.open(SECOND)
    lab.type(0, "My notes")
    page.wait_for_function(f"{NOTEBOOK}.model.dirty")
    lab.wait_until_saved()
    for name in LESSONS[1:3]:
        lesson = root / "notebooks" / name
        lesson.write_text(lesson.read_text("utf-8").replace("# Lesson", "# Corrected"), "utf-8")
    with (root / "release" / PS1 / "ps1_exercises.py").open("a") as file:
        file.write("# Corrected\n")
    cases = root / "library/course_lib/exercises/lesson_00.py"
    cases.write_text(cases.read_text("utf-8").replace("(999.99,)", "(999.99,), (0,)"), "utf-8")
    build(root, folder)

    lab.open(FIRST)
    assert lab.cells()[0].source.startswith("# Corrected 1")
    second = SECOND.replace(".ipynb", ".v2.ipynb")
    expect(news).to_contain_text(f"{Path(second).name} is new")
    assert any(f"({Path(second).name})" in cell.source for cell in lab.cells())
    page.goto(f"{address}lab/lab/index.html?path={SECOND}")
    lab.wait_for(second)
    assert lab.cells()[0].source.startswith("# Corrected 2") and not news.text_content()
    assert page.evaluate("[...jupyterapp.serviceManager.sessions.running()].length") == 1
    page.goto(f"{address}lab/lab/index.html?copy={SECOND}")
    lab.wait_for(SECOND)
    assert lab.cells()[0].source == "My notes"
    read = f"print(open('../assignments/{PS1}/ps1_exercises.py').readlines()[-1], end='')"
    assert lab.run(lab.index_of("start_lesson()"), read) == "# Corrected\n"

    assert lab.progress() == {"00_welcome": ["Passed an older check"]}
    assert lab.run(check).endswith("Right: in_thousands passes every example.\n")
    lab.wait_until_saved()
    download = lab.download(tmp_path)
    assert download.name == LESSONS[0]

    lab.open(FIRST)
    page.evaluate("path => jupyterapp.serviceManager.contents.delete(path)", WELCOME)
    assert lab.progress() == {}  # a fresh copy has earned nothing
    page.close()

    with browser.new_context() as computer:  # another one
        computer.set_default_timeout(PATIENCE)
        lab = Lab(computer.new_page(), address)
        lab.open(FIRST)
        lab.upload(download.rename(download.with_stem(f"{download.stem} (1)")))
        lab.wait_for(WELCOME)
        assert lab.progress() == {"00_welcome": ["Right"]}
        assert lab.cells()[answer].source == mine
