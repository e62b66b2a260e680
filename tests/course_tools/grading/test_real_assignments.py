"""The corpus of answers through the real grader: the pipe changes no verdict and no diagnosis."""

from itertools import zip_longest

import pytest
from source.corpus import ANSWERS
from source.marking import NOTEBOOKS, tasks
from two_exercises import Classroom


def notebook_with(room, answers):
    notebook = room.notebook({})
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["metadata"]["nbgrader"]["grade_id"], cell["source"])
    return notebook


@pytest.mark.parametrize("assignment", [path.stem for path in NOTEBOOKS])
def test_right_answers_earn_everything_and_mistakes_are_named(module_course, assignment):
    room = Classroom(module_course, name=assignment)
    names = [name for name, task in tasks().items() if task.assignment == assignment]
    columns = [[answer for answer in ANSWERS if answer.exercise == name] for name in names]
    for number, row in enumerate(zip_longest(*columns)):  # one answer to each exercise
        answers = [answer for answer in row if answer]
        notebook = notebook_with(room, {answer.exercise: answer.source for answer in answers})
        explains = number % 4 == 0  # that is slow, and tests/source names every mistake
        record = room.explained(notebook) if explains else room.grade(notebook).record
        verdicts = record.verdicts.values()
        for answer in answers:
            failed = [v for v in verdicts if v.exercise == answer.exercise and not v.points]
            assert bool(failed) != answer.right, answer.source
            if answer.mistake and explains:
                assert answer.mistake in {v.mistake or v.outcome for v in failed}, answer.source
