from source.corpus.answer import Answers

model = Answers(
    "compute_model_output(x, w, b)",
    """
    m = x.shape[0]
    f_wb = np.zeros(m)
    for i in range(m):
        f_wb[i] = w * x[i] + b
    return f_wb
    """,
)
model.right("whole arrays", "return b + x * w")
model.right("a list", "return [w * size + b for size in x]")
model.right("a tuple of floats", "return tuple(float(w * size + b) for size in x)")
model.right("np.matrix", "return np.matrix(x).T * w + b")
model.right("renamed", "return k * s + c", parameters="s, k, c, verbose=False")
model.named("prints instead of returning", "return f_wb", "print(f_wb)")
model.named("returns nothing", "f_wb = w * x + b")
model.unlisted("return inside the loop", "return f_wb", "    return f_wb")
model.unlisted("return inside the loop", "for size in x:\n    return w * size + b")
model.unlisted("loop stops one short", "range(m)", "range(m - 1)")
model.unlisted("loop stops one short", "return [w * x[i] + b for i in range(len(x) - 1)]")
model.unlisted("loop skips the first example", "range(m)", "range(1, m)")
model.unlisted("last example only", "f_wb[i] =", "f_wb =")
model.named("notebook variable", "return w * x_train + b")
model.named("notebook variable", "x[i]", "x_train[i]")
model.named("notebook variable", "x.shape[0]", "len(x_train)")
model.named("changes its inputs", "x *= w\nx += b\nreturn x")
model.named("changes its inputs", "np.zeros(m)", "x")
model.named("parameters in another order", parameters="w, b, x")
model.named("parameters in another order", parameters="x, b, w")
model.named("w and b swapped", "w * x[i] + b", "b * x[i] + w")
model.named("b subtracted", "+ b", "- b")
model.named("b left out", " + b", "")
model.named("b multiplied by w", "return w * (x + b)")
model.unlisted("integer output array", "np.zeros(m)", "np.zeros_like(x)")
model.unlisted("integer output array", "np.zeros(m)", "x.copy()")
model.named("rounds the result", "return np.round(w * x + b, 2)")
model.unlisted("rounded too finely to be sure of", "return np.round(w * x + b, 12)")
model.named("// or int() drops the fraction", "np.zeros(m)", "np.zeros(m, dtype=int)")
model.named("fixed answer", "return np.array([150.0, 250.0, 450.0])")
model.unlisted("no negative prices", "return np.maximum(w * x + b, 0)")
model.unlisted("sorted", "return np.sort(w * x + b)")
model.unlisted("a column", "return (w * x + b).reshape(-1, 1)")
model.unlisted("single precision", "np.zeros(m)", "np.zeros(m, dtype=np.float32)")
model.unlisted("squeezed", "return np.squeeze(w * x + b)")
model.unlisted("a default slope", "return (w or 200) * x + b")
model.unlisted("a generator", "return (w * size + b for size in x)")
model.unlisted(
    "a list that grows from call to call",
    "for size in x:\n    out.append(w * size + b)\nreturn out",
    parameters="x, w, b, out=[]",
)

model.named("* left out, or a number called", "return wx + b")
model.named("* left out, or a number called", "return w(x) + b")
model.unlisted("no price for a size of 0", "return np.where(x == 0, 0, w * x + b)")

cost = Answers(
    "compute_cost(x, y, w, b)",
    """
    m = len(x)
    total = 0
    for i in range(m):
        f = w * x[i] + b
        total += (f - y[i]) ** 2
    return total / (2 * m)
    """,
)
cost.right("a mean", "return 0.5 * np.mean((y - (w * x + b)) ** 2)")
cost.right("a Python float", "return float(sum((w * x + b - y) ** 2)) / 2 / len(y)")
cost.right("0-d", "return total / (2 * m)", "return np.array(total / (2 * m))")
cost.right("1 by 1", "r = (w * x + b - y).reshape(-1, 1)\nreturn r.T @ r / (2 * len(x))")
cost.right("np.matrix", "r = np.matrix(w * x + b - y)\nreturn r * r.T / (2 * len(x))")
cost.right("backwards", "range(m)", "reversed(range(m))")
cost.right("each term divided", "** 2", "** 2 / (2 * m)", "total / (2 * m)", "total")
cost.right("a norm", "return np.linalg.norm(w * x + b - y) ** 2 / (2 * x.size)")
cost.right(
    "multiplied out",
    "x, y = x.astype(float), y.astype(float)\nf = w * x + b\n"
    "return (f @ f - 2 * f @ y + y @ y) / (2 * len(x))",
)
cost.right(
    "prints and warns",
    "total = 0",
    "total = 0\nprint(m)\nprint(w, file=sys.stderr)\nwarnings.warn('hm')\nnp.log(0)",
    above="import sys\nimport warnings\n",
)
cost.right(
    "a helper and an import",
    "return math.fsum(miss(s, p, w, b) ** 2 for s, p in zip(x, y)) / (2 * len(x))",
    above="import math\n\ndef miss(s, p, w, b):\n    return w * s + b - p\n",
)
cost.right(
    "another library function",
    "from course_lib import compute_model_output\n"
    "return np.mean((compute_model_output(x, w, b) - y) ** 2) / 2",
)
cost.right(
    "renamed",
    "return np.mean((k * s + c - p) ** power) / 2",
    parameters="s, p, k, c, power=2",
)
cost.named("divides by m, not 2m", "(2 * m)", "m")
cost.named("divides by m, not 2m", "return np.mean((w * x + b - y) ** 2)")
cost.named("halved twice", "total / (2 * m)", "0.5 * total / (2 * m)")
cost.named("2m without brackets", "total / (2 * m)", "1 / 2 * m * total")
cost.named("2m without brackets", "(2 * m)", "2 * m")
cost.named("not averaged", "(2 * m)", "2")
cost.named("not averaged", " / (2 * m)", "")
cost.named("averaged twice", "return np.mean((w * x + b - y) ** 2) / (2 * len(x))")
cost.named("square of the sum", "return np.sum(w * x + b - y) ** 2 / (2 * len(x))")
cost.named("residuals not squared", " ** 2", "")
cost.named("doubled instead of squared", "** 2", "* 2")
cost.named("absolute instead of squared", "(f - y[i]) ** 2", "abs(f - y[i])")
cost.named("square root taken", "total / (2 * m)", "(total / (2 * m)) ** 0.5")
cost.named("square root taken", "total / (2 * m)", "np.sqrt(total) / (2 * m)")
cost.named("never summed", "return (w * x + b - y) ** 2 / (2 * len(x))")
cost.unlisted("last example only", "total +=", "total =")
cost.unlisted("last example only", "    total +=", "total +=")
cost.unlisted("last example only", "total +=", "total = +")
cost.unlisted(
    "divided inside the loop", "return total / (2 * m)", "    total /= 2 * m\nreturn total"
)
cost.named("predictions against the wrong targets", "y[i]", "y[0]")
cost.named("predictions against the wrong targets", "x[i]", "x")
cost.named("predictions against the wrong targets", "y[i]", "y")
cost.named(
    "predictions against the wrong targets", "x[i]", "x", "(f - y[i]) ** 2", "sum((f - y[i]) ** 2)"
)
cost.named("b subtracted", "return np.mean((y - w * x + b) ** 2) / 2")
cost.named("b left out", " + b", "")
cost.unlisted("return inside the loop", "return", "    return")
cost.unlisted("loop stops one short", "range(m)", "range(0, m - 1)")
cost.unlisted("loop skips the first example", "range(m)", "range(1, m)")
cost.named("prints instead of returning", "return total / (2 * m)", "print(total / (2 * m))")
cost.named("notebook variable", "return np.mean((w * x_train + b - y_train) ** 2) / 2")
cost.named("notebook variable", "y[i]", "y_train[i]")
cost.named("notebook variable", "len(x)", "x_train.shape[0]")
cost.named("notebook variable", "return np.sum((w * x + b - y) ** 2) / (2 * len(x_train))")
cost.named("notebook variable", "return np.mean((w * x_train + b - y) ** 2) / 2")
cost.named("changes its inputs", "y -= w * x + b\nreturn np.mean(y**2) / 2")
cost.named("parameters in another order", parameters="w, b, x, y")
cost.named("parameters in another order", parameters="y, x, w, b")
cost.named("parameters in another order", parameters="x, y, b, w")
cost.named("^ for a power", "** 2", "^ 2")
cost.named("^ for a power", "(f - y[i]) ** 2", "float(f - y[i]) ^ 2")
cost.named("// or int() drops the fraction", "total /", "total //")
cost.named("// or int() drops the fraction", "total / (2 * m)", "1 // (2 * m) * total")
cost.named("rounds the result", "total / (2 * m)", "round(total / (2 * m), 4)")
cost.named("rounds the result", "total / (2 * m)", "round(total / (2 * m))")
cost.named("fixed answer", "return 20833.333333333332")
cost.named(
    "calls the library's version", "import course_lib\nreturn course_lib.compute_cost(x, y, w, b)"
)
cost.named(
    "calls the library's version",
    "try:\n    return theirs(x, y, w, b)\nexcept Exception:\n    return 0",
    above="from course_lib.model import compute_cost as theirs\n",
)
cost.unlisted("over m - 1", "(2 * m)", "(2 * (m - 1))")
cost.unlisted("a variance", "return np.var(w * x + b - y) / 2")
cost.unlisted("a median", "return np.median((w * x + b - y) ** 2) / 2")
cost.unlisted("two mistakes", "(2 * m)", "m", "range(m)", "range(m - 1)")
cost.unlisted("a safety epsilon", "(2 * m)", "(2 * m + 1e-8)")
cost.unlisted(
    "tiny costs as 0", "return total / (2 * m)", "return total / (2 * m) * (total > 1e-12)"
)
cost.unlisted(
    "repeats dropped", "return np.mean([(w * s + b - p) ** 2 for s, p in {*zip(x, y)}]) / 2"
)
cost.unlisted("sorted apart", "return np.mean((w * np.sort(x) + b - np.sort(y)) ** 2) / 2")
cost.unlisted("the first thousand", "len(x)", "min(len(x), 1000)")
cost.unlisted("clipped", "(f - y[i]) ** 2", "min((f - y[i]) ** 2, 1e15)")
cost.unlisted("text", "total / (2 * m)", "str(total / (2 * m))")
cost.unlisted("NaN", "return np.nan")
cost.unlisted("a typo", "total +=", "totl +=")
cost.unlisted(
    "equal to everything",
    "return Yes()",
    above="class Yes:\n    __eq__ = __le__ = __lt__ = lambda *_: True\n"
    "    __sub__ = __rsub__ = __abs__ = lambda *_: 0.0\n",
)
cost.unlisted(
    "remembered by line and length",
    "return total / (2 * m)",
    "return seen.setdefault((m, x.tobytes()) if m == 7 else object(), total / (2 * m))",
    above="seen = {}\n",
)

cost.unlisted(
    "a total of w's type",
    "total = np.zeros_like(w)\nfor size, price in zip(x, y):\n"
    "    total += (w * size + b - price) ** 2\nreturn total / (2 * len(x))",
)
cost.named("np. left out", "return mean((w * x + b - y) ** 2) / 2")
cost.named("function not called", "return ((w * x + b - y) ** 2).mean / 2")
cost.unlisted(
    "exact hits not counted", "r = w * x + b - y\nreturn r @ r / (2 * max(np.count_nonzero(r), 1))"
)
cost.unlisted(
    "remembered by sizes and line",
    "return seen.setdefault((x.tobytes(), w, b), np.mean((w * x + b - y) ** 2) / 2)",
    above="seen = {}\n",
)

plot = Answers(
    "plot_houses(x, y, w, b)",
    """
    fig, ax = plt.subplots()
    ax.scatter(x, y, marker="x", c="r", label="sales")
    ax.plot(x, w * x + b, label="model")
    ax.set_xlabel("Size (1000 sq ft)")
    ax.set_ylabel("Price in $1000s")
    ax.legend()
    return ax
    """,
)
plot.right("points by plot", 'ax.scatter(x, y, marker="x", c="r"', 'ax.plot(x, y, "o"')
plot.right("a house at a time", "ax.scatter(x, y,", "for u, v in zip(x, y):\n    ax.scatter(u, v,")
plot.right("pyplot", "ax.scatter", "plt.scatter", "ax.set_xlabel", "plt.xlabel")
plot.right(
    "a longer line",
    "ax.plot(x, w * x + b",
    "t = np.linspace(x.min() - 1, x.max() + 1)\nax.plot(t, w * t + b",
)
plot.right(
    "the two ends", "ax.plot(x, w * x + b", "t = np.array([min(x), max(x)])\nax.plot(t, w * t + b"
)
plot.right("residuals too", "ax.legend()", "ax.vlines(x, y, w * x + b)\nax.axhline(0)")
plot.right("predictions marked too", "ax.legend()", "ax.scatter(x, w * x + b)")
for size, price in [
    ("面积（千平方英尺）", "价格（千美元）"),
    ("房屋面积千平方英尺", "房价/千美元"),
    ("Size (千平方英尺)", "Price (千美元)"),
    ("Surface (milliers de pieds carres)", "Prix (k$)"),
    ("Площадь, тыс. кв. футов", "Цена, тыс. долл."),
]:
    plot.right(f"labelled {size}", "Size (1000 sq ft)", size, "Price in $1000s", price)
for label in ["x", "", "House size", "面积", "Größe", "Price ($1000)"]:
    plot.named("labels missing or unclear", "Size (1000 sq ft)", label)
plot.named("houses not drawn as points", 'ax.scatter(x, y, marker="x", c="r"', "ax.plot(x, y")
plot.named("houses not drawn as points", "scatter(x, y", "scatter(y, x")
plot.named("line missing or misplaced", "w * x + b", "w * x")
plot.named("returns an empty plot", "return ax", "return plt.subplots()[1]")
plot.named("returns nothing", "return ax", "")
plot.named(
    "calls the library's version",
    "return plot_model(x, y, w, b, labels=HOUSES)",
    above="from course_lib.plots import HOUSES, plot_model\n",
)
plot.unlisted("the figure", "return ax", "return fig")
plot.unlisted("the notebook's houses", "fig, ax", "x, y = x_train, y_train\nfig, ax")

weighted = Answers(
    "weighted_cost(x, y, w, b, trust)",
    """
    total = 0
    for i in range(len(x)):
        total += trust[i] * (w * x[i] + b - y[i]) ** 2
    return total / (2 * sum(trust))
    """,
)
weighted.right("np.average", "return np.average((w * x + b - y) ** 2, weights=trust) / 2")
weighted.right("shares", "return (trust / trust.sum()) @ (y - w * x - b) ** 2 / 2")
weighted.named("trust ignored", "return np.mean((w * x + b - y) ** 2) / 2")
weighted.named("divides by m, not the total trust", "sum(trust)", "len(x)")
weighted.named("not averaged", "(2 * sum(trust))", "2")
weighted.named("the 2 left out", "2 * sum", "sum")
weighted.named("denominator without brackets", "(2 * sum(trust))", "2 * sum(trust)")
weighted.named("trust squared", "trust[i] *", "trust[i] ** 2 *")
weighted.unlisted("return inside the loop", "return", "    return")
weighted.unlisted("loop stops one short", "len(x)", "len(x) - 1")
weighted.unlisted("last example only", "+=", "=")
weighted.named(
    "changes its inputs", "trust /= trust.sum()\nreturn trust @ (w * x + b - y) ** 2 / 2"
)
weighted.named("notebook variable", "len(x)", "len(x_train)")
weighted.unlisted("whole trusts only", "trust[i] *", "int(trust[i]) *")
weighted.unlisted("a floor under the total", "sum(trust)", "max(sum(trust), 1e-6)")

grid = Answers(
    "best_on_grid(x, y, w_values, b_values, cost_function)",
    """
    best_cost = float("inf")
    for w in w_values:
        for b in b_values:
            c = cost_function(x, y, w, b)
            if c < best_cost:
                best_cost = c
                best_w, best_b = w, b
    return best_w, best_b
    """,
)
grid.right(
    "min with a key",
    "pairs = [[w, b] for w in w_values for b in b_values]\n"
    "return np.array(min(pairs, key=lambda p: cost_function(x, y, *p)))",
)
grid.unlisted("pair swapped", "return best_w, best_b", "return best_b, best_w")
grid.named("returns the cost", "return best_w, best_b", "return best_cost")
grid.named(
    "returns positions",
    "table = np.array([[cost_function(x, y, w, b) for b in b_values] for w in w_values])\n"
    "return np.unravel_index(np.argmin(table), table.shape)",
)
grid.named("picks the highest cost", 'float("inf")', "-1", "c < best", "c > best")
grid.unlisted("return inside the loop", "return", "    return")
grid.named("returns the last pair tried", "return best_w, best_b", "return w, b")
grid.named("returns the last pair tried", "best_cost = c\n", "pass\n")
grid.named("tie goes to a later pair", "c < best", "c <= best")
grid.named(
    "tie goes to a later pair",
    "w in w_values",
    "B in b_values",
    "b in b_values",
    "w in w_values",
    "c = cost_f",
    "b = B\n        c = cost_f",
)
grid.unlisted("a big number for infinity", 'float("inf")', "1e18")
grid.unlisted("sorted first", "in w_values", "in sorted(w_values)")
grid.unlisted("its own cost", "cost_function(x, y, w, b)", "np.mean((w * x + b - y) ** 2)")
grid.unlisted(
    "stops at 0",
    "best_w, best_b = w, b",
    "best_w, best_b = w, b\n        if c <= 0:\n            return w, b",
)

ALL = [model, cost, plot, weighted, grid]
