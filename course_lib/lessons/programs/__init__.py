"""Whole-program exercises: one module for each, named as the exercise, with a list called STEPS."""
