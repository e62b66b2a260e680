from source.corpus.answer import Answers

design = Answers("design_matrix(x)", "return np.c_[x, np.ones(len(x))]")
design.right("hstack", "x = x.reshape(len(x), -1)\nreturn np.hstack((x, np.ones((len(x), 1))))")
design.right("lists", "return [[*np.atleast_1d(row), 1] for row in x]")
design.right("np.matrix", "return np.matrix(np.c_[x, np.ones(len(x))])")
design.right("np.insert", "t = x.reshape(len(x), -1)\nreturn np.insert(t, t.shape[1], 1, axis=1)")
design.named("ones column missing", "return x.reshape(len(x), -1)")
design.named("ones column first", "x, np.ones(len(x))", "np.ones(len(x)), x")
design.named("zeros instead of ones", "ones", "zeros")
design.named("rows and columns swapped", "return np.vstack([x.T, np.ones(len(x))])")
design.named("works for one shape of x only", "return np.array([x, np.ones(len(x))]).T")
design.named("works for one shape of x only", "return np.hstack([x, np.ones((len(x), 1))])")
design.named("changes its inputs", "x.shape = len(x), -1\nreturn np.c_[x, np.ones(len(x))]")
design.unlisted("whole numbers", "return np.c_[x, np.ones(len(x))].astype(np.float32)")
design.unlisted(
    "ones only if absent",
    "return x if x.ndim == 2 and (x[:, -1] == 1).all() else np.c_[x, np.ones(len(x))]",
)

gradient = Answers(
    "matrix_gradient(X, y, weights)",
    """
    errors = X @ weights.flatten() - y.flatten()
    grad = X.T @ errors / len(y)
    return grad.reshape(weights.shape)
    """,
)
gradient.right("residuals first", "X.T @ errors", "np.dot(errors, X)")
gradient.right("columns", "flatten()", "reshape(-1, 1)")
gradient.right("flat arrays only", "return X.T @ (X @ weights - y) / len(y)")
gradient.right("means", "X.T @ errors / len(y)", "(X.T * errors).mean(axis=1)")
gradient.right(
    "np.matrix",
    "X, y, t = np.matrix(X), np.matrix(y.reshape(-1, 1)), np.matrix(weights.reshape(-1, 1))\n"
    "return X.T * (X * t - y) / len(y)",
)
gradient.right(
    "loops",
    """
    grad = np.zeros(weights.shape)
    for row, price in zip(X, y.ravel()):
        error = sum(a * t for a, t in zip(row, weights.ravel())) - price
        for j in range(len(row)):
            grad[j] += error * row[j] / len(X)
    return grad
    """,
)
gradient.unlisted("* for the first @", "X @ weights", "X * weights")
gradient.named("column minus flat array", "return X.T @ (X @ weights - y.reshape(-1, 1)) / len(y)")
gradient.named("* instead of @", "return X.T * (X * weights - y) / len(y)")
gradient.named("* instead of @", "return X.T * (X @ weights - y) / len(y)")
gradient.named("* instead of @", "X.T @", "X.T *", ".reshape(weights.shape)", "")
gradient.unlisted("* for the second @", "X.T @", "X.T *")
gradient.unlisted("a column and a flat array, reshaped", "y.flatten()", "y.reshape(-1, 1)")
gradient.named("transpose missing or misplaced", "X.T @", "X @")
gradient.named("transpose missing or misplaced", "X.T @ errors", "errors @ X.T")
gradient.named("transpose missing or misplaced", "X.T @ errors", "np.dot(X, errors.T)")
gradient.unlisted(
    "columns on the wrong side", "X.T @ errors", "errors @ X.T", "flatten()", "reshape(-1, 1)"
)
gradient.named("transpose missing or misplaced", "return X @ (X @ weights - y) / len(y)")
gradient.named("summed instead of mean", " / len(y)", "")
gradient.named("divides by the number of weights", "len(y)", "X.shape[1]")
gradient.named("half the value", "len(y)", "(2 * len(y))")
gradient.named("twice the value", "X.T @", "2 * X.T @")
gradient.named("sign reversed", "X.T @", "-X.T @")
gradient.unlisted(
    "integer weights truncated", "grad =", "grad = np.zeros_like(weights.ravel())\ngrad[:] ="
)
gradient.named(
    "changes its inputs",
    "return grad.reshape(weights.shape)",
    "weights[:] = grad.reshape(weights.shape)\nreturn weights",
)
gradient.named("parameters in another order", parameters="X, weights, y")
gradient.named(
    "calls the library's version",
    "import course_lib\nreturn course_lib.matrix_gradient(X, y, weights)",
)
gradient.unlisted("a second column of ones", "errors =", "X = np.c_[X, np.ones(len(X))]\nerrors =")
gradient.unlisted("counts on ones", "return", "grad[-1] = errors.mean()\nreturn")
gradient.unlisted("y shaped like X", "y.flatten()", "y.reshape(X.shape)")

standardise = Answers(
    "standardise(x)",
    """
    mu = x.mean(axis=0)
    sigma = x.std(axis=0)
    return (x - mu) / sigma, mu, sigma
    """,
)
standardise.right("by hand", "x.std(axis=0)", "np.sqrt(sum((x - mu) ** 2) / len(x))")
standardise.right("from the mean square", "x.std(axis=0)", "np.sqrt((x**2).mean(axis=0) - mu**2)")
standardise.right("lists", ", mu, sigma", ", list(mu), list(sigma)")
standardise.named("variance instead of standard deviation", "x.std", "x.var")
standardise.named("variance instead of standard deviation", "/ sigma", "/ sigma**2")
standardise.named("standard deviation over m - 1", "std(axis=0", "std(axis=0, ddof=1")
standardise.named("whole table measured at once", "axis=0", "")
standardise.named("mean not subtracted", "(x - mu)", "x")
standardise.named("subtraction without brackets", "(x - mu)", "x - mu")
standardise.unlisted("mean and std swapped", "mu, sigma", "sigma, mu")
standardise.named("changes its inputs", "return (x - mu) / sigma", "x -= mu\nx /= sigma\nreturn x")
standardise.named(
    "calls the library's version",
    "from course_lib import Scaler\ns = Scaler.fit(x)\nreturn s.transform(x), s.mean, s.std",
)
standardise.unlisted("a safety epsilon", "/ sigma", "/ (sigma + 1e-12)")
standardise.unlisted("clipped", "(x - mu) / sigma", "np.clip((x - mu) / sigma, -5, 5)")
standardise.unlisted("the range", "x.std(axis=0)", "np.ptp(x, axis=0)")

convert = Answers(
    "convert_back(w, b, low, high)",
    """
    slopes = w * 2 / (high - low)
    return slopes, b - np.dot(slopes, low) - w.sum()
    """,
)
convert.right("from the centre", "np.dot(slopes, low) - w.sum()", "slopes @ (low + high) / 2")
convert.right(
    "a loop",
    """
    slopes = []
    for j in range(len(w)):
        slopes.append(2 * w[j] / (high[j] - low[j]))
        b = b - w[j] * (high[j] + low[j]) / (high[j] - low[j])
    return slopes, b
    """,
)
convert.named("weights not converted back", "return w, b")
convert.named("weights not converted back", "return slopes", "return w")
convert.named("b not converted back", " - np.dot(slopes, low) - w.sum()", "")
convert.named("shift has the wrong sign", "- np.dot(slopes, low) -", "+ np.dot(slopes, low) +")
convert.named("the - 1 left out", " - w.sum()", "")
convert.named("the 2 left out", " * 2", "")
convert.named("shifts never summed", "np.dot(slopes, low) - w.sum()", "slopes * low - w")
convert.unlisted("multiplied by the range", "* 2 / (high - low)", "/ 2 * (high - low)")
convert.unlisted("the first feature only", "w.sum()", "w[0]")

steps = Answers(
    "steps_needed(valley, alpha, share)",
    """
    gentlest, steepest = valley
    if alpha * steepest >= 2:
        return "never"
    along = across = 1
    count = 0
    while abs(along) > share or abs(across) > share:
        along *= 1 - alpha * gentlest
        across *= 1 - alpha * steepest
        count += 1
    return count
    """,
)
steps.right(
    "logarithms",
    """
    slowest = np.abs(1 - alpha * np.array(valley)).max()
    return "never" if slowest >= 1 else max(1, np.ceil(np.log(share) / np.log(slowest)))
    """,
)
steps.named("only the gentle direction counted", " or abs(across) > share", "")
steps.named(
    "only the gentle direction counted",
    "steepest >= 2",
    "gentlest >= 2",
    " or abs(across) > share",
    "",
)
steps.named("only the steep direction counted", "abs(along) > share or ", "")
steps.unlisted("either gap", " or ", " and ")
steps.unlisted("a limit of 1", ">= 2", ">= 1")
steps.unlisted("counts from 1", "count = 0", "count = 1")
steps.unlisted(
    "gives up early", "count += 1", "count += 1\n    if count > 1000:\n        return 'never'"
)

rate = Answers(
    "best_rate(valley)",
    """
    low, high = valley
    alpha = 2 / (low + high)
    return alpha, (high - low) / (high + low)
    """,
)
FACTOR = "(high - low) / (high + low)"
rate.right("the steep side", FACTOR, "alpha * high - 1")
rate.right("the larger size", FACTOR, "max(abs(1 - alpha * c) for c in valley)")
rate.right("an array", "return np.array([1, np.ptp(valley) / 2]) / np.mean(valley)")
rate.named("the limit, not the best rate", "2 / (low + high)", "2 / high")
rate.named("best for the steep direction only", "2 / (low + high)", "1 / high")
rate.named("factor keeps its sign", FACTOR, "1 - alpha * high")
rate.unlisted("the example's rate", "2 / (low + high)", "1.8 / high")
rate.unlisted("the mean of two rates", "2 / (low + high)", "(1 / low + 1 / high) / 2")

until_flat = Answers(
    "descend_until_flat(X, y, weights, alpha, tolerance, max_steps, gradient_function)",
    """
    for steps in range(max_steps + 1):
        g = gradient_function(X, y, weights)
        if all(abs(g) <= tolerance):
            return weights, steps, True
        if steps < max_steps:
            weights = weights - alpha * g
    return weights, steps, False
    """,
)
UPDATE = "weights = weights - alpha * g"
until_flat.right(
    "a float copy",
    "for steps",
    "weights = weights.astype(float)\nfor steps",
    UPDATE,
    "weights -= alpha * g",
)
until_flat.right(
    "a while loop",
    """
    n = 0
    while n < max_steps and np.abs(gradient_function(X, y, weights)).max() > tolerance:
        weights, n = weights - alpha * gradient_function(X, y, weights), n + 1
    return list(weights), n, np.abs(gradient_function(X, y, weights)).max() <= tolerance
    """,
)
until_flat.named("changes its inputs", UPDATE, "weights -= alpha * g")
until_flat.unlisted(
    "integer weights truncated",
    "for steps",
    "weights = weights.copy()\nfor steps",
    UPDATE,
    "weights -= alpha * g",
)
until_flat.unlisted(
    "integer weights truncated",
    "for steps",
    "weights = weights.copy()\nfor steps",
    UPDATE,
    "weights[:] = weights - alpha * g",
)
until_flat.named("steps miscounted", "steps, True", "steps + 1, True")
until_flat.named("cap passes for converged", "False", "True")
until_flat.named("last step not checked", "steps, True", "steps, steps < max_steps")
until_flat.named("negative slopes pass for level", "abs(g)", "g")
until_flat.named("stops when one entry is small", "all(", "any(")
until_flat.named("adds the gradient", "weights - alpha", "weights + alpha")
until_flat.named("a whole array as a condition", "all(abs(g) <= tolerance)", "abs(g) <= tolerance")
until_flat.unlisted(
    "nan passes for level", "all(abs(g) <= tolerance)", "not any(abs(g) > tolerance)"
)
until_flat.right(
    "gives up at inf", "if steps <", "if not np.isfinite(g).all():\n        break\n    if steps <"
)
until_flat.unlisted("a cap of its own", "for steps", "max_steps = min(max_steps, 1000)\nfor steps")
until_flat.unlisted("strictly below", "<= tolerance", "< tolerance")
until_flat.named(
    "tests the gradient's length", "all(abs(g) <= tolerance)", "np.linalg.norm(g) <= tolerance"
)
until_flat.unlisted("the step's size", "abs(g)", "abs(alpha * g)")
until_flat.unlisted(
    "its own gradient", "gradient_function(X, y, weights)", "X.T @ (X @ weights - y) / len(y)"
)

ALL = [design, gradient, standardise, convert, steps, rate, until_flat]
