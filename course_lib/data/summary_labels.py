"""A row that calls itself a total or an average is no house, whatever its numbers are."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from course_lib.data.numerals import read_number
from course_lib.inputs import Array

# As spreadsheets and their users write them. Only the second kind can describe a house, too.
TOTALS = """total totals subtotal subtotals sum sums summary totale totali totaux totales totaal
totalt subtotaal summe gesamt insgesamt gesamtsumme zwischensumme gesamtergebnis somme suma soma
somma summa razem celkem összesen toplam итого итог всего сумма
合计 总计 小计 总和 合計 総計 總計 小計 합계 총계 소계"""
STATISTICS = """average averages avg mean median min minimum max maximum count std stdev stddev
deviation mittelwert durchschnitt anzahl moyenne médiane promedio media média mediana gemiddelde
średnia среднее медиана 平均 平均值 平均値 中位数 中央値 평균"""
FILLERS = """of the all for per grand sub overall standard dev running value values house houses
sale sales price prices rows général general geral sous"""
TOTAL_WORDS, FILLER_WORDS = set(TOTALS.split()), set(FILLERS.split())
SUMMARY_WORDS = TOTAL_WORDS | set(STATISTICS.split())
WORD = re.compile(r"[^\W\d_]+")


def mentions_a_summary(text: str) -> bool:
    """Quickly, for a whole file. Without its numbers, little is left of it."""
    pieces = text.encode().translate(bytes.maketrans(b",;|", b"   "), b"0123456789.-").split()
    return not SUMMARY_WORDS.isdisjoint(words_in(b" ".join(set(pieces)).decode()))


def labelled_rows(header: Sequence[str], rows: Sequence[Sequence[str]], target: Array) -> list[int]:
    """The indices of the rows whose label says that they summarise others.

    "Average" can be a house's condition and "Max" its seller. So such a word counts only where
    it stands alone, or where the rest of the row is not like a house's either.
    """
    uses = Counter(cell for row in rows for cell in row)
    labels = {cell: words for cell in uses if _opens_or_ends_as_summary(words := words_in(cell))}
    suspects = {i: row for i, row in enumerate(rows) if not labels.keys().isdisjoint(row)}
    if len(suspects) in (0, len(rows)):
        return []
    houses = [i for i in range(len(rows)) if i not in suspects]
    always_filled = [c for c in range(len(header)) if all(_has(rows[i], c) for i in houses)]
    largest = abs(target[houses]).max()
    found = []
    for i, row in suspects.items():
        label = next(cell for cell in row if cell in labels)
        headings = (name for name, cell in zip(header, row, strict=False) if cell != label)
        plain = {
            *SUMMARY_WORDS,
            *FILLER_WORDS,
            *words_in(" ".join(headings)),
        }  # as in "Sum of area"
        is_total = not TOTAL_WORDS.isdisjoint(labels[label])
        is_bare = all(plain.issuperset(words_in(cell)) for cell in row if _is_text(cell))
        has_gap = not all(_has(row, column) for column in always_filled)
        is_enormous = is_total and abs(target[i]) > largest
        if has_gap or is_enormous or (is_bare and (is_total or uses[label] == 1)):
            found.append(i)
    return found


def words_in(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def _opens_or_ends_as_summary(words: Iterable[str]) -> bool:
    """As "Total sales", "North Total" and "Overall average price" do."""
    telling = [word for word in words if word not in FILLER_WORDS]
    return not SUMMARY_WORDS.isdisjoint(telling[:1] + telling[-1:])


def _is_text(cell: str) -> bool:
    return not (read_number(cell, ".") or read_number(cell, ","))


def _has(row: Sequence[str], column: int) -> bool:
    return column < len(row) and bool(row[column].strip())
