from source.corpus.answer import Answers

split = Answers(
    "split_rows(x, y, test_fraction, seed)",
    """
    rng = np.random.default_rng(seed)
    m = len(x)
    k = round(m * test_fraction)
    rows = rng.permutation(m)
    train, test = rows[k:], rows[:k]
    return x[train], x[test], y[train], y[test]
    """,
)
split.right("the last rows", "rows[k:], rows[:k]", "rows[:-k], rows[-k:]")
split.right("rounded up", "round(m * test_fraction)", "int(np.ceil(m * test_fraction))")
split.right("a mask", "rows[k:], rows[:k]", "rows >= k, rows < k")
split.right("the old generator", "np.random.default_rng", "np.random.RandomState")
split.right(
    "Python's own shuffle, and lists",
    """
    import random
    houses = list(zip(x, y))
    random.Random(seed).shuffle(houses)
    k = round(len(y) * test_fraction)
    test, train = houses[:k], houses[k:]
    return [[house[i] for house in part] for i in (0, 1) for part in (train, test)]
    """,
)
split.named(
    "x and y shuffled separately", "x[train], x[test]", "*np.split(rng.permutation(x), [m - k])"
)
split.named("x and y shuffled separately", "train, test =", "y = rng.permutation(y)\ntrain, test =")
split.named("rows in both sets", "rows[k:]", "rows[: m - k]")
split.named("rows in both sets", "rows[k:]", "rows")
split.named("rows in both sets", "rows[k:]", "rows[k - 1 :]")
split.named("rows in both sets", "rng.permutation(m)", "rng.choice(m, m)")
split.named("not shuffled by the seed", "rng.permutation(m)", "np.arange(m)")
split.named("not shuffled by the seed", "default_rng(seed)", "default_rng(42)")
split.named("seed not used", "default_rng(seed)", "default_rng()")
split.named("wrong number of test rows", "round", "int")
split.named("wrong number of test rows", "train, test =", "test, train =")
split.unlisted("four arrays in another order", "x[test], y[train]", "y[train], x[test]")
split.named("changes its inputs", "rows = ", "rng.shuffle(x)\nrng.shuffle(y)\nrows = ")
split.named(
    "calls the library's version",
    "from course_lib import train_test_split\nreturn train_test_split(x, y, test_fraction, seed)",
)
split.unlisted("one block at random", "rng.permutation(m)", "np.roll(range(m), rng.integers(m))")
split.unlisted("a row lost", "rows[k:]", "rows[k + 1 :]")
split.unlisted(
    "repeats dropped",
    "m = len(x)",
    "x, first = np.unique(x, axis=0, return_index=True)\ny = y[first]\nm = len(x)",
)

scale = Answers(
    "scale_sets(x_train, x_test)",
    """
    mu, sigma = x_train.mean(0), x_train.std(0)
    return (x_train - mu) / sigma, (x_test - mu) / sigma
    """,
)
scale.right("Scaler", "s = Scaler.fit(x_train)\nreturn [s.transform(x_train), s.transform(x_test)]")
scale.named(
    "scaler fitted on test rows too",
    "mu, sigma = x_train.mean(0), x_train.std(0)",
    "x = np.concatenate([x_train, x_test])\nmu, sigma = x.mean(0), x.std(0)",
)
scale.named(
    "test rows scaled by their own scaler",
    "(x_test - mu) / sigma",
    "(x_test - x_test.mean(0)) / x_test.std(0)",
)
scale.named("new input not scaled", "(x_test - mu) / sigma", "x_test")
scale.named("variance instead of standard deviation", ".std", ".var")
scale.named("standard deviation over m - 1", "std(0)", "std(0, ddof=1)")
scale.unlisted("one mean for the table", "mean(0)", "mean()")

batches = Answers(
    "train_in_batches(X, y, weights, alpha, beta, batch_size, orders)",
    """
    v = np.zeros(len(weights))
    for order in orders:
        for i in range(0, len(y), batch_size):
            batch = order[i : i + batch_size]
            g = X[batch].T @ (X[batch] @ weights - y[batch]) / len(batch)
            v = beta * v - alpha * g
            weights = weights + v
    return weights
    """,
)
batches.right("the rate outside", "- alpha * g", "+ g", "+ v", "- alpha * v")
batches.right(
    "the data shuffled first",
    """
    theta, step = weights.astype(float), 0
    for order in orders:
        rows, prices = X[order], y[order]
        while len(prices):
            g = matrix_gradient(rows[:batch_size], prices[:batch_size], theta)
            step = beta * step - alpha * g
            theta += step
            rows, prices = rows[batch_size:], prices[batch_size:]
    return list(theta)
    """,
)
batches.named("short batch dropped", "len(y), batch", "len(y) - batch_size + 1, batch")
batches.named("not the batch's mean", "len(batch)", "batch_size")
batches.named("not the batch's mean", "len(batch)", "len(y)")
batches.named("not the batch's mean", " / len(batch)", "")
batches.named("every row in every step", "order[i : i + batch_size]", "order")
batches.named("order ignored", "order[i :", "np.arange(len(y))[i :")
batches.named("velocity not kept", "beta * v ", "")
batches.named("velocity reset each epoch", "    for i", "    v = 0\n    for i")
batches.named("changes its inputs", "weights = weights + v", "weights += v")
batches.named(
    "calls the library's version",
    "v = beta * v - alpha * g\n        weights = weights + v",
    "weights, v = momentum_step(weights, v, g, alpha, beta)",
    above="from course_lib import momentum_step\n",
)
batches.unlisted("the first order every time", "order[i :", "orders[0][i :")
batches.unlisted("one epoch", "in orders", "in orders[:1]")
batches.unlisted("an averaged velocity", "- alpha * g", "- (1 - beta) * alpha * g")
batches.unlisted("a look ahead", "@ weights", "@ (weights + beta * v)")

left_out = Answers(
    "left_out_error(X, y, penalty)",
    """
    misses = []
    for i in range(len(X)):
        theta = ridge(np.delete(X, i, 0), np.delete(y, i), penalty)
        misses.append(y[i] - np.dot(X[i], theta))
    return np.mean(np.square(misses)) ** 0.5
    """,
)
left_out.right(
    "a mask",
    "np.delete(X, i, 0), np.delete(y, i)",
    "X[keep], y[keep]",
    "    theta",
    "    keep = np.arange(len(y)) != i\n    theta",
)
left_out.right(
    "the library's rmse",
    "np.mean(np.square(misses)) ** 0.5",
    "rmse(y, y - misses)",
    above="from course_lib import rmse\n",
)
left_out.named("the house is not left out", "np.delete(X, i, 0), np.delete(y, i)", "X, y")
left_out.named("penalty left out", "penalty", "0")
left_out.named("root not taken", " ** 0.5", "")
left_out.named("root taken for each house", "np.square(misses)) ** 0.5", "np.abs(misses))")
left_out.unlisted(
    "divided by m - 1", "np.mean(np.square(misses))", "(np.sum(np.square(misses)) / (len(y) - 1))"
)
left_out.unlisted("the spread of the misses", "np.mean(np.square(misses)) ** 0.5", "np.std(misses)")
left_out.unlisted("twenty houses at most", "range(len(X))", "range(min(len(X), 20))")

penalised = Answers(
    "penalised_gradient(X, y, weights, penalty)",
    """
    extra = penalty * weights
    extra[-1] = 0
    return matrix_gradient(X, y, weights) + extra
    """,
)
penalised.right(
    "a loop",
    """
    r = X @ weights - y
    n = len(weights) - 1
    return [np.mean(r * X[:, j]) + (penalty * weights[j] if j < n else 0) for j in range(n + 1)]
    """,
)
penalised.named("b penalised", "extra[-1] = 0\n", "")
penalised.named("penalty left out", " + extra", "")
penalised.named("penalty has the wrong sign", "+ extra", "- extra")
penalised.named("penalty out by a factor of 2", "penalty *", "2 * penalty *")
penalised.named("penalty out by a factor of 2", "penalty *", "penalty / 2 *")
penalised.named("penalty divided by m", "penalty *", "penalty / len(y) *")
penalised.named(
    "changes its inputs",
    "g = matrix_gradient(X, y, weights)\nweights[-1] = 0\nreturn g + penalty * weights",
)
penalised.named(
    "calls the library's version",
    "from course_lib import ridge_gradient\nreturn ridge_gradient(X, y, weights, penalty)",
)
penalised.unlisted("the first weight spared", "[-1]", "[0]")
penalised.unlisted("b found by its column", "extra[-1]", "extra[(X == 1).all(axis=0)]")
penalised.unlisted("weights squared", "penalty * weights", "penalty * weights**2")
penalised.unlisted("b found by its value", "extra[-1]", "extra[weights == weights[-1]]")

price = Answers(
    "price_houses(x_new, mean, std, weights)",
    "return design_matrix((x_new - mean) / std) @ weights",
)
price.right(
    "converted back",
    "w, b = Scaler(mean, std).unscale(weights[:-1], weights[-1])\nreturn x_new @ w + b",
)
price.named("new input not scaled", "(x_new - mean) / std", "x_new")
price.named(
    "new input scaled by its own scaler", "- mean) / std", "- x_new.mean(0)) / x_new.std(0)"
)
price.named("new input only half scaled", " / std", "")
price.unlisted("nothing for b to multiply", "return (x_new - mean) / std @ weights")
price.named("variance instead of standard deviation", "/ std", "/ std**2")
price.named("b left out", "return (x_new - mean) / std @ weights[:-1]")
price.named("ones column first", "return weights[0] + (x_new - mean) / std @ weights[1:]")
price.unlisted(
    "no negative prices",
    "@ weights",
    "@ weights * (design_matrix((x_new - mean) / std) @ weights > 0)",
)

errors = Answers(
    "error_and_baseline(y_train, y_test, predictions)",
    """
    def miss(guess):
        return np.mean((guess - y_test) ** 2) ** 0.5
    return miss(predictions), miss(y_train.mean())
    """,
)
errors.right(
    "an array of guesses", "y_train.mean()", "np.full(len(y_test), sum(y_train) / len(y_train))"
)
errors.named("baseline taken from the test prices", "y_train.mean()", "y_test.mean()")
errors.named("baseline tested on the training rows", "miss(y_train.mean())", "np.std(y_train)")
errors.named("root not taken", " ** 0.5", "")
errors.named("divides by 2m", "** 2)", "** 2 / 2)")
errors.named("not averaged", "np.mean", "np.sum")
errors.unlisted(
    "pair swapped",
    "miss(predictions), miss(y_train.mean())",
    "miss(y_train.mean()), miss(predictions)",
)
errors.named(
    "calls the library's version",
    "from course_lib import rmse\nreturn rmse(y_test, predictions), rmse(y_test, y_train.mean())",
)
errors.unlisted("the median", "y_train.mean()", "np.median(y_train)")
errors.unlisted("a whole-number guess", "y_train.mean()", "np.full_like(y_test, y_train.mean())")

experiment = Answers(
    "run_experiment(x, y, seed, split_function, train_function, settings)",
    """
    a, b, ya, yb = split_function(x, y, 0.2, seed)
    mu, sigma = a.mean(0), a.std(0)
    A = np.c_[(a - mu) / sigma, np.ones(len(a))]
    B = np.c_[(b - mu) / sigma, np.ones(len(b))]
    errors = [np.mean((B @ train_function(A, ya, s) - yb) ** 2) ** 0.5 for s in settings]
    return errors, np.mean((ya.mean() - yb) ** 2) ** 0.5
    """,
)
experiment.right("an array", "return errors", "return np.array(errors)")
experiment.right("keywords", "0.2, seed", "test_fraction=0.2, seed=seed")
experiment.right(
    "converted back, and split afresh each time",
    """
    errors = []
    for setting in settings:
        a, b, ya, yb = split_function(x, y, 0.2, seed)
        ruler = Scaler.fit(a)
        theta = train_function(design_matrix(ruler.transform(a)), ya, setting)
        w, bias = ruler.unscale(theta[:-1], theta[-1])
        errors.append(rmse(yb, b @ w + bias))
    return errors, rmse(yb, np.full(len(yb), ya.mean()))
    """,
)
experiment.named("scaler fitted on test rows too", "a.mean(0), a.std(0)", "x.mean(0), x.std(0)")
experiment.named("features not standardised", "a.mean(0), a.std(0)", "0, 1")
experiment.named(
    "test rows scaled by their own scaler", "(b - mu) / sigma", "(b - b.mean(0)) / b.std(0)"
)
experiment.named("training error reported", "B @", "A @", "s) - yb", "s) - ya")
experiment.named("baseline taken from the test prices", "ya.mean()", "yb.mean()")
experiment.unlisted("a seed of its own", "0.2, seed", "0.2, 0")
experiment.unlisted("the first setting every time", "ya, s)", "ya, settings[0])")
experiment.unlisted("test rows not scaled", "(b - mu) / sigma", "b")

product = Answers(
    "best_product(x, y, m_val)",
    """
    best = (0, 0, np.inf)
    n = len(x[0])
    for i in range(n):
        for j in range(i, n):
            t = np.c_[x, x[:, i] * x[:, j]]
            w, b = least_squares(t[m_val:], y[m_val:])
            error = rmse(y[:m_val], t[:m_val] @ w + b)
            if error < best[2]:
                best = (i, j, error)
    return best
    """,
)
product.right("every pair twice", "range(i, n)", "range(n)", "(i, j, e", "(*sorted([i, j]), e")
product.right("an array", "return best", "return np.array(best)")
product.right("standardised", "        w, b", "        t = t / t.std(0)\n        w, b")
product.named("judged on the training rows", "[:m_val]", "[m_val:]")
product.named("trained on the validation rows too", "[m_val:]", "")
product.named("squares left out", "range(i, n)", "range(i + 1, n)")
product.unlisted("the last rows validate", "best = (0", "x, y = x[::-1], y[::-1]\nbest = (0")
product.unlisted("products pile up", "t = np.c_[x,", "t = x = np.c_[x,")
product.unlisted("the product alone", "np.c_[x, ", "np.c_[")

ALL = [split, scale, batches, price, errors, experiment, product, penalised, left_out]
