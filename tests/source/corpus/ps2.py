from source.corpus.answer import Answers

gradient = Answers(
    "compute_gradient(x, y, w, b)",
    """
    m = x.shape[0]
    dw = 0
    db = 0
    for i in range(m):
        err = w * x[i] + b - y[i]
        dw += err * x[i]
        db += err
    return dw / m, db / m
    """,
)
RETURN = "return dw / m, db / m"
gradient.right("a list", RETURN, "return [dw / m, db / m]")
gradient.right("an array", RETURN, "return np.array([dw, db]) / m")
gradient.right("0-d and 1 by 1", RETURN, "return np.array(dw / m), np.array([[db / m]])")
gradient.right("a column", RETURN, "return np.array([[dw], [db]]) / m")
gradient.right("np.matrix", "return np.matrix(w * x + b - y) * np.c_[x, x * 0 + 1] / len(x)")
gradient.right("means", "e = y - (w * x + b)\nreturn -np.mean(e * x), -np.mean(e)")
gradient.right(
    "from moments",
    "return w * np.mean(x * x) + b * x.mean() - np.mean(x * y), w * x.mean() + b - y.mean()",
)
gradient.unlisted("pair swapped", RETURN, "return db / m, dw / m")
gradient.named("sign reversed", "w * x[i] + b - y[i]", "y[i] - (w * x[i] + b)")
gradient.named("sign reversed", "db +=", "db -=")
gradient.named("x left out of dj_dw", "err * x[i]", "err")
gradient.named("x put into dj_db", "db += err", "db += err * x[i]")
gradient.named("not averaged", RETURN, "return dw, db")
gradient.named("not averaged", "db / m", "db")
gradient.named("not averaged", "dw / m", "dw")
gradient.named(
    "averaged twice", "e = w * x + b - y\nreturn (e * x).mean() / len(x), e.mean() / len(x)"
)
gradient.named("half the value", "/ m", "/ (2 * m)")
gradient.named("twice the value", "/ m", "* 2 / m")
gradient.named("residual squared", "w * x[i] + b - y[i]", "(w * x[i] + b - y[i]) ** 2")
gradient.named("residual squared", "err * x[i]", "err**2 * x[i]")
gradient.unlisted("last example only", "+=", "=")
gradient.unlisted("last example only", "    dw +=", "dw +=", "    db +=", "db +=")
gradient.unlisted("one sum outside the loop", "    db +=", "db +=")
gradient.unlisted("one sum outside the loop", "dw +=", "dw =")
gradient.unlisted("divided inside the loop", RETURN, "    dw /= m\n    db /= m\nreturn dw, db")
gradient.named("never summed", "e = w * x + b - y\nreturn e * x / len(x), e / len(x)")
gradient.unlisted("return inside the loop", "return", "    return")
gradient.unlisted("loop stops one short", "range(m)", "range(m - 1)")
gradient.unlisted("loop skips the first example", "range(m)", "range(1, m)")
gradient.named("prints instead of returning", RETURN, "print(dw / m, db / m)")
gradient.named("notebook variable", "x[i]", "x_train[i]", "y[i]", "y_train[i]")
gradient.named("notebook variable", "x.shape", "x_train.shape")
gradient.named("changes its inputs", "y -= w * x + b\nreturn -np.mean(x * y), -np.mean(y)")
gradient.named("parameters in another order", parameters="w, b, x, y")
gradient.named("// or int() drops the fraction", "/ m", "// m")
gradient.named("rounds the result", RETURN, "return round(dw / m, 3), round(db / m, 3)")
gradient.named("fixed answer", "return -516.6666666666666, -200.0")
gradient.named(
    "calls the library's version",
    "from course_lib import compute_gradient as g\nreturn g(x, y, w, b)",
)
gradient.named("w in the place of x", "err * x[i]", "err * w")
gradient.named("product of the means", "e = w * x + b - y\nreturn e.mean() * x.mean(), e.mean()")
gradient.unlisted("totals of w's type", "dw = 0", "dw = np.zeros_like(w)")
gradient.unlisted("times y", "err * x[i]", "err * y[i]")
gradient.unlisted("absolute", "db += err", "db += abs(err)")
gradient.unlisted("clipped", RETURN, "return np.clip([dw / m, db / m], -1e12, 1e12)")
gradient.unlisted("three values", RETURN, RETURN + ", m")
gradient.unlisted("sizes above 0 only", "dw += err * x[i]", "dw += err * abs(x[i])")
gradient.unlisted(
    "a forward difference",
    "J = lambda w, b: np.mean((w * x + b - y) ** 2) / 2\n"
    "return (J(w + 1e-6, b) - J(w, b)) / 1e-6, (J(w, b + 1e-6) - J(w, b)) / 1e-6",
)

descent = Answers(
    "gradient_descent(x, y, w_in, b_in, alpha, num_iters, cost_function, gradient_function)",
    """
    w = w_in
    b = b_in
    costs = []
    path = []
    for i in range(num_iters):
        dw, db = gradient_function(x, y, w, b)
        w -= alpha * dw
        b -= alpha * db
        costs.append(cost_function(x, y, w, b))
        path.append([w, b])
    return w, b, costs, path
    """,
)
UPDATES = "    w -= alpha * dw\n    b -= alpha * db\n"
RECORDS = "    costs.append(cost_function(x, y, w, b))\n    path.append([w, b])\n"
descent.right("b first", UPDATES, "    b -= alpha * db\n    w -= alpha * dw\n")
descent.right("tuples", "costs, path", "tuple(costs), tuple(map(tuple, path))")
descent.right("arrays", "costs, path", "np.array(costs), np.array(path)")
descent.right("a list of four", "w, b, costs, path", "[w, b, costs, path]")
descent.right(
    "progress",
    "return",
    "    if i % np.ceil(num_iters / 10) == 0:\n        print(i, costs[-1])\nreturn",
)
descent.right(
    "filled arrays",
    """
    p = np.array([w_in, b_in], dtype=float)
    J, P = np.empty(num_iters), np.empty((num_iters, 2))
    for i in range(num_iters):
        p = p - alpha * np.array(gradient_function(x, y, *p))
        J[i], P[i] = cost_function(x, y, p[0], p[1]), p
    return p[0], p[1], J, P
    """,
)
descent.right(
    "costs afterwards",
    "    costs.append(cost_function(x, y, w, b))\n",
    "",
    "costs, path",
    "[cost_function(x, y, *p) for p in path], path",
)
descent.right("helpers called by keyword", "(x, y, w, b)", "(x, y, w=w, b=b)")
descent.named("adds the gradient", "-=", "+=")
descent.named("adds the gradient", "b -=", "b +=")
descent.named(
    "gradient recomputed between the updates",
    "alpha * db",
    "alpha * gradient_function(x, y, w, b)[1]",
)
descent.named(
    "gradient always taken at the start",
    "gradient_function(x, y, w, b)",
    "gradient_function(x, y, w_in, b_in)",
)
descent.named("every step leaves from the start", "w -=", "w = w_in -", "b -=", "b = b_in -")
descent.named("b updated with w's derivative", "alpha * db", "alpha * dw")
descent.named("w updated with b's derivative", "alpha * dw", "alpha * db")
descent.unlisted("pair unpacked swapped", "dw, db =", "db, dw =")
descent.named("learning rate left out", "alpha * ", "")
descent.unlisted("starting values ignored", "w_in", "0", "b_in", "0")
descent.named("passed-in functions ignored", "cost_function", "compute_cost")
descent.named(
    "passed-in functions ignored",
    "gradient_function",
    "compute_gradient",
    above="from course_lib import compute_gradient\n",
)
descent.unlisted("one step short", "range(num_iters)", "range(1, num_iters)")
descent.unlisted("one step too many", "range(num_iters)", "range(num_iters + 1)")
descent.unlisted("return inside the loop", "return", "    return")
descent.named(
    "history holds the starting point",
    "costs = []",
    "costs = [cost_function(x, y, w, b)]",
    "path = []",
    "path = [[w, b]]",
)
descent.named("history holds the starting point", "path = []", "path = [(w, b)]")
descent.named("history shifted by one", UPDATES + RECORDS, RECORDS + UPDATES)
descent.named(
    "one list in every history entry",
    "path = []",
    "path = []\np = [w, b]",
    "path.append([w, b])",
    "p[0], p[1] = w, b\n    path.append(p)",
)
descent.named(
    "history kept only on some steps",
    "    costs.append",
    "    if i % 100 == 0:\n        print(i)\n        costs.append",
    "    path.append",
    "        path.append",
)
descent.named(
    "history kept only on some steps",
    "    path.append",
    "    if i % np.ceil(num_iters / 10) == 0:\n        path.append",
)
descent.named(
    "progress print divides by zero",
    "return",
    "    if i % (num_iters // 10) == 0:\n        print(i)\nreturn",
)
descent.named("fails when there are no steps", "return", "print('final cost', costs[-1])\nreturn")
descent.named("fails when there are no steps", "return w, b,", "return *path[-1],")
descent.unlisted("does not return four values", "costs, path", "costs")
descent.unlisted("histories swapped", "costs, path", "path, costs")
descent.named("prints instead of returning", "return w, b, costs, path", "print(w, b)")
descent.named(
    "parameters in another order",
    parameters="x, y, w_in, b_in, num_iters, alpha, cost_function, gradient_function",
)
descent.named(
    "parameters in another order",
    parameters="x, y, w_in, b_in, alpha, num_iters, gradient_function, cost_function",
)
descent.unlisted("descends on the notebook's own data", "(x, y,", "(x_train, y_train,")
descent.unlisted(
    "descends on the notebook's own data", "ent_function(x, y,", "ent_function(x_train, y_train,"
)
descent.unlisted("does not return four values", "return w, b,", "return (w, b),")
descent.named(
    "history kept only on some steps",
    "    path.append",
    "    if i % max(1, num_iters // 10) == 0:\n        path.append",
)
descent.named(
    "calls the library's version",
    "import course_lib as c\n"
    "return c.gradient_descent(x, y, w_in, b_in, alpha, num_iters,\n"
    "                          cost_function, gradient_function)",
)
descent.unlisted(
    "stops when level", "return", "    if abs(dw) + abs(db) < 1e-12:\n        break\nreturn"
)
descent.unlisted(
    "stops when rising", "return", "    if i and costs[-1] > costs[-2]:\n        break\nreturn"
)
descent.unlisted("stops when huge", "return", "    if costs[-1] > 1e30:\n        break\nreturn")
descent.unlisted(
    "halves the rate", "return", "    if i and costs[-1] > costs[-2]:\n        alpha /= 2\nreturn"
)
descent.unlisted(
    "stops at inf", "return", "    if not np.isfinite(costs[-1]):\n        break\nreturn"
)
descent.unlisted("a cap of its own", "range(num_iters)", "range(min(num_iters, 1000))")
descent.unlisted("a pair of w's type", "w = w_in", "w = np.array(w_in)", "[w, b]", "[float(w), b]")
descent.unlisted("divided by m again", "alpha * ", "alpha / len(x) * ")
descent.unlisted("prices for costs", "costs, path", "y, path")
descent.unlisted("x for the rate", "b -= alpha *", "b = b - x *")
descent.unlisted("pairs as [b, w]", "[w, b]", "[b, w]")
descent.unlisted("a history shared between calls", "costs = []\n", "", above="costs = []\n")

weighted = Answers(
    "weighted_gradient(x, y, w, b, trust)",
    """
    dw = db = 0
    for size, price, c in zip(x, y, trust):
        err = w * size + b - price
        dw += c * err * size
        db += c * err
    return dw / sum(trust), db / sum(trust)
    """,
)
weighted.right(
    "np.average", "e = w * x + b - y\nreturn np.average([e * x, e], axis=1, weights=trust)"
)
weighted.named("trust ignored", "c * ", "", "sum(trust)", "len(x)")
weighted.named("divides by m, not the total trust", "sum(trust)", "len(x)")
weighted.named("half the value", "sum(trust)", "(2 * sum(trust))")
weighted.named("x left out of dj_dw", " * size\n", "\n")
weighted.named("sign reversed", "+=", "-=")
weighted.named("not averaged", " / sum(trust)", "")
weighted.unlisted("return inside the loop", "return", "    return")
weighted.unlisted("last example only", "+=", "=")
weighted.unlisted("trust in one sum only", "db += c * err", "db += err")

fading = Answers(
    "fading_descent(x, y, w, b, alpha, fade, num_iters)",
    """
    m = len(x)
    for step in range(num_iters):
        dj_dw = dj_db = 0.0
        rate = alpha * fade**step
        for i in range(m):
            residual = w * x[i] + b - y[i]
            dj_dw += residual * x[i] / m
            dj_db += residual / m
        w = w - rate * dj_dw
        b = b - rate * dj_db
    return w, b
    """,
)
SUMS = "    dj_dw = dj_db = 0.0\n", "", "m = len(x)", "m = len(x)\ndj_dw = dj_db = 0.0"
RATE = "fade**step", "fade"
SIGN = "b - rate", "b + rate"
fading.right(
    "a running rate",
    """
    for _ in range(num_iters):
        e = w * x + b - y
        w, b = w - alpha * np.mean(e * x), b - alpha * np.mean(e)
        alpha *= fade
    return [w, b]
    """,
)
fading.named("loop not repaired", *SUMS, *RATE, *SIGN)
fading.named("two faults left", *SUMS, *RATE)
fading.named("two faults left", *SUMS, *SIGN)
fading.named("two faults left", *RATE, *SIGN)
fading.named("sums carried over between steps", *SUMS)
fading.named("rate does not fade", *RATE)
fading.named("adds the gradient", *SIGN)
fading.named("^ for a power", "fade**step", "fade ^ step")
fading.unlisted("fades one step early", "**step", " ** (step + 1)")
fading.unlisted("a floor under the rate", "alpha * fade**step", "max(alpha * fade**step, 1e-8)")

curves = Answers("what_went_wrong(run)", "return dict(A=2, B=4, C=5, D=3, E=6, F=1)[run]")
curves.right(
    "a test for each run",
    "\n".join(f"if run == '{run}':\n    return {n}" for n, run in enumerate("FADBCE", 1)),
)
curves.right("a position", "return 'FADBCE'.index(run) + 1")
curves.unlisted("every rising cost blamed on the rate", "B=4", "B=3", "E=6", "E=3")
curves.unlisted("a level cost taken for the lowest", "C=5", "C=1")
curves.unlisted("the visible run's answer for all", "return 2")

ALL = [gradient, descent, weighted, fading, curves]
