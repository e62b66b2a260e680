"""The chain rule, applied to a whole calculation in one sweep (lesson 12)."""

from collections.abc import Sequence

from course_lib.inputs import Slope


def backward(tape: Sequence[Sequence[tuple[int, Slope]]]) -> list[Slope]:
    """The slope of the last value of a calculation, for each of its values.

    tape[place] has a pair (source, local slope) for each earlier value that went into the value
    at that place. Here p = 3 * w, and then q = 5 * p + w:

    >>> backward([[], [(0, 3.0)], [(1, 5.0), (0, 1.0)]])
    [16.0, 5.0, 1.0]
    """
    if not tape:
        raise ValueError("The tape is empty, so there is no last value to find the slopes of.")
    slopes: list[Slope] = [0.0] * (len(tape) - 1) + [1.0]
    for place in reversed(range(len(tape))):
        for source, local_slope in tape[place]:
            if not 0 <= source < place:
                raise ValueError(f"tape[{place}] names source {source}, which is not before it.")
            slopes[source] = slopes[source] + slopes[place] * local_slope
    return slopes
