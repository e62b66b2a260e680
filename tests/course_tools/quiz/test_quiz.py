"""`course quiz`, judged by reading its four files as a marker and an LMS would."""

import base64
import re
import shlex
import shutil
import subprocess
import zipfile
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from course_lib.questions.lessons import lessons_in
from course_tools.assignments.withholding import Secrets
from course_tools.cli import main
from course_tools.quiz import versions
from course_tools.quiz.writing import FILES

CHECKOUT = Path(__file__).parents[3]
# Each can be solved here from the numbers in its text.
SOLVERS = {
    "residual": lambda w, b, x, y: w * x + b - y,
    "slope_for_b": lambda *n: (n[6] * sum(n[:3]) + 3 * n[7] - sum(n[3:6])) / 3,
    "which_way_is_down": lambda w, b: (
        f"{'Lower' if w > 0 else 'Raise'} w, and {'lower' if b > 0 else 'raise'} b"
    ),
}
ASKED = ",".join(SOLVERS)


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    (tmp_path / "nbgrader_config.py").touch()
    (tmp_path / "notebooks").mkdir()
    for path in CHECKOUT.glob("notebooks/*.ipynb"):
        (tmp_path / "notebooks" / path.name).write_text('{"cells": []}')
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(versions, "BANKED", 4)
    return tmp_path


def quiz(*arguments, fails=False):
    result = CliRunner().invoke(main, ["quiz", *map(str, arguments)], catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def soup(html):
    return BeautifulSoup(html.read_text("utf-8") if isinstance(html, Path) else html, "html.parser")


def words(element):
    for formula in element.select("img.equation_image"):
        formula.replace_with(formula["title"])
    return element.get_text().replace("−", "-").strip()


def solve(name, element):
    return SOLVERS[name](*map(Fraction, re.findall(r"-?\d+(?:\.\d+)?", words(element))))


def key_of(folder):
    rows = soup(Path(folder, "key.html")).select(".key tbody")
    return [[words(cell).rpartition(":")[2] for cell in row.select("td")] for row in rows]


def asked_in(output):
    return re.findall(r"\d+\. (\w+) \(lesson (\d+)\)", output)


def qti_of(folder):
    with zipfile.ZipFile(Path(folder, "canvas.zip")) as package:
        files = {name: package.read(name) for name in package.namelist()}
    (name,) = (name for name in files if re.fullmatch(r"(\w+)/\1\.xml", name))
    return ElementTree.fromstring(files[name]), files


def test_every_paper_is_different_and_its_row_of_the_key_solves_it():
    quiz("q", "--questions", ASKED, "--versions", 60)
    pages, key = soup(Path("q/paper.html")).select(".page"), key_of("q")
    assert [page.b.text for page in pages] == [f"Version {n}" for n in range(1, 61)]
    assert len({words(text) for page in pages for text in page.select(".text")}) == 180
    for page, row in zip(pages, key, strict=True):
        for name, text, answer in zip(SOLVERS, page.select(".text"), row, strict=True):
            solution = solve(name, text.p)
            if options := {words(li)[0]: words(li)[1:] for li in text.select("li")}:
                assert options[answer] == solution
            else:
                assert Fraction(answer) == round(solution, 1)


def test_moodle_gives_the_mark_for_the_right_answer_alone():
    quiz("q", "--questions", ASKED)
    questions = [
        q for q in ElementTree.parse("q/moodle.xml").getroot() if q.find("name") is not None
    ]
    assert len(questions) == 12
    for question in questions:
        name = question.findtext("name/text").split()[1]
        solution = solve(name, soup(question.findtext("questiontext/text")))
        fitting = [
            answer.get("fraction")
            for answer in question.findall("answer")
            if (
                words(soup(answer.findtext("text"))) == solution
                if question.get("type") == "multichoice"
                else abs(float(answer.findtext("text")) - round(solution, 1))
                <= float(answer.findtext("tolerance"))
            )
        ]
        assert fitting == ["100"]
        assert len(question.findall("answer[@fraction='100']")) == 1


def test_canvas_picks_one_of_each_group_and_knows_its_answer():
    quiz("q", "--questions", ASKED)
    groups = qti_of("q")[0].findall(".//{*}section/{*}section")
    for name, group in zip(SOLVERS, groups, strict=True):
        assert group.findtext(".//{*}selection_number") == "1"
        assert len(items := group.findall("{*}item")) == 4
        for item in items:
            solution = solve(name, soup(item.findtext("{*}presentation/{*}material/{*}mattext")))
            (scoring,) = item.findall(".//{*}respcondition/{*}setvar/..")
            if isinstance(solution, str):
                option = f".//{{*}}response_label[@ident='{scoring.findtext('.//{*}varequal')}']"
                assert words(soup(item.find(option).findtext(".//{*}mattext"))) == solution
            else:
                low, high = (float(scoring.findtext(f".//{{*}}var{x}te")) for x in "gl")
                assert low <= round(solution, 1) <= high < low + 0.11


def test_the_whole_bank_reaches_each_format_with_its_maths_and_pictures(monkeypatch):
    monkeypatch.setattr(versions, "BANKED", 1)
    count = sum(len(lesson.questions) for lesson in lessons_in(Path("notebooks")))
    quiz("q", "--length", count)
    paper, (qti, files) = soup(Path("q/paper.html")), qti_of("q")
    moodle = ElementTree.parse("q/moodle.xml")
    assert len(paper.select(".question")) == len(key_of("q")[0]) == count
    assert len(paper.select(".page")) % 2 == 0
    assert len(qti.findall(".//{*}item")) == len(moodle.findall(".//questiontext")) == count
    texts = [each.text or "" for each in [*qti.iterfind(".//{*}mattext"), *moodle.iter("text")]]
    for page in [soup(Path("q/key.html")).body, soup("".join(texts).replace("$course$", ""))]:
        assert not re.findall(r".{9}(?:[$`\\|]|@\w).{9}", page.get_text())
    drawn = {base64.b64decode(img["src"].partition(",")[2]) for img in paper.select("img")}
    assert len(drawn) == 2
    assert drawn == {base64.b64decode(file.text) for file in moodle.iter("file")}
    assert drawn == {content for name, content in files.items() if name.endswith(".svg")}


def test_the_seed_is_random_stands_only_in_the_key_and_makes_the_papers_again():
    said = quiz("a", "--title", "Week 3", "--lessons", "1-5", "--versions", 3)
    quiz("b", "--lessons", "1-5", "--versions", 3)
    assert key_of("a") != key_of("b")
    again = shlex.split(soup(Path("a/key.html")).select("pre")[-1].text)
    seed, paper = again[1], Path("a/paper.html").read_text("utf-8")
    elsewhere = [said, paper, Path("a/moodle.xml").read_text("utf-8"), str(qti_of("a")[1])]
    assert len(seed) >= 16 and not any(seed in text for text in elsewhere)
    before = key_of("a")
    quiz("c", *again)
    assert Path("c/paper.html").read_text("utf-8") == paper
    quiz("a", *again, "--versions", 9)
    assert key_of("a")[:3] == before and len(key_of("a")) == 9


def test_the_key_to_printed_papers_is_never_lost():
    quiz("q", "--seed", 1, "--versions", 3)
    key = Path("q/key.html").read_bytes()
    for others in [["--versions", 3], ["--seed", 1, "--versions", 2], ["--seed", 1, "--length", 4]]:
        assert "holds another quiz's key.html" in quiz("q", *others, fails=True)
    assert Path("q/key.html").read_bytes() == key


def test_no_file_can_reach_git_a_pack_or_the_site(course):
    Path(".gitignore").write_text("mine")
    quiz(".", "--length", 2), quiz("deep/down", "--length", 2)
    subprocess.run(["git", "init", "-q"], check=True)
    listed = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], text=True)
    assert "nbgrader_config.py" in listed and not any(name in listed for name in FILES)
    assert Path(".gitignore").read_text().startswith("mine\n")
    assert all(Secrets([]).are_in(Path(name).read_bytes(), in_use=True) for name in FILES)


def test_questions_are_shared_between_the_lessons_around_those_named():
    chosen = ["--questions", "cost, residual", "--without", "faulty_model"]
    asked = asked_in(quiz("q", "--lessons", "1-5", "--length", 10, *chosen))
    assert [lesson for _, lesson in asked] == list("1122334455")
    assert {"cost", "residual"} <= dict(asked).keys() and "faulty_model" not in dict(asked)


def test_the_guides_own_question_joins_its_lesson_and_a_dropped_lesson_takes_its_questions():
    guide = (CHECKOUT / "docs/quizzes.md").read_text("utf-8")
    Path("notebooks/03_questions.py").write_text(
        re.findall(r"```python\n(.*?)```", guide, re.S)[-1]
    )
    shutil.move("notebooks/04_gradient.ipynb", "elsewhere")
    listed = quiz("--list", "--lessons", "1-5")
    assert "mean_absolute_error" in listed and "slope_for_w" not in listed
    assert asked_in(quiz("q", "--questions", "mean_absolute_error")) == [
        ("mean_absolute_error", "3")
    ]


def test_a_title_stays_text():
    title = '<script>"A" & B</script> $x$'
    quiz("q", "--title", f"{title}\n", "--length", 1)
    assert soup(Path("q/paper.html")).header.span.text.startswith(title)
    assert qti_of("q")[0].find("{*}assessment").get("title") == title
    assert title.replace("/", "//") in ElementTree.parse("q/moodle.xml").findtext(
        ".//category/text"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Name a folder"),
        ("notebooks/q", "can reach students"),
        ("release/ps1/../q", "can reach students"),
        ("q --lessons five", "Name lessons by number"),
        ("q --lessons 40-50", "no questions on lesson 40-50"),
        ("q --lessons 1 --length 30", "only 4 question"),
        ("q --questions residuals", "Did you mean residual?"),
        ("q --questions cost,residual --length 1", "--questions names 2"),
        ("q --questions cost --without cost", "stands in both"),
        ("q --versions 100000", "not in the range"),
        ("q --questions two_steps --versions 400", "too few to make 400 different"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(arguments, message):
    assert message in quiz(*arguments.split(), fails=True)
    assert not list(Path().rglob("*.html"))
