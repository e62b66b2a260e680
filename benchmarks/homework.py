"""Two assignments as another instructor might write them, with plain tests, for grading.py."""

import json
from pathlib import Path

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_notebook

# The set-up cell, then each exercise: its answer, a slip, and its visible and hidden tests.
HOMEWORK = {
    "pandas_homework": [
        "import numpy as np\nimport pandas as pd\nsales = pd.read_csv('sales.csv')\nsales.head()",
        (
            "def clean(table):\n    return table.dropna().reset_index(drop=True)",
            (".dropna()", ""),
            "assert not clean(sales).isna().any().any()",
            "assert clean(pd.DataFrame({'a': [1, None, 3]})).a.tolist() == [1, 3]",
        ),
        (
            "by_shop = sales.groupby('shop').price.mean()",
            ("mean", "median"),
            "assert isinstance(by_shop, pd.Series) and len(by_shop) == 5",
            "assert np.isclose(by_shop[2], sales.price[sales.shop == 2].mean())",
        ),
        (
            "def dearest(table, n):\n    return table.nlargest(n, 'price')",
            ("nlargest", "nsmallest"),
            "assert dearest(sales, 3).shape == (3, 3)",
            "assert dearest(sales, 1).price.iloc[0] == sales.price.max()",
        ),
        (
            "takings = float((sales.price * sales.units).sum())",
            ("*", "+"),
            "assert takings > 0",
            "assert np.isclose(takings, np.nansum(sales.price * sales.units))",
        ),
    ],
    "slow_homework": [
        "import time",
        (
            "def work():\n    end = time.process_time() + 5\n"
            "    while time.process_time() < end:\n        pass\n    return 7\nresult = work()",
            ("return 7", "return 8"),
            "assert result > 0",
            "assert result == 7",
        ),
    ],
}


def write_homework(source: Path, name: str) -> None:
    """Does nothing for one of the course's own assignments."""
    if name not in HOMEWORK:
        return
    set_up, *exercises = HOMEWORK[name]
    cells, slips = [new_code_cell(set_up)], "[slips]\n"
    for number, (answer, slip, visible, hidden) in enumerate(exercises):
        test = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
        for text, is_test in [(answer, False), (test, True)]:
            labels = {"grade_id": f"{'test' if is_test else 'answer'}{number}", "schema_version": 3}
            labels |= {"grade": is_test, "locked": is_test, "solution": not is_test}
            cells.append(new_code_cell(text))
            cells[-1].metadata.nbgrader = labels | ({"points": 2} if is_test else {})
        slips += f"answer{number} = {json.dumps([slip])}\n"
    (source / name).mkdir()
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, source / name / f"{name}.ipynb")
    (source / "simulated_class.toml").write_text(slips)
    rng = np.random.default_rng(0)
    prices = np.where(rng.random(2000) < 0.05, np.nan, rng.gamma(2, 9, 2000).round(2))
    table = np.column_stack([rng.integers(0, 5, 2000), prices, rng.integers(1, 9, 2000)])
    header = "shop,price,units"
    np.savetxt(source / name / "sales.csv", table, "%g", ",", header=header, comments="")
