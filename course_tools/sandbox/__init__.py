"""Runs code confined. Knows no test, exercise or mark."""
