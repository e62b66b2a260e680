"""Every lesson has the same frame, and its links lead somewhere."""

import re

import pytest
from notebooks.reading import FOLD, LESSONS, NOTEBOOKS, OPTIONAL, WELCOME, name_of
from running import CHECKOUT

GAP = """\
<details class="gap" open><summary>Choose an answer to go on, or click here to skip.</summary>

<div style="height: 700px"></div>

</details>
</div>"""

each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=name_of)
each_notebook = pytest.mark.parametrize("notebook", NOTEBOOKS, ids=name_of)


def links(notebook):
    return re.findall(r"\]\(([^)#\s]+)[^)]*\)", notebook.prose)


def test_there_is_a_welcome_and_lessons_numbered_from_one():
    assert LESSONS
    assert [notebook.number for notebook in NOTEBOOKS] == list(range(len(NOTEBOOKS)))


@each_lesson
def test_opens_with_a_question_and_objectives(lesson):
    opening = lesson.stored.cells[0].source
    assert opening.startswith(f"# Lesson {lesson.number}: ")
    assert "?" in opening
    assert "By the end you can" in opening


@each_lesson
def test_ends_with_summary_and_notation(lesson):
    assert lesson.prose.index("\n## Summary\n") < lesson.prose.index("\n## Notation\n")
    assert "| Symbol | Meaning | Python name |" in lesson.prose.partition("\n## Notation\n")[2]


@each_lesson
def test_exercises_are_numbered_and_each_has_a_check(lesson):
    numbers = re.findall(r"^### Exercise (\S+): ", lesson.prose, re.MULTILINE)
    assert len(numbers) >= 2
    assert numbers == [f"{lesson.number}.{k + 1}" for k in range(len(lesson.answers))]


@each_lesson
def test_each_prediction_has_one_right_option_and_explains_them_all(lesson):
    right_letters = set()
    for cell in lesson.predictions:
        options = [fold for fold in FOLD.findall(cell.source) if re.match(r"[A-Z]\. ", fold[0])]
        assert len(options) >= 2, cell.id
        assert [title[0] for title, _ in options] == list("ABCDE"[: len(options)]), cell.id
        for _, body in options:
            assert re.match(r"\s*\*\*(Right|Not quite)\.\*\* \S", body), cell.id
        right = [title[0] for title, body in options if "**Right.**" in body]
        assert len(right) == 1, cell.id
        right_letters.update(right)
    assert len(right_letters) >= 2, "ask several questions, and vary the right letter"


@each_notebook
def test_a_screen_of_space_follows_each_prediction(notebook):
    for sitting in notebook.sittings:
        assert "\nstart_lesson()" in sitting.code
    for cell in notebook.predictions:
        assert cell.source.startswith('<div class="predict">\n\n**Predict.**'), cell.id
        assert cell.source.endswith(GAP), cell.id
        assert cell.metadata.get("editable") is False, "or a double click shows the answers"


@each_notebook
def test_a_sitting_that_offers_a_hint_imports_it(notebook):
    """The call is a comment until the learner wants it, so no run of the lesson would notice."""
    for sitting in notebook.sittings:
        before, offer, _ = sitting.code.partition("# hint(")
        assert not offer or "import check, hint" in before


@each_notebook
def test_no_alt_text_stands_in_the_code(notebook):
    assert not re.search(r"\balt=", notebook.code)


@each_lesson
def test_optional_sections_come_last_so_that_nothing_needs_them(lesson):
    assert "\n## Notation\n" in lesson.core.prose
    after_the_core = lesson.prose.removeprefix(lesson.core.prose)
    headings = re.findall(r"^## .*", after_the_core, re.MULTILINE)
    assert [heading for heading in headings if not heading.startswith(OPTIONAL)] == []
    assert OPTIONAL not in lesson.core.prose, "start a cell with the heading"


def test_picking_the_longest_option_is_usually_wrong():
    cells = [cell for lesson in LESSONS for cell in lesson.predictions]
    questions = [FOLD.findall(cell.source)[:-1] for cell in cells]  # the last fold is the gap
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
    assert f"{following.name}.ipynb" in links(lesson.core)


def test_the_syllabus_links_every_lesson_and_assignment():
    assignments = [
        path.relative_to(CHECKOUT / "source") for path in CHECKOUT.glob("source/*/*.ipynb")
    ]
    expected = {f"{lesson.name}.ipynb" for lesson in LESSONS}
    expected |= {f"../assignments/{path.as_posix()}" for path in assignments}
    assert set(links(WELCOME)) == expected | {"../docs/glossary.md", "start_zh.md"}
