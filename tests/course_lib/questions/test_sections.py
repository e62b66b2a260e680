"""The bank and the lessons' text, held together."""

import pkgutil
from pathlib import Path

import pytest

from course_lib.questions import bank
from course_lib.questions.lessons import lessons_in

LESSONS = lessons_in(Path(__file__).parents[3] / "notebooks")[1:]


def test_every_file_of_the_bank_has_its_lesson():
    files = {module.name for module in pkgutil.iter_modules(bank.__path__)}
    assert files == {lesson.name for lesson in LESSONS}


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_every_question_leads_to_a_section_that_is_not_optional(lesson):
    assert len(lesson.questions) >= 4
    assert not {q.name: q.section for q in lesson.questions if not lesson.section_of(q)}
