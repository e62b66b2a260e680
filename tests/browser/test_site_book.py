"""`course site` as an instructor runs it, and its book in a real browser."""

import json
import re
import zipfile
from types import SimpleNamespace
from urllib.parse import parse_qs, unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from own_course import write
from playwright.sync_api import expect
from running import CHECKOUT, run
from website import copy_checkout, served

DROPPED = "12_from_a_line_to_a_network"
LESSONS = sorted({path.stem for path in CHECKOUT.glob("notebooks/*.ipynb")} - {DROPPED})
NOT_DUE = "ps4_house_prices"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = copy_checkout(tmp_path_factory.mktemp("course"))
    (root / "docs/my_notes.md").write_text("# A private remark")
    (root / f"notebooks/{DROPPED}.ipynb").unlink()
    write(root / "notebooks/20_mine.ipynb", nbformat.v4.new_code_cell("1 + 1"), "# Mine")
    folder = tmp_path_factory.mktemp("host") / "someone/course"
    said = run(root, "course", "site", folder, "--without", NOT_DUE).stdout
    pages = {
        path: BeautifulSoup(path.read_bytes(), "html.parser")
        for path in folder.rglob("*.html")
        if path.relative_to(folder).parts[0] not in ("lab", "_static")
    }
    with served(folder) as (address, blocked):
        yield SimpleNamespace(
            folder=folder, said=said, pages=pages, address=address, blocked=blocked
        )


@pytest.fixture
def faults(page):
    found = []
    page.on("response", lambda reply: reply.status < 400 or found.append(reply.url))
    page.on("pageerror", found.append)
    return found


def test_a_request_to_another_host_would_be_blocked_and_noticed(site, page):
    page.goto(site.address)
    elsewhere = site.address.replace("127.0.0.1", "localhost")  # the same server, by another name
    with page.expect_response("**/blocked"):
        assert page.evaluate("url => fetch(url).catch(() => 'refused')", elsewhere) == "refused"
    assert site.blocked.pop().startswith("http://localhost")


def test_the_build_warns_of_nothing(site):
    assert not re.search("WARNING|ERROR", site.said), site.said


def test_every_link_and_picture_leads_somewhere_in_the_site(site):
    ids = {path: {tag["id"] for tag in page.select("[id]")} for path, page in site.pages.items()}
    ids[site.folder / "lab/lab/index.html"] = set()
    for path, page in site.pages.items():
        for tag in page.select("[href]:not(use), [src]"):
            link = urlsplit(tag.get("href") or tag["src"])
            if link.netloc:
                assert tag.name == "a", (path, tag)
                continue
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            assert target.is_file() and target.is_relative_to(site.folder), (path, tag)
            assert not link.fragment or unquote(link.fragment) in ids[target], (path, tag)
            for name in parse_qs(link.query).get("path", []):
                assert (site.folder / "lab/files" / name).is_file(), (path, tag)
    bar = (site.folder / "lab/your_work.js").read_text()
    for name, fragment in re.findall(r'href="\.\./\.\./([^"#]+)#?([^"]*)"', bar):
        assert not fragment or fragment in ids[site.folder / name]


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_keeps_its_pictures_and_folds(site, lesson):
    cells = nbformat.read(CHECKOUT / f"notebooks/{lesson}.ipynb", as_version=4).cells
    article = site.pages[site.folder / f"notebooks/{lesson}.html"].article
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    alts = [o.data["text/plain"] for o in outputs if "image/png" in o.get("data", {})]
    assert [picture["alt"] for picture in article.select(".cell_output img")] == alts
    text = "".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert len(article.select(".predict .gap[open]")) == text.count('class="predict"')
    assert len(article.select("details:not(.hide, .gap, [open])")) == text.count("<details>")
    assert article.select_one("a.button")["href"].endswith(f"path=lessons/{lesson}.ipynb")
    assert "run this cell to get" not in article.get_text()


def test_nothing_secret_or_not_yet_due_is_published(site):
    contents = {}
    for path in filter(lambda path: path.is_file(), site.folder.rglob("*")):
        name = path.relative_to(site.folder).as_posix()
        if path.suffix == ".whl":
            with zipfile.ZipFile(path) as wheel:
                contents |= {f"{name}/{each}": wheel.read(each) for each in wheel.namelist()}
        elif not name.startswith(("lab/build", "lab/extensions", "_static")):
            contents[name] = path.read_bytes()
    assert "lab/files/assignments/ps1_model_and_cost/ps1_exercises.py" in contents
    assert not [name for name in contents if re.search("(^|/)source/|ps4", name)]
    assert not list(site.folder.glob("lab/extensions/**/nbgrader"))
    sources = "".join(path.read_text("utf-8") for path in CHECKOUT.glob("source/*/*.ipynb"))
    seeds = set(re.findall(r"default_rng\(\d{5}\)", sources))  # only hidden tests have these
    assert len(seeds) > 10
    secret = [
        "BEGIN SOLUTION",
        "BEGIN HIDDEN",
        "BEGIN MARK",
        "A private remark",
        f"{NOT_DUE}.ipynb",
    ]
    pattern = re.compile("|".join(map(re.escape, [*secret, *seeds])).encode())
    assert [name for name, content in contents.items() if pattern.search(content)] == []


def test_a_dropped_lesson_is_nowhere_and_an_added_one_is_in_its_place(site):
    assert not [path for path in site.pages if DROPPED in path.name]
    front = site.pages[site.folder / "index.html"].article
    assert DROPPED not in str(front) and "Mine" in front.text
    onward = site.pages[site.folder / f"notebooks/{LESSONS[-1]}.html"].article
    assert onward.select_one("a[href='20_mine.html']").text == "Mine"


def test_the_lab_has_a_kernel_and_its_packages(site):
    settings = json.loads((site.folder / "lab/jupyter-lite.json").read_bytes())[
        "jupyter-config-data"
    ]
    assert len(settings["federated_extensions"]) == 3
    start_up = (site.folder / "lab/python.js").read_text()
    wheels = re.findall(r'"([^"]+\.whl)"', start_up)
    assert len(wheels) > 8 and all((site.folder / "lab" / name).is_file() for name in wheels)
    assert re.search(r'here\("https://[^"]+/pyodide\.mjs"\)', start_up)


def test_on_a_phone_in_the_dark_each_page_fits_and_sets_its_maths(site, page, faults):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    for name in ["index", "docs/glossary", "docs/library", *(f"notebooks/{n}" for n in LESSONS)]:
        page.goto(f"{site.address}{name}.html")
        page.evaluate("window.MathJax?.startup?.promise")
        assert page.locator(".math:not(:has(mjx-container)), mjx-merror").count() == 0, name
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 50
    assert faults == site.blocked == []

    page.goto(f"{site.address}notebooks/{LESSONS[3]}.html")
    picture = page.locator(".cell_output img").last
    picture.click()
    assert picture.bounding_box()["width"] > 500
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_prediction_and_a_search_by_keyboard(site, page, faults):
    page.goto(f"{site.address}notebooks/{LESSONS[3]}.html")
    question = page.locator(".predict").first
    answer = question.get_by_text(re.compile(r"^(Right|Not quite)\.")).first
    expect(answer).to_be_hidden()
    assert question.locator(".gap").bounding_box()["height"] > 600
    question.locator("summary").first.press("Enter")
    expect(answer).to_be_visible()
    expect(question.locator(".gap")).to_be_hidden()

    page.get_by_role("search").get_by_label("Search").fill("momentum")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results a[href*='10_minibatch']").first).to_be_visible()
    expect(page.locator("#search-results")).to_contain_text("Search finished")
    assert page.locator("#search-results p.context").count() == 0  # an excerpt could spoil
    assert faults == site.blocked == []
