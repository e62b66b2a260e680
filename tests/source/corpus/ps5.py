from source.corpus.answer import Answers

forecast = Answers(
    "forecast(past, coming)",
    """
    def table(d):
        t = d[:, 8]
        return np.c_[d[:, [2, 10, 11]], t, t**2, d[:, [1]] == [2, 3, 4], d[:, [7]] == [2, 3]]
    w, b = least_squares(table(past), past[:, 14])
    return table(coming) @ w + b
    """,
    above="from course_lib import least_squares\n",
)
FIT = "w, b = least_squares(table(past), past[:, 14])"
forecast.right(
    "a loop of its own",
    FIT,
    "mu, sigma = table(past).mean(0), table(past).std(0)\n"
    "Z, w, b = (table(past) - mu) / sigma, 0 * mu, past[:, 14].mean()\n"
    "for _ in range(2000):\n"
    "    w = w - 0.3 * Z.T @ (Z @ w + b - past[:, 14]) / len(Z)",
    "return table(coming)",
    "return (table(coming) - mu) / sigma",
)
forecast.right(
    "the log of the rentals", "past[:, 14]", "np.log(past[:, 14])",
    "table(coming) @ w + b", "np.exp(table(coming) @ w + b)",
    "d[:, [1]] == [2, 3, 4]", "d[:, 0], d[:, 0] * t", "[2, 10, 11]", "[10, 11]",
)  # fmt: skip
forecast.right(
    "pandas and scikit-learn",
    """
    import pandas as pd
    from sklearn.linear_model import LinearRegression
    days = pd.DataFrame(np.vstack([past, coming]), columns=list("abcdefghijklmno"))
    x = pd.get_dummies(days[list("bchikl")], columns=["b", "h"], drop_first=True, dtype=float)
    x["bend"] = x["i"] ** 2
    model = LinearRegression().fit(x[: len(past)], days["o"][: len(past)])
    return pd.Series(model.predict(x[len(past) :]))
    """,
)
forecast.named("nan in the forecasts", "[2, 10, 11]", "[12, 13]")
forecast.named("nan in the forecasts", "[2, 10, 11]", "[2, 10, 11, 13]")
forecast.named("nan in the forecasts", "return coming[:, 14]")
forecast.named("not one number for each coming day", "table(coming)", "table(past)")
forecast.named("not one number for each coming day", "@ w", "@ w[:, None]")
forecast.named("no better than the baseline", "past[:, 14]", "np.log(past[:, 14])")
forecast.named("no better than the baseline", "return np.full(len(coming), past[:, 14].mean())")
forecast.named(
    "does not learn from the past",
    FIT,
    f"past = np.loadtxt('bike_rentals.csv', delimiter=',', skiprows=1)\n{FIT}",
)
forecast.unlisted("no column for the time", "[2, 10, 11]", "[10, 11]")

ALL = [forecast]
