"""Grading in four steps: repair, run, judge, save. See docs/architecture.md."""
