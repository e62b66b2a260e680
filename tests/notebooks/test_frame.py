"""Every lesson has the same frame, and its links lead somewhere."""

import re

import pytest
from notebooks.reading import FOLD, LESSONS, NOTEBOOKS, WELCOME, name_of
from running import CHECKOUT

each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=name_of)
each_notebook = pytest.mark.parametrize("notebook", NOTEBOOKS, ids=name_of)


def links(notebook):
    return re.findall(r"\]\(([^)#\s]+)[^)]*\)", notebook.prose)


def test_there_is_a_welcome_and_ten_lessons():
    assert [notebook.number for notebook in NOTEBOOKS] == list(range(11))


@each_lesson
def test_opens_with_a_question_objectives_and_minutes(lesson):
    opening = lesson.stored.cells[0].source
    assert opening.startswith(f"# Lesson {lesson.number}: ")
    assert "?" in opening
    assert "By the end you can" in opening
    assert 20 <= int(re.search(r"(\d+) minutes", opening)[1]) <= 40


@each_lesson
def test_ends_with_summary_and_notation(lesson):
    assert lesson.prose.index("\n## Summary\n") < lesson.prose.index("\n## Notation\n")
    assert "| Symbol | Meaning | Python name |" in lesson.prose.partition("\n## Notation\n")[2]


@each_lesson
def test_exercises_are_numbered_and_each_has_a_check(lesson):
    numbers = re.findall(r"^### Exercise (\S+): ", lesson.prose, re.MULTILINE)
    assert len(numbers) >= 2
    assert numbers == [f"{lesson.number}.{k + 1}" for k in range(len(lesson.exercises))]


@each_lesson
def test_each_prediction_has_one_right_option_and_explains_them_all(lesson):
    questions = [cell for cell in lesson.cells("markdown") if "**Predict.**" in cell.source]
    right_letters = set()
    for cell in questions:
        options = [fold for fold in FOLD.findall(cell.source) if re.match(r"[A-Z]\. ", fold[0])]
        assert len(options) >= 2, cell.id
        assert [title[0] for title, _ in options] == list("ABCDE"[: len(options)]), cell.id
        for _, body in options:
            assert re.match(r"\s*\*\*(Right|Not quite)\.\*\* \S", body), cell.id
        right = [title[0] for title, body in options if "**Right.**" in body]
        assert len(right) == 1, cell.id
        right_letters.update(right)
    assert len(right_letters) >= 2, "ask several questions, and vary the right letter"


def test_picking_the_longest_option_is_usually_wrong():
    cells = [cell for lesson in LESSONS for cell in lesson.cells("markdown")]
    questions = [FOLD.findall(cell.source) for cell in cells if "**Predict.**" in cell.source]
    longest = [max(options, key=lambda option: len(option[0])) for options in questions]
    assert sum("**Right.**" in body for _, body in longest) < len(questions) / 2


@each_notebook
def test_folds_and_formulas_are_closed(notebook):
    for cell in notebook.cells("markdown"):
        folds = FOLD.findall(cell.source)
        assert len(folds) == cell.source.count("<details") == cell.source.count("</details>")
        # Without the blank line, the markdown inside a fold is shown raw.
        assert all(body.startswith("\n\n") for _, body in folds), cell.id
        for paragraph in re.sub(r"`+[^`]*`+|\\\$", "", cell.source).split("\n\n"):
            assert paragraph.count("$") % 2 == 0, f"a stray dollar sign in {cell.id}"


@each_notebook
def test_links_lead_to_files(notebook):
    for link in links(notebook):
        # What a workspace holds in assignments/, the checkout holds in release/.
        path = CHECKOUT / "notebooks" / link.replace("../assignments/", "../release/")
        assert link.startswith("https://") or path.exists(), link


@pytest.mark.parametrize("lesson", LESSONS[:-1], ids=name_of)
def test_links_to_the_next_lesson(lesson):
    following = LESSONS[LESSONS.index(lesson) + 1]
    assert f"{following.name}.ipynb" in links(lesson)


def test_the_syllabus_links_every_lesson_and_assignment():
    assignments = [
        path.relative_to(CHECKOUT / "source") for path in CHECKOUT.glob("source/*/*.ipynb")
    ]
    expected = {f"{lesson.name}.ipynb" for lesson in LESSONS}
    expected |= {f"../assignments/{path.as_posix()}" for path in assignments}
    assert set(links(WELCOME)) == expected
