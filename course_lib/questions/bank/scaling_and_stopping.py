"""Questions on lesson 7."""

import numpy as np

from course_lib import Scaler, curvatures
from course_lib.questions import Question, several
from course_lib.questions.whole_roots import with_a_whole_root

SCALED_LINE = {
    "mean": range(30, 130, 10),
    "std": [4, 5, 8, 20, 25],
    "w": range(2, 10),
    "w_z": lambda w, std: w * std,
    "b_z": range(210, 600, 10),
    "line": lambda mean, std, w_z, b_z: Scaler(mean, std).unscale(w_z, b_z),
}
THE_SCALED_LINE = (
    r"A feature has mean $\mu = @mean$ and standard deviation $\sigma = @std$. On the standardised "
    "feature, the best line has $w_z = @w_z$ and $b_z = @b_z$."
)
VALLEY = {
    "gentle": [0.02, 0.04, 0.05, 0.1, 0.2, 0.25, 0.4, 0.5],
    "steep": [2.5, 4, 5, 8, 10, 12.5, 20, 25, 40, 50],
    "m": range(20, 100, 5),
    "found": lambda gentle, steep: curvatures(np.diag(np.sqrt([2 * gentle, 2 * steep]))),
}
THE_VALLEY = "On @m examples, a cost has curvature @gentle along its valley, and @steep across it."

QUESTIONS = [
    Question(
        "standard_deviation",
        section="Standardising",
        numbers={
            "mean": range(20, 99),
            "d": with_a_whole_root(6, centred=True),
            "x": lambda mean, d: mean + d,
            "variance": lambda x: x.var(),
        },
        text="A feature has the values $@x$. What is its standard deviation, as `np.std` gives it?",
        answer=lambda x: Scaler.fit(x).std,
        working="The mean is @mean, and the values lie $@d$ from it. The mean of the squares of "
        "those is @variance, and its root is @answer.",
        mistakes={
            "That is the mean squared distance. Take its root.": lambda variance: variance,
            "You divided by $m - 1$. `np.std` divides by $m$.": lambda x: x.std(ddof=1),
            "You took the mean distance without squaring.": lambda d: abs(d).mean(),
            "You did not divide the sum of the squares by $m$.": lambda d: np.sqrt(d @ d),
        },
    ),
    Question(
        "standardise",
        section="Standardising",
        numbers={
            "mean": range(70, 200, 10),
            "std": [4, 8, 12, 16, 20],
            "z": [-2.5, -2.25, -1.75, -1.5, -1.25, -0.75, -0.5, -0.25],
            "x": lambda mean, std, z: mean + z * std,
        },
        text=r"A feature has mean $\mu = @mean$ and standard deviation $\sigma = @std$. What does "
        "the value $x = @x$ become when it is standardised?",
        answer=lambda x, mean, std: Scaler(mean, std).transform([x])[0],
        working="Subtract the mean, and then divide: $(@x - @mean) / @std = @answer$.",
        mistakes={
            "You took the value from the mean. Below the mean, $z$ is negative.": lambda z: -z,
            r"You did not divide by $\sigma$.": lambda x, mean: x - mean,
            "You did not subtract the mean.": lambda x, std: x / std,
            "You divided only the mean. Subtract first.": lambda x, mean, std: x - mean / std,
        },
    ),
    Question(
        "weight_in_the_data_s_units",
        section="Converting back",
        numbers=SCALED_LINE,
        text=f"{THE_SCALED_LINE} What is the weight $w$ in the feature's own units?",
        answer=lambda line: line[0],
        working=r"$w_z$ is the rise for one standard deviation, which is @std units. So $w = w_z / "
        r"\sigma = @w_z / @std = @answer$.",
        mistakes={
            r"You multiplied by $\sigma$. Divide by it.": lambda w_z, std: w_z * std,
            "You divided by the mean, which only slides the line.": lambda w_z, mean: w_z / mean,
            "You converted $w_z$ as if it were a value of the feature.": (
                lambda w_z, mean, std: w_z * std + mean
            ),
        },
    ),
    Question(
        "bias_in_the_data_s_units",
        section="Converting back",
        numbers=SCALED_LINE,
        text=f"{THE_SCALED_LINE} What is the bias $b$ in the feature's own units?",
        answer=lambda line: line[1],
        working="First $w = @w_z / @std = @w$. Then $b_z$ is the prediction at the mean, so go "
        r"back from there to 0: $b = @b_z - @w \times @mean = @answer$.",
        mistakes={
            "The bias changes too: $b_z$ is the prediction at the mean, not at 0.": lambda b_z: b_z,
            r"You added $w \mu$. Subtract it.": lambda b_z, w, mean: b_z + w * mean,
            "You used $w_z$. Convert the weight first.": lambda b_z, w_z, mean: b_z - w_z * mean,
        },
        keep=lambda line: line[1] > 0,
    ),
    Question(
        "limit_in_a_valley",
        section="safe rate",
        numbers=VALLEY,
        text=f"{THE_VALLEY} Above what learning rate does descent diverge?",
        answer=lambda found: 2 / found[1],
        working="The steepest direction sets the limit: $2 / @steep = @answer$.",
        mistakes={
            "You used the gentle curvature. The steep one fails first.": lambda gentle: 2 / gentle,
            "That is $1 / c$. The limit is twice that.": lambda steep: 1 / steep,
            "You divided the curvature by 2. Divide 2 by it.": lambda steep: steep / 2,
        },
    ),
    Question(
        "condition_number",
        section="condition number",
        numbers=VALLEY,
        text=f"{THE_VALLEY} What is its condition number?",
        answer=lambda found: found[1] / found[0],
        working="Divide the steepest curvature by the gentlest: $@steep / @gentle = @answer$. The "
        "larger this is, the more steps a run needs.",
        mistakes={
            "You divided the gentle one by the steep one.": lambda answer: 1 / answer,
            "You subtracted. It is their ratio that counts.": lambda steep, gentle: steep - gentle,
            "That is the limit on the rate.": lambda steep: 2 / steep,
        },
    ),
    Question(
        "when_to_stop",
        section="When to stop",
        numbers={
            "first": range(20, 95),
            "steps": lambda first: first + np.arange(6),
            "for_w": lambda random: several(6, range(1, 60), rising=True)(random)[::-1] / 100,
            "for_b": lambda random: -several(6, range(5, 99), rising=True)(random)[::-1] / 100,
            "tolerance": [0.2, 0.25, 0.3, 0.4],
            "w_level": lambda steps, for_w, tolerance: steps[np.argmax(for_w < tolerance)],
            "b_level": lambda steps, for_b, tolerance: steps[np.argmax(-for_b < tolerance)],
        },
        text="A run stops as soon as every slope is within a tolerance of @tolerance of zero. At "
        "steps $@steps$, the slope for $w$ is $@for_w$, and the slope for $b$ is $@for_b$. At "
        "which step does it stop?",
        answer=lambda w_level, b_level: max(w_level, b_level),
        working="Look at the sizes, without their signs. The slope for $w$ is small enough from "
        "step @w_level on, but the slope for $b$ only from step @answer.",
        mistakes={
            "Only the slope for $w$ is small by then. A negative slope is not level either.": (
                lambda w_level: w_level
            ),
            "One slope is then still just outside the tolerance.": lambda answer: answer - 1,
        },
        keep=lambda first, w_level, b_level, for_w, for_b, tolerance: (
            first < w_level < b_level and tolerance not in [*for_w, *-for_b]
        ),
    ),
]
