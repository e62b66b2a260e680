"""How improbable it is that two hand-ins share what they do.

A phrase that h of n hand-ins hold is worth log2(n / h) bits, less a toll: some phrases are shared
by chance in any pair. So what most of the class wrote, as with a short right answer, is worth
nothing. A long passage counts however many hold it, or a large ring would hide itself. One sparse
product adds up the bits for every pair at once.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree

from course_tools.copying.phrases import Phrase, Reading, phrases

TOLL = 2.5  # bits
MARGIN = 1  # bits, beyond those that the luckiest of so many pairs would have
# Phrases overlap, so one coincidence is counted once for this many. Code is far more predictable.
OVERLAP = {Reading.WORDS: 7, Reading.CODE: 40, Reading.SHAPE: 70}
PASSAGE_BITS = 1.0  # for each word by which a passage goes on
SMALLEST_CLASS = 40  # a smaller one cannot show that words are rare, though they are
KEY_SHARE, KEY_PHRASES = 0.3, 15  # of a model answer's words, to count as holding it

PROSE = Reading.WORDS, Reading.PASSAGE

Span = tuple[int, int]
Work = Mapping[str, str]  # answers, by cell


@dataclass
class Likeness:
    """`second` is None where the likeness is to the answer key."""

    first: int
    second: int | None
    bits: float
    shared: dict[str, tuple[list[Span], list[Span]]] = field(default_factory=dict)  # by cell


def find_likenesses(
    works: Sequence[Work], is_code: Mapping[str, bool], given: Collection[Phrase], key: Work
) -> list[Likeness]:
    """The most improbable first. Nothing in `given`, which all could read, is evidence."""
    public = {each.text for each in given}
    found = _holding_the_key(works, is_code, public, key)
    # The key joins the class, as code like it is evidence only if that is rare. Those who hold it
    # are alike for that reason, and are not also paired for it.
    everyone, last = [*works, key], len(works)
    holders = {each.first for each in found}
    total, weights = sparse.csr_array((last + 1, last + 1)), {}
    for cell, code in is_code.items():
        key_words = {p.text for p in phrases(key.get(cell, ""), code) if p.reading in PROSE}
        held, weights[cell] = _weigh([w.get(cell, "") for w in everyone], code, public | key_words)
        weighted = held @ sparse.diags_array(np.fromiter(weights[cell].values(), float))
        total += weighted @ held.T
    enough = MARGIN + math.log2(max(last, SMALLEST_CLASS) ** 2 / 2)
    for first, second, bits in _strongest_pairs(total, enough):
        if second != last or first not in holders:
            found.append(Likeness(first, None if second == last else second, bits))
            for cell, code in is_code.items():
                texts = everyone[first].get(cell, ""), everyone[second].get(cell, "")
                if spans := _shared(texts, code, weights[cell]):
                    found[-1].shared[cell] = spans
    holders = {each.first for each in found if each.second is None}
    found = [each for each in found if not {each.first, each.second} <= holders]
    return sorted(found, key=lambda each: -each.bits)


def _strongest_pairs(bits: sparse.csr_array, enough: float) -> list[tuple[int, int, float]]:
    """Thirty who are all alike give the 29 pairs that link them, not all 435."""
    tree = minimum_spanning_tree(-sparse.triu(bits.multiply(bits > enough), k=1)).tocoo()
    pairs = zip(tree.row.tolist(), tree.col.tolist(), tree.data.tolist(), strict=True)
    return [(min(first, second), max(first, second), -cost) for first, second, cost in pairs]


def _weigh(
    answers: list[str], is_code: bool, public: set[str]
) -> tuple[sparse.csr_array, dict[str, float]]:
    """Who holds which of the phrases that are evidence, and each one's bits."""
    holders: dict[str, list[int]] = {}
    readings = {}
    for row, answer in enumerate(answers):
        for text, reading in {each.text: each.reading for each in phrases(answer, is_code)}.items():
            holders.setdefault(text, []).append(row)
            readings[text] = reading
    count, bits = sum(map(bool, answers)), {}
    for text, rows in holders.items():
        if (
            len(rows) > 1
            and text not in public
            and (worth := _bits(readings[text], len(rows), count)) > 0
        ):
            bits[text] = worth
    rows = [row for text in bits for row in holders[text]]
    columns = [column for column, text in enumerate(bits) for _ in holders[text]]
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(answers), len(bits))), bits


def _bits(reading: Reading, holders: int, answers: int) -> float:
    if reading == Reading.PASSAGE:
        return PASSAGE_BITS
    size = max(answers, SMALLEST_CLASS) if reading == Reading.WORDS else answers
    return (math.log2(size / holders) - TOLL) / OVERLAP[reading]


def _holding_the_key(
    works: Sequence[Work], is_code: Mapping[str, bool], public: set[str], key: Work
) -> list[Likeness]:
    """The key's own words are improbable however many hand-ins hold them."""
    found: dict[int, Likeness] = {}
    for cell, code in is_code.items():
        model = key.get(cell, "")
        words = {
            each.text for each in phrases(model, code) if each.reading == Reading.WORDS
        } - public
        for row, work in enumerate(works if len(words) >= KEY_PHRASES else ()):
            held = words.intersection(each.text for each in phrases(work.get(cell, ""), code))
            if len(held) >= max(KEY_PHRASES, KEY_SHARE * len(words)):
                spans = _shared((work[cell], model), code, held)
                found.setdefault(row, Likeness(row, None, math.inf)).shared[cell] = spans or (
                    [],
                    [],
                )
    return list(found.values())


def _shared(
    texts: tuple[str, str], is_code: bool, evidence: Collection[str]
) -> tuple[list[Span], list[Span]] | None:
    first, second = (phrases(text, is_code) for text in texts)
    both = {each.text for each in first if each.text in evidence} & {each.text for each in second}
    return (_spans(first, both), _spans(second, both)) if both else None


def _spans(found: Sequence[Phrase], wanted: set[str]) -> list[Span]:
    spans: list[Span] = []
    for start, end in sorted((each.start, each.end) for each in found if each.text in wanted):
        if spans and start <= spans[-1][1] + 1:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans
