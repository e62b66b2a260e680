"""The glossary keeps up with the lessons."""

import re

import pytest
from notebooks.reading import LESSONS, name_of
from running import CHECKOUT

TEXT = (CHECKOUT / "docs" / "glossary.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| (.+?) \| (.+?) \|", TEXT[TEXT.index("\n## Lesson") :], re.MULTILINE)
WORDS = {word.lower() for words, _ in ROWS for word in words.split(", ")}

# In bold for emphasis, or another form of a word that is there.
NOT_TERMS = {"against", "uphill", "good", "too small", "too large", "same place", "nine million"}
NOT_TERMS |= {"dollars", "in dollars", "square feet", "square metres", "flat", "transposing"}


def test_every_word_is_given_in_chinese():
    assert len(ROWS) > 100
    assert {words for words, chinese in ROWS if not re.search("[一-鿿]", chinese)} == {"Word"}


@pytest.mark.parametrize("lesson", LESSONS, ids=name_of)
def test_every_new_word_of_a_lesson_is_there(lesson):
    bold = re.findall(r"\*\*(.+?)\*\*", lesson.prose)
    terms = {text for text in bold if re.fullmatch(r"[a-z][a-z-]+( [a-z-]+)?", text)} - NOT_TERMS
    assert {term for term in terms if not {term, term[:-1]} & WORDS} == set()
