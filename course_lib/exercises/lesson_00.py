"""The warm-up exercise of the welcome page."""

from course_lib.checker import Exercise, Mistake, solved


def _in_thousands(dollars: float) -> float:
    return dollars / 1000


EXERCISES = [
    Exercise(
        name="in_thousands",
        section="Welcome: Exercises, checks and hints",
        parameters=("dollars",),
        cases=solved(_in_thousands, [(250_000,), (412_345,), (999.99,)]),
        library_version=_in_thousands,
        mistakes=[
            Mistake(
                "multiplied instead of divided",
                "You multiplied by 1000. Counted in thousands, the number should get smaller.",
                lambda right, dollars: dollars * 1000,
            ),
            Mistake(
                "not converted",
                "Your result is still in dollars.",
                lambda right, dollars: dollars,
            ),
        ],
        hints=(
            "Ask how many times a thousand dollars fits into the price.",
            "thousands = dollars ÷ 1000",
            "One line, indented like the one that it replaces:\n    return ... / ...",
        ),
    ),
]
