"""load_csv against pandas.read_csv on clean files: CPU time, imports included, and peak memory."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from course_lib import KING_COUNTY_FEATURES, king_county

READERS = {
    "load_csv": ("import course_lib", "course_lib.load_csv(path, 'size', 'price')"),
    "pandas": ("import pandas", "pandas.read_csv(path)[['size', 'price']].to_numpy()"),
}
# The peak is read from /proc, because getrusage would include this larger parent's.
MEASURE = """
import re, sys, time, numpy
path = sys.argv[1]
start = time.process_time()
{}
{}
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(time.process_time() - start, int(peak) / 1000)
"""


def write_files(folder: Path) -> list[Path]:
    rng = np.random.default_rng(0)
    sales = np.column_stack(king_county(KING_COUNTY_FEATURES))
    sales = sales[rng.integers(len(sales), size=1_000_000)]
    floats = rng.uniform(1, 999, (1_000_000, 2))
    sales_header = "size,bedrooms,bathrooms,grade,built,price"
    files = {
        "200 sales": (sales[:200], sales_header, "%.10g"),
        "a million sales": (sales, sales_header, "%.10g"),
        "a million pairs, 17 digits": (floats, "size,price", "%.17g"),
        "a million pairs, 3 decimals": (floats, "size,price", "%.3f"),
        "a million pairs with a street": (floats, "street,size,price", '"Elm St, 4",%.2f,%.2f'),
    }
    for name, (rows, header, style) in files.items():
        np.savetxt(folder / name, rows, style, ",", header=header, comments="")
    return [folder / name for name in files]


def measure(reader: str, path: Path) -> tuple[float, float]:
    command = [sys.executable, "-c", MEASURE.format(*READERS[reader]), str(path)]
    seconds, megabytes = np.min(
        [list(map(float, subprocess.check_output(command).split())) for _ in range(3)], axis=0
    )
    return seconds, megabytes


def main() -> None:
    print("| File | load_csv | pandas | Time ratio | Memory ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for path in write_files(Path(folder)):
            ours, theirs = (measure(reader, path) for reader in READERS)
            both = " | ".join(f"{time:.3f} s, {peak:.0f} MB" for time, peak in (ours, theirs))
            ratios = " | ".join(f"{a / b:.1f}" for a, b in zip(ours, theirs, strict=True))
            print(f"| {path.name} | {both} | {ratios} |")


if __name__ == "__main__":
    main()
