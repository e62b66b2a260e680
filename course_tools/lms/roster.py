"""The students in a sheet, and which of them the name of a file or folder means."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from course_lib.data.summary_labels import FILLER_WORDS, SUMMARY_WORDS
from course_lib.data.tables import Row, Table
from course_tools.errors import CourseError

ID_COLUMNS = ["id", "student id", "username", "login", "SIS Login ID", "SIS User ID", "ID number"]
EMAIL_COLUMNS = ["email", "email address", "e-mail"]
NAME_COLUMNS = ["Student", "Full name", "name", "姓名", "氏名", "이름", "ФИО"]
WHO_COLUMNS = [*ID_COLUMNS, *EMAIL_COLUMNS, *NAME_COLUMNS, "Section", "Identifier", "OrgDefinedId"]
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
LABELS = SUMMARY_WORDS - {"max", "min", "soma", "suma"}  # which are given names too
IN_LABELS = LABELS | FILLER_WORDS | {"class", "students", "points", "score"}
ALPHABETIC = r"0-9a-z\u00df-\u052f\u1e00-\u1fff"  # scripts that put spaces between words
WORD = re.compile(rf"[{ALPHABETIC}]+|[^\W_{ALPHABETIC}]+")
MOST_WORDS = 8  # in a login or a name

Words = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Student:
    id: str  # nbgrader's id: the same in every assignment
    name: str
    row: Row
    number: str = ""  # what the LMS calls the student in the file names of this download
    email: str = ""
    logins: tuple[str, ...] = ()

    @property
    def all_logins(self) -> set[str]:
        return {self.id, self.email, self.email.partition("@")[0], *self.logins} - {""}

    @property
    def name_both_ways(self) -> list[str]:
        last, _, first = self.name.partition(",")
        return [f"{last}{first}", f"{first} {last}".strip()]


@dataclass(frozen=True)
class Roster:
    table: Table
    students: list[Student]

    @cached_property
    def by_number(self) -> dict[str, Student]:
        return {student.number: student for student in self.students if student.number}

    def with_login(self, login: str) -> list[Student]:
        return self._by_login.get(login.casefold(), [])

    def with_name(self, name: str) -> list[Student]:
        """A name may have lost all its accents, but one with other accents is another name."""
        return [
            student
            for student in self._by_name.get(name_key(name), [])
            if name.isascii()
            or student.name.isascii()
            or _letters(name) in map(_letters, student.name_both_ways)
        ]

    def called(self, label: str) -> list[Student]:
        """Those whom the whole label could mean: by id, login or address, and else by name."""
        return self.with_login(label) or self.with_name(label)

    def mentioned(self, label: str) -> list[Student]:
        """As `called`, or else those whose id or login is a word of it: 2024001_张三."""
        if students := self.called(label):
            return students
        words = words_in(label)
        runs = list(runs_in(words))
        named = [each for a, b in runs for each in self.with_name(" ".join(words[a:b]))]
        hits = [(a, b) for a, b in runs if words[a:b] in self._by_words]
        found = [
            student
            for a, b in hits
            if not any(c <= a and b <= d and (c, d) != (a, b) for c, d in hits)  # ann in ann.lee
            for student in self._by_words[words[a:b]]
            if student in named or is_distinctive(words[a:b], at_start=a == 0)
        ]
        # One student's id with another's name is a slip in one of the two.
        others = [] if not found or set(found) & set(named) else named
        return list(dict.fromkeys(found + others))

    @cached_property
    def _by_login(self) -> dict[str, list[Student]]:
        return _index((x.casefold(), each) for each in self.students for x in each.all_logins)

    @cached_property
    def _by_words(self) -> dict[Words, list[Student]]:
        return _index((words_in(x), each) for each in self.students for x in each.all_logins)

    @cached_property
    def _by_name(self) -> dict[str, list[Student]]:
        named = [each for each in self.students if each.name not in each.all_logins]
        return _index((name_key(x), each) for each in named for x in each.name_both_ways)


def is_summary(row: Row) -> bool:
    """Whether it is a total or an average. "Mean" may be a surname, so it must stand alone."""
    words = {word for word in words_in(" ".join(row.cells)) if not word.isdigit()}
    first = set(words_in(next(filter(None, row.cells), "")))
    is_titled = first <= IN_LABELS and not first.isdisjoint({"total", "totals", "average"})
    return is_titled or (words <= IN_LABELS and not words.isdisjoint(LABELS))


def words_in(label: str) -> Words:
    return tuple(WORD.findall(unicodedata.normalize("NFKC", label).casefold()))


def runs_in(words: Words) -> Iterator[tuple[int, int]]:
    for start in range(len(words)):
        for end in range(start + 1, min(start + MOST_WORDS, len(words)) + 1):
            yield start, end


def is_distinctive(words: Words, at_start: bool) -> bool:
    """Whether these would hardly be in a file's name by chance, as the 2 of "copy (2)" is."""
    text = "".join(words)
    return len(text) >= (5 if text.isdigit() and not at_start else 3)


def name_key(name: str) -> str:
    """A name without the case, spaces, punctuation and accents that file names may lose."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def safe_id(label: str) -> str:
    """An id that is safe as a folder's name and in nbgrader's globs. No two labels share one."""
    label = unicodedata.normalize("NFC", label)
    safe = re.sub(r"[^\w.@-]+", "-", label)[:50].strip(".-")
    if safe == label and not re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", label):
        return label
    return f"{safe.replace('.', '-') or 'student'}-{hashlib.sha256(label.encode()).hexdigest()[:8]}"


def cell_of(table: Table, row: Row, *titles: str) -> str:
    column = table.find(*titles)
    return "" if column is None else row[column]


def as_typed(cell: str) -> str:
    """An id without the 2,024,001 or 2024001.0 that a spreadsheet may have made of it."""
    match = re.fullmatch(r"(\d+|[1-9]\d{0,2}(?:[,.\s'’]\d{3})+)(?:[.,]0{1,2})?", cell)
    return re.sub(r"\D", "", match[1]) if match else cell


def last_first(table: Table, row: Row) -> str:
    parts = [cell_of(table, row, "last name", "surname"), cell_of(table, row, "first name")]
    return ", ".join(filter(None, parts))


def bad_row(table: Table, row: Row, problem: str) -> CourseError:
    return CourseError(
        f"{table.name}, row {row.number}: {problem}. Correct the row, or export the sheet again."
    )


def _letters(name: str) -> str:
    decomposed = unicodedata.normalize("NFKD", name.casefold())
    return "".join(char for char in decomposed if unicodedata.category(char)[0] in "LMN")


def _index(pairs: Iterable[tuple[Any, Student]]) -> dict[Any, list[Student]]:
    index = defaultdict(list)
    for key, student in dict.fromkeys(pairs):
        if key:
            index[key].append(student)
    return dict(index)
