"""Copies are found and honest work is not, on seeds that the thresholds were not set on."""

import random
import runpy
from types import SimpleNamespace

import pytest
from running import CHECKOUT

from course_tools.copying.likeness import find_likenesses
from course_tools.copying.phrases import phrases

bench = SimpleNamespace(**runpy.run_path(str(CHECKOUT / "benchmarks/copying.py")))
FREE = bench.BANK["free"]["answers"]


def simulated(size, seed=500):
    rng = random.Random(seed)
    return [bench.honest(rng) for _ in range(size)]


@pytest.mark.parametrize("size", [0, 1, 2, 12, 150])
def test_an_honest_class_gives_no_pairs(size):
    assert bench.pointed_out(simulated(size)) == set()


@pytest.mark.parametrize("size", [2, 5, 100])
def test_the_same_short_right_answers_are_no_evidence(size):
    (work,) = simulated(1)
    work["written"] = "The points are not on a line, so the cost cannot be 0."
    assert bench.pointed_out([work] * size, key=work) == set()


def test_a_copied_answer_is_found_and_only_its_words_are_marked():
    works = simulated(30)
    works[3]["written"], works[8]["written"] = FREE[6], f"My own start. {FREE[6].upper()} My end."
    (found,) = find_likenesses(works, bench.IS_CODE, [], {})
    ((start, end),) = found.shared["written"][1]
    assert (found.first, found.second) == (3, 8)
    assert works[8]["written"][start:end] == FREE[6].upper()


def test_a_large_ring_does_not_hide_itself_or_flood_the_list():
    works = simulated(40)
    for work in works[:15]:
        work["written"] = FREE[6]
    pairs = bench.pointed_out(works)
    assert len(pairs) == 14 and {each for pair in pairs for each in pair} == set(range(15))


def test_quoting_the_course_is_no_evidence():
    works = simulated(30)
    works[0]["written"] = works[1]["written"] = FREE[6]
    assert find_likenesses(works, bench.IS_CODE, phrases(FREE[6], False), {}) == []


def test_holders_of_the_key_are_named_once_each_however_many():
    works = simulated(20)
    for work in works[:12]:
        work["written"] = bench.reworded(FREE[6], random.Random(1), 0.1)
    assert bench.pointed_out(works, key={"written": FREE[6]}) == {(n, None) for n in range(12)}


def test_writing_without_spaces():
    rng = random.Random(0)
    texts = ["".join(chr(0x4E00 + rng.randrange(500)) for _ in range(150)) for _ in range(20)]
    texts[5] = f"我{texts[2]}"
    assert bench.pointed_out([{"written": text} for text in texts]) == {(2, 5)}
