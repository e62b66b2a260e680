"""Questions on lesson 9."""

import numpy as np

from course_lib import Scaler, compute_model_output, design_matrix, one_hot
from course_lib.questions import Question, several

MODEL = {
    "area_w": range(120, 300, 20),
    "room_w": range(-45, -10, 5),
    "age_w": [-2, -3, -4],
    "w": lambda area_w, room_w, age_w: np.array([area_w, room_w, age_w]),
    "b": range(110, 200, 10),
}
THE_MODEL = "A model has the weights $@w$ for area, bedrooms and age, and the bias $b = @b$."

QUESTIONS = [
    Question(
        "prediction_from_three_features",
        section="Many features",
        numbers={**MODEL, "area": [1.5, 2.5], "rooms": [2, 3, 4], "age": [10, 20, 30]},
        text=f"{THE_MODEL} What does it predict for area @area, @rooms bedrooms and age @age?",
        answer=lambda area, rooms, age, w, b: compute_model_output([[area, rooms, age]], w, b)[0],
        working=r"Each feature has its own weight: $@area_w \times @area + @(room_w) \times @rooms "
        r"+ @(age_w) \times @age + @b = @answer$.",
        mistakes={
            "You left out the bias.": lambda answer, b: answer - b,
            "You added the bias for each feature. It is added once.": (
                lambda answer, b: answer + 2 * b
            ),
            "You dropped the weights' minus signs.": (
                lambda area, rooms, age, w, b: abs(w) @ [area, rooms, age] + b
            ),
        },
    ),
    Question(
        "others_held_still",
        section="Reading the weights",
        numbers={**MODEL, "more": [0.3, 0.4, 0.5, 0.6]},
        text=f"{THE_MODEL} An extension gives a house one more bedroom and @more more area, and "
        "leaves its age as it was. By how much does the prediction rise?",
        answer=lambda more, w: compute_model_output([[more, 1, 0]], w, 0)[0],
        working="The bedroom's weight holds for the *same* area. Here the area changes too: "
        r"$@area_w \times @more + @(room_w) \times 1 = @answer$.",
        mistakes={
            "That is one more bedroom with the area held still.": lambda room_w: room_w,
            "That is the area alone. The bedroom counts too.": lambda more, area_w: more * area_w,
            "The bias is in both predictions, so it cancels.": lambda answer, b: answer + b,
        },
        keep=lambda more, area_w, room_w: more * area_w + room_w > 0,
    ),
    Question(
        "comparable_weight",
        section="Reading the weights",
        numbers={"mean": range(30, 70, 5), "std": range(12, 30, 2), "w": [-1.5, -2.5, -3.5, -4.5]},
        text="A model's weight on age is $@w$ for each year. The ages have mean @mean and standard "
        "deviation @std. What is the weight on the standardised age, which can be compared with "
        "other features' weights?",
        answer=lambda mean, std, w: w / Scaler(mean, std).unscale(1, 0)[0],
        working=r"One standard deviation is @std years, and changes the prediction by $@w \times "
        "@std = @answer$.",
        mistakes={
            "You divided by the standard deviation. Multiply by it.": lambda w, std: w / std,
            "You multiplied by the mean. It is the spread that counts.": lambda w, mean: w * mean,
            "You standardised the weight as if it were an age.": (
                lambda w, mean, std: (w - mean) / std
            ),
        },
    ),
    Question(
        "columns_with_a_category",
        section="category",
        numbers={"m": range(200, 1000, 50), "n": range(3, 9), "k": range(12, 60)},
        text="A table of @m houses has @n numerical features, and a postcode with @k different "
        "values. Each postcode gets a column of its own. With the ones, how many columns does the "
        "design matrix have?",
        answer=lambda n, k: design_matrix(np.c_[np.ones((1, n)), one_hot([0], range(k))]).shape[1],
        working="The features, the postcodes and the ones make $@n + @k + 1 = @answer$.",
        mistakes={
            "You left out the column of ones.": lambda n, k: n + k,
            "You gave the postcode one column, as if it were a quantity.": lambda n: n + 2,
            "You kept the postcode's own column. The new ones replace it.": lambda n, k: n + k + 2,
        },
    ),
    Question(
        "effect_on_a_log_price",
        section="log",
        numbers={
            "price": range(110, 500, 10),
            "factors": several(2, [2, 3, 4, 5]),
            "w": lambda factors: np.log(factors).round(2),
        },
        text="A model predicts the log of the price. A waterfront has the weight @w[0], which is "
        r"$\log(@factors[0])$, and a good postcode has @w[1], which is $\log(@factors[1])$. A "
        "house with neither is priced at @price. What is the same house's price with both?",
        answer=lambda price, factors: np.exp(np.log(price) + np.log(factors).sum()),
        working=r"Adding to the log multiplies the price: $@price \times @factors[0] \times "
        "@factors[1] = @answer$.",
        mistakes={
            "You added the weights to the price. They add to its log.": (
                lambda price, w: price + w.sum()
            ),
            "You added the two factors. They multiply.": (
                lambda price, factors: price * factors.sum()
            ),
            "You multiplied by the weights, without undoing the log.": (
                lambda price, w: price * w.sum()
            ),
        },
    ),
    Question(
        "slope_with_a_product",
        section="product",
        numbers={
            "w": several(2, range(20, 100, 10)),
            "both": range(11, 20),
            "grade": range(5, 10),
            "area": [2, 3, 4],
        },
        text="A model has the weight @w[0] on area, @w[1] on grade, and @both on a column that "
        "holds area times grade. A house has area @area and grade @grade. By how much does one "
        "more unit of area raise its prediction?",
        answer=lambda w, both, grade: compute_model_output([[1, 0, grade]], [*w, both], 0)[0],
        working="The area rises by 1, so the product rises by the grade: "
        r"$@w[0] + @both \times @grade = @answer$.",
        mistakes={
            "You left out the product, which changes with the area.": lambda w: w[0],
            "The product rises by the grade, and not by 1.": lambda w, both: w[0] + both,
            "The product rises by the grade, and not by the area.": (
                lambda w, both, area: w[0] + both * area
            ),
        },
    ),
]
