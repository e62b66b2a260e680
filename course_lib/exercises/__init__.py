"""Exercises as data: one module for each notebook, each with a list called EXERCISES."""
