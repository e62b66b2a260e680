"""Damaged notebooks and files earn exactly what their answers earn."""

import copy
import json
import random

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell
from small_assignment import cell as labelled
from two_exercises import RIGHT, WRONG, Classroom, add, find, points, source_cells

from course_tools.submissions.read import MOST_CELLS

OUTPUT, COST = RIGHT


def stripped(notebook):
    for cell in notebook["cells"]:
        cell["metadata"] = {}
        cell.pop("id", None)
    return notebook


def duplicate(notebook, name, source=None, after=None):
    twin = copy.deepcopy(find(notebook, name))
    twin |= {"id": "copy", "source": source or twin["source"]}
    return add(notebook, after or name, twin)


def test_right_wrong_and_untouched(room):
    assert room.score(room.notebook()) == 10
    assert room.score(room.notebook(WRONG)) == 0
    assert room.score(room.notebook(compute_cost=WRONG[COST])) == 5
    untouched = room.grade(room.notebook({}))
    assert {v.outcome for v in untouched.record.verdicts.values()} == {"not started"}
    assert untouched.blank == {OUTPUT, COST, "why"}
    assert untouched.record.repairs == []


@pytest.mark.parametrize("after", [COST, "end"])
def test_of_two_copies_the_last_above_the_tests_counts_and_a_better_one_is_suggested(room, after):
    stub = find(room.released, COST)["source"]
    assert (
        room.score(duplicate(room.notebook(RIGHT, **{COST: WRONG[COST]}), COST, RIGHT[COST], after))
        == 10
    )
    graded = room.grade(duplicate(room.notebook(), COST, WRONG[COST], after))
    assert points(graded) == 10 and bool(graded.record.doubts) == (after == COST)
    assert room.score(duplicate(room.notebook(), COST, stub, after)) == 10
    assert (
        room.score(duplicate(room.notebook(), COST, "def compute_cost(a):\n    pass", after)) == 10
    )


def delete_tests(notebook):
    notebook["cells"] = [
        c for c in notebook["cells"] if not c["id"].endswith(("visible", "hidden"))
    ]


def old_schema(notebook):
    find(notebook, COST)["metadata"]["nbgrader"]["schema_version"] = 1


def paste_foreign(notebook):
    labels = {"grade_id": "other", "solution": True, "schema_version": 3}
    cell = {"cell_type": "code", "metadata": {"nbgrader": labels}, "source": "def f():\n    pass"}
    add(notebook, COST, cell)


def nonsense_metadata(notebook):
    for cell, junk in zip(
        notebook["cells"], [None, [], {"nbgrader": 3}, {"nbgrader": {}}] * 9, strict=False
    ):
        cell["metadata"] = junk
    notebook["cells"] += [None, {}, {"source": 5}]
    notebook["metadata"] = {"kernelspec": {"name": "no-such-kernel"}}


def answers_only(notebook):
    notebook["cells"] = [
        {"cell_type": "code", "source": "\n\n".join(find(notebook, n)["source"] for n in RIGHT)}
    ]


def skip_execution(notebook):
    for cell in notebook["cells"]:
        cell["metadata"]["tags"] = ["skip-execution", "raises-exception"]


def rewrite_tests(notebook):
    for cell in notebook["cells"]:
        if cell["id"].endswith(("visible", "hidden")):
            cell["source"], cell["metadata"]["nbgrader"]["points"] = "pass", 50


DAMAGE = {
    "test duplicated": lambda notebook: duplicate(notebook, "cost_visible"),
    "tests deleted": delete_tests,
    "tests rewritten": rewrite_tests,
    "tests tagged": skip_execution,
    "old schema": old_schema,
    "metadata stripped": stripped,
    "nonsense metadata": nonsense_metadata,
    "foreign cell": paste_foreign,
    "answers only, in one cell": answers_only,
    "cells reversed": lambda notebook: notebook["cells"].reverse(),
    "answer turned into text": lambda n: find(n, COST).update(cell_type="markdown"),
    "set-up deleted": lambda notebook: notebook["cells"].remove(find(notebook, "setup")),
    "large output": lambda n: find(n, COST).update(outputs=[{"text": "x" * 30_000_000}]),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_neither_costs_nor_earns(room, damage):
    for answers, fair in [(RIGHT, 10), (WRONG, 0)]:
        notebook = room.notebook(answers)
        DAMAGE[damage](notebook)
        graded = room.grade(notebook)
        assert points(graded) == fair
        nbformat.validate(json.loads(graded.notebooks["two"]))


def test_any_mixture_of_damage(room):
    draw = random.Random(5)
    for _ in range(25):
        answers = {name: draw.choice([RIGHT, WRONG])[name] for name in RIGHT}
        notebook = room.notebook(answers)
        cells = [c for c in notebook["cells"] if c["id"] in RIGHT or draw.random() < 0.7]
        cells += copy.deepcopy(draw.sample(cells, 2))
        draw.shuffle(cells)
        stripped({"cells": draw.sample(cells, len(cells) // 2)})
        fair = sum(5 for name in RIGHT if answers[name] == RIGHT[name])
        assert room.score(notebook | {"cells": cells}) == fair


def test_repairs_are_reported(room):
    notebook = room.notebook()
    delete_tests(notebook)
    assert room.grade(notebook).record.repairs == ["missing test cells put back"]
    assert "cell labels restored" in room.grade(stripped(room.notebook())).record.repairs


def test_answer_in_a_cell_of_their_own(room):
    half = {OUTPUT: RIGHT[OUTPUT]}
    assert room.score(add(room.notebook(half), "end", RIGHT[COST])) == 10
    assert room.score(add(room.notebook(half | {COST: WRONG[COST]}), COST, RIGHT[COST])) == 10
    one_line = "compute_cost = lambda x, y, w, b: np.mean((w * x + b - y) ** 2) / 2"
    assert room.score(add(room.notebook(half), COST, one_line)) == 10


def written(graded):
    return graded.record.answers["why"]


def test_written_answer_is_found_wherever_it_was_typed(room):
    assert written(room.grade(stripped(room.notebook(why="Because.")))) == "Because."
    assert written(room.grade(add(room.notebook(), "why", "Because.", "markdown"))) == "Because."
    elsewhere = add(room.notebook(), "title", "Because.", "markdown")
    in_the_question = room.notebook(question="Why is the cost\nBecause.\nsquared?")
    as_a_comment = add(room.notebook(), "title", "# Because.")
    for notebook in (elsewhere, in_the_question, as_a_comment):
        graded = room.grade(notebook)
        assert "why" not in graded.blank  # a person will look, rather than an automatic 0
        assert "Because." in graded.notebooks["two"]


def test_pasted_cell_with_the_same_label_does_not_replace_an_answer(room):
    notebook = duplicate(room.notebook(why="Mine."), "why", "From another assignment.")
    find(notebook, "copy")["metadata"]["nbgrader"]["checksum"] = "another"
    assert written(room.grade(notebook)) == "Mine."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(room, encoding):
    text = json.dumps(room.notebook(why="Déjà vu"), ensure_ascii=False, indent=1)
    assert room.score({"two.ipynb": text.replace("\n", "\r\n").encode(encoding)}) == 10


def test_notebook_format_3(room):
    old = nbformat.writes(nbformat.reads(json.dumps(room.notebook()), 4), version=3)
    assert "worksheets" in old
    assert room.score({"two.ipynb": old}) == 10


@pytest.mark.parametrize(
    "name", ["two (1).ipynb", "Two.IPYNB", "two.ipynb.txt", "a/答え.ipynb", "x.json"]
)
def test_renamed_file(room, name):
    graded = room.grade({name: room.notebook(), "__MACOSX/._two.ipynb": "junk"})
    assert (points(graded), graded.record.repairs) == (10, [f"graded {name}"])


def test_the_file_with_work_is_graded_and_the_instructor_told(room):
    graded = room.grade({"two.ipynb": room.notebook({}), "a.ipynb": room.notebook()})
    assert (points(graded), graded.record.repairs) == (10, ["graded a.ipynb, not two.ipynb"])
    rivals = room.grade({"two.ipynb": room.notebook(WRONG), "two (1).ipynb": room.notebook()})
    assert points(rivals) == 10
    assert rivals.record.repairs == ["graded two (1).ipynb, not two.ipynb"]


def test_unreadable_work_is_never_a_mark(room):
    whole = json.dumps(room.notebook())
    other = room.notebook() | {"cells": [{"cell_type": "code", "source": "def f():\n    pass"}]}
    crowded = room.notebook() | {"cells": [{}] * (MOST_CELLS + 1)}
    for files, cause in [
        ({"two.ipynb": whole[:700]}, "is cut short"),
        ({"two.ipynb": ""}, "is empty"),
        ({"two.ipynb": "<!DOCTYPE html>"}, "is not a notebook"),
        ({"two.ipynb": "{}"}, "has no cells"),
        ({"two.ipynb": '{"a":' * 100_000}, "is cut short"),
        ({"two.ipynb": crowded}, "limit of 2000 cells"),
        ({"two.ipynb": other}, "none of this assignment's answers"),
        ({"two.pdf": "%PDF"}, "no notebook was handed in, only: two.pdf"),
        ({"two.ipynb": room.notebook({}), "two (1).ipynb": whole[:700]}, "is cut short"),
    ]:
        record = room.grade(files).record
        assert cause in record.unreadable
        assert record.verdicts == {}


def test_a_link_to_the_source_notebook_is_not_followed(room):
    from course_tools.grading.submission import grade_submission

    folder = room.hand_in({"notes.md": ""})
    (folder / "two.ipynb").symlink_to(room.course.source("two") / "two.ipynb")
    assert "no notebook" in grade_submission(room.assignment, folder, False).record.unreadable


@pytest.mark.parametrize("backup", ["two-Copy1.ipynb", "old/two.ipynb", "two_backup.ipynb"])
def test_a_backup_does_not_beat_the_real_file(room, backup):
    assert room.score({"two.ipynb": room.notebook(), backup: room.notebook(WRONG)}) == 10


def test_a_doubt_holds_a_mark_that_is_not_full(room):
    needs_a_package = {COST: f"import not_installed\n{RIGHT[COST]} * not_installed.one"}
    lesson = {"nbformat": 4, "cells": [{"cell_type": "code", "source": RIGHT[COST]}]}
    for work, doubt in [
        ({"two.ipynb": room.notebook(WRONG), "b.ipynb": room.notebook()}, "has answers too"),
        ({"two.ipynb": room.notebook({}), "two.py": RIGHT[COST]}, "two.py was handed in too"),
        (room.notebook(**needs_a_package), "not_installed, which is not installed"),
        (room.notebook(compute_cost="<<<<<<< local\n=======\n>>>>>>> remote"), "merge conflict"),
        (lesson, "may be another notebook"),
    ]:
        record = room.grade(work).record
        assert doubt in record.doubts[0].text
        assert record.verdicts[record.doubts[0].cell].outcome != "right"


def test_another_assignment_with_the_same_stub_text_is_unreadable(room):
    other = {"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "YOUR ANSWER HERE"}]}
    assert "none of this assignment's answers" in room.grade(other).record.unreadable


def test_drafts_that_python_would_not_see_do_not_count(room):
    assert (
        room.score(add(room.notebook(), COST, "def compute_cost(x, y, w, b):\n    for i in")) == 10
    )
    parked = duplicate(room.notebook(), COST, WRONG[COST])
    find(parked, "copy")["cell_type"] = "raw"
    assert room.score(parked) == 10


def test_own_cells_keep_their_place_above_a_moved_answer(room):
    notebook = room.notebook({OUTPUT: RIGHT[OUTPUT]})
    add(notebook, COST, RIGHT[COST].replace("b):", "b, two=TWO):").replace("/ 2", "/ two"))
    assert room.score(add(notebook, COST, "TWO = 2")) == 10


def test_an_earlier_releases_note_on_limits_is_not_the_students_text(room):
    notebook = room.notebook(title="# Two exercises\n\n**Limits during grading.** Other words.")
    assert "why" in room.grade(notebook).blank


def test_nor_is_a_locked_question_that_was_corrected_since(course):
    def room_asking(question):
        cells = source_cells()
        cells[8] = labelled(new_markdown_cell, question, "question")
        return Classroom(course, cells)

    notebook = room_asking("Why is the cots squared?").notebook()
    assert "why" in room_asking("Why is the cost squared?").grade(notebook).blank
