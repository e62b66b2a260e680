"""Numbers whose root mean square is whole, so that it can be found without a calculator."""

from functools import cache
from itertools import combinations_with_replacement
from random import Random

import numpy as np

from course_lib.questions.question import Formula

ROOTS = range(3, 9)


def with_a_whole_root(count: int, *, centred: bool = False) -> Formula:
    """For `numbers`: an array with two negative entries, and a mean of zero if it is `centred`."""

    def draw(random: Random) -> np.ndarray:
        found = _arrays(count, random.choice(ROOTS), centred)
        return np.array(random.sample(random.choice(found), count))

    return draw


@cache
def _arrays(count: int, root: int, centred: bool) -> list[list[int]]:
    sizes = range(1, 14)
    return [
        [-a, -b, *rest]
        for a, b in combinations_with_replacement(sizes, 2)
        for rest in combinations_with_replacement(sizes, count - 2)
        if (not centred or a + b == sum(rest))
        and a * a + b * b + sum(size * size for size in rest) == count * root * root
        and len({a, b, *rest}) > 1
    ]
